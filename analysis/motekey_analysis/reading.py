"""Reads result files, and says where one is damaged."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

FORMAT = 1
TRUTHS = {"true": True, "false": False}


class ReportError(ValueError):
    """The results, or what was asked of them, are wrong. The message has the place and the fix."""


def damaged(place: Path | str, problem: str) -> ReportError:
    return ReportError(f"{place}: {problem}; restore the file, or run the simulation again")


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise damaged(path, "is missing") from None
    except UnicodeDecodeError:
        raise damaged(path, "is not UTF-8 text") from None
    except OSError as error:
        raise damaged(path, f"cannot be read ({error.strerror})") from None


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(_read_text(path), parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise damaged(f"{path}, line {error.lineno}", f"is not JSON ({error.msg})") from None
    if not isinstance(content, dict) or "format" not in content:
        raise damaged(path, 'has no "format"')
    if content["format"] != FORMAT:
        raise ReportError(
            f"{path}: has format {content['format']!r}, and this motekey reads format {FORMAT}; "
            "report with the version that wrote it, or run the simulation again"
        )
    return content


def flatten(tree: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in tree.items():
        branch = isinstance(value, dict)
        flat |= flatten(value, f"{prefix}{key}.") if branch else {prefix + key: value}
    return flat


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the text as a formula."""
    return re.sub(r"^'(?=[=+\-@\t\r])", "", text)


def to_numbers(cells: "pd.Series[Any]") -> "pd.Series[float]":
    """NaN for every cell that is not a finite number."""
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


@dataclass(frozen=True)
class Sheet:
    """A CSV file as text, indexed by line number. An absent column reads as empty."""

    path: Path
    cells: pd.DataFrame

    def text(self, column: str) -> "pd.Series[str]":
        if column in self.cells:
            return self.cells[column]
        return pd.Series("", index=self.cells.index, dtype=object)

    def refuse(self, column: str, wrong: "pd.Series[bool]", expected: str) -> None:
        if wrong.any():
            line = wrong.index[wrong.to_numpy()][0]
            found = self.text(column).loc[line][:40]
            raise damaged(f"{self.path}, line {line}", f"{column} is {found!r}, not {expected}")

    def numbers(self, column: str, *, required: bool = False) -> "pd.Series[float]":
        numbers = to_numbers(self.text(column))
        self.refuse(column, numbers.isna() & ((self.text(column) != "") | required), "a number")
        return numbers

    def flags(self, column: str) -> "pd.Series[bool]":
        words = self.text(column).str.lower()
        self.refuse(column, ~words.isin([*TRUTHS, ""]), "True or False")
        return words == "true"


def read_sheet(path: Path, required: Iterable[str]) -> Sheet:
    # pandas would pad a row that was cut short, and so hide the damage.
    reader = csv.reader(io.StringIO(_read_text(path)), strict=True)
    try:
        header = next(reader, [])
        rows = [(reader.line_num, row) for row in reader if row]
    except csv.Error as error:
        raise damaged(f"{path}, line {reader.line_num}", f"is not CSV ({error})") from None
    if missing := [column for column in required if column not in header]:
        raise damaged(f"{path}, line 1", f"has no column {', '.join(missing)}")
    for line, row in rows:
        if len(row) != len(header):
            raise damaged(f"{path}, line {line}", f"has {len(row)} cells, not {len(header)}")
    lines = [line for line, _ in rows]
    cells = pd.DataFrame([row for _, row in rows], index=lines, columns=header, dtype=object)
    # A swept key such as network.nodes is also a key of the summary.
    return Sheet(path, cells.loc[:, ~cells.columns.duplicated()])
