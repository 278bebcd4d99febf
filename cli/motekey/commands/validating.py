"""validate."""

import dataclasses
import functools

from motekey_crypto import MotekeyError

from .. import api
from ..console import print_json, print_table, progress_bar
from .options import Json


def validate(as_json: Json = False) -> None:
    """Run the simulator against closed forms and published figures."""
    with progress_bar() as progress:
        rows = api.validate(functools.partial(progress, "Validating"))
    if as_json:
        print_json([dataclasses.asdict(row) for row in rows])
    else:
        cells = [
            (
                row.name,
                *(f"{value:.4g}" for value in (row.quoted, row.expected, row.observed)),
                f"{row.tolerance:.2g}" if row.tolerance > 1e-8 else "exact",
                "ok" if row.ok else "FAILED",
            )
            for row in rows
        ]
        print_table(
            ["check", "quoted", "expected", "observed", "within", ""], cells, numbers_from=1
        )
    if failed := [row.name for row in rows if not row.ok]:
        raise MotekeyError(f"{len(failed)} of {len(rows)} checks failed, the first: {failed[0]}")
