"""Sorts a sweep's runs into points and series. Only runs that differ by seed share a point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .intervals import mean_intervals
from .quantities import quantity
from .reading import ReportError, to_numbers
from .sweeps import SavedSweep

NOT_SET = "not set"


@dataclass(frozen=True)
class Arrangement:
    """`points` has a row for each point, and `point_of` gives each run's row."""

    x: str
    x_is_numeric: bool
    series: list[str]
    points: pd.DataFrame
    point_of: "pd.Series[int]"


def group_runs(runs: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, "pd.Series[int]"]:
    """The distinct values of the columns, in the sweep's order, and each run's row among them."""
    if not columns:
        return pd.DataFrame(index=[0]), pd.Series(0, index=runs.index)
    columns = list(dict.fromkeys(columns))
    distinct = runs[columns].drop_duplicates().reset_index(drop=True)
    return distinct, runs.groupby(columns, sort=False).ngroup()


def setting_label(columns: Sequence[str], values: Sequence[Any]) -> str:
    """A word such as `eg` speaks for itself, but a number needs its name."""
    parts = []
    for column, value in zip(columns, values, strict=True):
        named = quantity(column)
        if column == "case" or (value[:1].isalpha() and value.lower() not in ("true", "false")):
            parts.append(value or NOT_SET)
        else:
            parts.append(f"{named.name} {f'{value} {named.unit}'.strip() if value else NOT_SET}")
    return ", ".join(parts)


def _fixes(runs: pd.DataFrame, columns: Sequence[str], other: str) -> bool:
    """Whether runs that agree in the columns also agree in the other."""
    return len(group_runs(runs, [*columns, other])[0]) == len(group_runs(runs, columns)[0])


def _factor_along(runs: pd.DataFrame, x: str, free: Sequence[str]) -> str | None:
    """The factor that changes along a line: x, or else the one that moves x."""
    if x in free:
        return x
    movers = [factor for factor in free if _fixes(runs, [factor], x)]
    return next(iter(movers or free), None)


def arrange(sweep: SavedSweep, x: str | None = None, by: Sequence[str] = ()) -> Arrangement:
    varied = [factor for factor in sweep.factors if sweep.runs[factor].nunique() > 1]
    x = x or next(iter([f for f in (*varied, *sweep.factors) if f not in by]), "seed")
    if x in by:
        raise ReportError(f"{x} is both --x and --by; choose another column for one of them")
    planned = {*sweep.factors, "seed"}
    runs = sweep.runs if {x, *by} <= planned else sweep.runs[sweep.succeeded]
    numeric = x != "case" and sweep.is_numeric(x)
    measured = numeric and x != "seed" and not _fixes(runs, [*sweep.factors, *by], x)
    points, point_of = group_runs(runs, [*sweep.factors, *by, *([] if measured else [x])])

    free = [factor for factor in varied if factor not in by]
    along = None if x == "seed" else _factor_along(runs, x, free)
    series = list(by)
    for factor in sorted(free, key=lambda factor: factor != "case"):
        if factor != along and not _fixes(points, series, factor):
            series.append(factor)
    if along and not measured and points.duplicated([*series, x]).any():
        series.append(along)

    if measured:
        points[x] = mean_intervals(sweep.numbers(x), point_of)["mean"]
    elif numeric and x in planned and (points[x] == "").any():
        numeric = False  # "not set" has no place on a scale
    elif numeric:
        points[x] = to_numbers(points[x])
    return Arrangement(x, numeric, series, points, point_of)
