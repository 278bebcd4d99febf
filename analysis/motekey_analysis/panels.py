"""Columns of a sweep against one x: a panel for each, and one legend."""

import math
import string
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .arrangement import NOT_SET, Arrangement, group_runs, setting_label
from .intervals import mean_intervals
from .paper import (
    COLUMN_IN,
    PAGE_IN,
    PANEL_HEIGHT_IN,
    add_legend,
    from_zero,
    paper_figure,
    plain_ticks,
    series_style,
    wrapped,
)
from .quantities import quantity
from .sweeps import SavedSweep

LOG_RATIO = 50
CATEGORIES_PER_COLUMN = 12
UPRIGHT_CHARACTERS = 40
CHARACTER_IN = 0.045


def _spans_decades(values: "pd.Series[float]") -> bool:
    return bool(values.min() > 0 and values.max() >= LOG_RATIO * values.min())


def _is_whole(values: "pd.Series[float]") -> bool:
    return bool((values.dropna() % 1 == 0).all())


def _panel_data(sweep: SavedSweep, arranged: Arrangement, y: str) -> pd.DataFrame:
    """Numbers get a mean for each point. Words are counted."""
    if sweep.is_numeric(y) or sweep.is_flag(y):
        runs = arranged.point_of.index
        table = mean_intervals(sweep.numbers(y).loc[runs], arranged.point_of)
    else:
        words = pd.DataFrame({"point": arranged.point_of, "value": sweep.runs[y]}).dropna()
        counted = words[words["value"] != ""].astype({"point": int}).value_counts(sort=False)
        table = counted.rename("n").reset_index("value")
    return arranged.points.assign(column=y).join(table)


def _positions(arranged: Arrangement, series_of: "pd.Series[int]") -> "pd.Series[float]":
    values = arranged.points[arranged.x]
    if arranged.x_is_numeric:
        return values.astype(float) * quantity(arranged.x).scale
    # Series that share a category stand side by side in it.
    sharing = series_of.groupby(values)
    count = sharing.transform("size")
    offset = (sharing.rank() - (count + 1) / 2) * np.minimum(0.25, 0.75 / count)
    return offset + pd.factorize(values)[0]


def _draw_means(axes: Axes, rows: pd.DataFrame, scale: int, style: dict[str, Any]) -> None:
    x, y = rows["position"].to_numpy(), rows["mean"].to_numpy() * scale
    margin = rows["ci95_high"].to_numpy() * scale - y
    if np.isfinite(margin).any():
        axes.errorbar(x, y, margin, fmt="none", ecolor=style["color"], lw=0.7, capsize=1.5)
    partial = (rows["n"] < rows["runs"]).to_numpy()
    axes.plot(x, y, markevery=np.flatnonzero(~partial).tolist(), zorder=3, **style)
    hollow = {"linestyle": "", "markeredgecolor": style["color"], "markeredgewidth": 0.9}
    axes.plot(x[partial], y[partial], markerfacecolor="white", zorder=3, **style | hollow)


def _draw_panel(
    axes: Axes, y: str, data: pd.DataFrame, styles: Sequence[dict[str, Any]], *, flag: bool
) -> None:
    named = quantity(y)
    axes.set_ylabel(wrapped(f"{named.name} (share of runs)" if flag else named.label, 28))
    axes.grid(axis="y")
    series = [data[data["series"] == i].sort_values("position") for i in range(len(styles))]
    if "mean" not in data:
        words = {word: row for row, word in enumerate(data["value"].dropna().unique())}
        for rows, style in zip(series, styles, strict=True):
            (dots,) = axes.plot(rows["position"], rows["value"].map(words), **style)
            dots.set_linestyle("")
        axes.set_yticks(range(len(words)), [wrapped(word[:60], 20) for word in words])
        axes.set_ylim(-0.5, max(len(words), 1) - 0.5)
        return
    means = data["mean"] * named.scale
    if means.isna().all():
        axes.text(0.5, 0.5, "no value in any run", ha="center", transform=axes.transAxes)
        axes.set_yticks([])
        return
    for rows, style in zip(series, styles, strict=True):
        _draw_means(axes, rows, named.scale, style)
    if y.endswith("bytes") and _spans_decades(means):
        axes.set_yscale("log")
    elif means.min() >= 0:
        from_zero(axes, data[["mean", "ci95_high"]].max().max() * named.scale)
    plain_ticks(axes.yaxis)


def _label_x(axes: Axes, arranged: Arrangement, positions: "pd.Series[float]", room: float) -> None:
    """`room` is the panel's width, in columns."""
    axes.set_xlabel("" if arranged.x == "case" else wrapped(quantity(arranged.x).label, 44))
    axes.tick_params(labelbottom=True)
    if arranged.x_is_numeric:
        if _spans_decades(positions):
            axes.set_xscale("log")
        # A point with no value still gets its place on the axis.
        known = positions.dropna().to_numpy()
        axes.update_datalim(np.column_stack([known, known]), updatey=False)
        axes.autoscale(axis="x")
        plain_ticks(axes.xaxis, whole=_is_whole(positions))
        return
    words = [word or NOT_SET for word in arranged.points[arranged.x].unique()]
    slanted: dict[str, Any] = {}
    if _slant_in(arranged, room):
        slanted = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(words)), [wrapped(word, 26) for word in words], **slanted)
    axes.set_xlim(-0.5, len(words) - 0.5)


def _slant_in(arranged: Arrangement, room: float) -> float:
    """The height that the categories' names take if they are too long to stand side by side."""
    if arranged.x_is_numeric:
        return 0
    lengths = [min(len(word), 26) for word in arranged.points[arranged.x].unique()]
    crowded = (max(lengths) + 1) * len(lengths) > UPRIGHT_CHARACTERS * room
    return CHARACTER_IN * max(lengths) if crowded else 0


def _add_series_legend(
    figure: Figure, series: pd.DataFrame, styles: Sequence[dict[str, Any]], *, partial: bool
) -> None:
    columns, title = list(series.columns), ""
    if len(columns) == 1:
        title = "" if columns == ["case"] else quantity(columns[0]).label
        labels = [value or NOT_SET for value in series[columns[0]]]
    elif columns:
        labels = [setting_label(columns, row) for row in series.itertuples(index=False)]
    else:
        labels = []
    handles = [Line2D([], [], **style) for style in styles[: len(labels)]]
    if partial:
        handles.append(Line2D([], [], ls="", marker="o", ms=4, mfc="white", mec="#222222"))
        labels.append("some runs missing")
    if handles:
        add_legend(figure, handles, labels, title)


def plot_panels(
    sweep: SavedSweep, arranged: Arrangement, ys: Sequence[str]
) -> tuple[Figure, pd.DataFrame]:
    series, series_of = group_runs(arranged.points, arranged.series)
    positions = _positions(arranged, series_of)
    styles = [series_style(index, len(series)) for index in range(len(series))]
    if not arranged.x_is_numeric:
        size = 4.5 if len(arranged.points) <= CATEGORIES_PER_COLUMN else 3.5
        styles = [style | {"linestyle": "", "markersize": size} for style in styles]

    crowded = not arranged.x_is_numeric and (
        arranged.points[arranged.x].nunique() > CATEGORIES_PER_COLUMN
    )
    columns = 1 if crowded or len(ys) == 1 else 2
    width = PAGE_IN if crowded or columns > 1 else COLUMN_IN
    rows, room = math.ceil(len(ys) / columns), width / columns / COLUMN_IN
    figure = paper_figure(width, rows * PANEL_HEIGHT_IN + _slant_in(arranged, room))
    tables = [_panel_data(sweep, arranged, y) for y in ys]
    for index, (y, table) in enumerate(zip(ys, tables, strict=True)):
        axes = figure.add_subplot(rows, columns, index + 1, sharex=next(iter(figure.axes), None))
        placed = table.assign(position=positions, series=series_of)
        _draw_panel(axes, y, placed, styles, flag=sweep.is_flag(y))
        if len(ys) > 1:
            axes.set_title(f"({string.ascii_lowercase[index % 26]})", loc="left", size=8, pad=3)
    for index, axes in enumerate(figure.axes):
        if index + columns >= len(ys):
            _label_x(axes, arranged, positions, room)
        else:
            axes.tick_params(labelbottom=False)
    figure.align_ylabels()
    figure.set_layout_engine("constrained", wspace=0.06)

    data = pd.concat(tables, ignore_index=True)
    partial = "runs" in data and bool(((data["n"] > 0) & (data["n"] < data["runs"])).any())
    _add_series_legend(figure, series, styles, partial=partial)
    return figure, data
