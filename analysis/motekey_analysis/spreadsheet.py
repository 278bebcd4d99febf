"""CSV in which text stays text."""

import re
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"(?!-\d+(\.\d+)?$)[=+\-@\t\r]")


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    guarded = table.map(_guarded).rename(columns=_guarded)
    return guarded.to_csv(index=False, lineterminator="\n", float_format="%.10g").encode()
