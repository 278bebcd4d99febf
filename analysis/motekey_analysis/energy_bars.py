"""The energy breakdown, as bars."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .paper import add_legend, paper_figure, plain_ticks, wrapped
from .quantities import ENERGY_KEYS, ENERGY_LABELS, number, quantity
from .style import COLOURS, HATCHES

LABEL_CHARACTERS = 24
# Black hatching would not show on the black of the palette.
FILLS = (*COLOURS[:4], "#FFFFFF")


def energy_bars(
    labels: Sequence[str],
    parts: pd.DataFrame,
    margins: "pd.Series[float] | None" = None,
    heading: str = "",
) -> Figure:
    """A stacked bar for each row of `parts`. `margins` are whiskers on the totals."""
    texts = [wrapped(label, LABEL_CHARACTERS) for label in labels]
    lines = max(text.count("\n") + 1 for text in texts)
    figure = paper_figure(height=0.75 + len(texts) * (0.05 + 0.12 * lines))
    axes = figure.subplots()
    rows, totals = np.arange(len(texts)), np.zeros(len(texts))
    bars = []
    for key, fill, hatch in zip(ENERGY_KEYS, FILLS, HATCHES, strict=True):
        widths = parts[key].to_numpy(float)
        drawn = axes.barh(rows, widths, 0.65, totals, color=fill, hatch=hatch * 2)
        for bar in drawn:
            bar.set(edgecolor="#222222", linewidth=0.4)
        bars.append(drawn[0])
        totals = totals + widths
    ends = np.nan_to_num(totals)
    if margins is not None and margins.notna().any():
        axes.errorbar(totals, rows, xerr=margins, fmt="none", ecolor="k", lw=0.7, capsize=1.5)
        ends = ends + margins.fillna(0).to_numpy()
    for row, (total, end) in enumerate(zip(totals, ends, strict=True)):
        text = "no value" if np.isnan(total) else number(total)
        axes.annotate(text, (end, row), (3, 0), textcoords="offset points", va="center", size=7)
    axes.set_yticks(rows, texts)
    if heading:
        figure.suptitle(wrapped(heading, 56), x=0.015, ha="left", size=7, style="italic")
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1.2 * ends.max() or 1), ylim=(len(texts) - 0.4, -0.6))
    axes.set_xlabel(quantity("energy_mj.total").label)
    plain_ticks(axes.xaxis)
    axes.locator_params(axis="x", nbins=3)
    add_legend(figure, bars, list(ENERGY_LABELS.values()), handlelength=1.6, handleheight=1.1)
    return figure


def energy_parts(energies: Sequence[float]) -> Figure:
    """A bar for each part, so that the small parts of a single run can be read."""
    figure = paper_figure()
    axes = figure.subplots()
    bars = axes.barh(list(ENERGY_LABELS.values()), energies, 0.65)
    for bar, fill, hatch in zip(bars, FILLS, HATCHES, strict=True):
        bar.set(facecolor=fill, hatch=hatch * 2, edgecolor="#222222", linewidth=0.4)
    axes.bar_label(bars, [number(energy) for energy in energies], padding=3, size=7)
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1.25 * max(energies) or 1), xlabel=quantity("energy_mj.total").label)
    plain_ticks(axes.xaxis)
    axes.locator_params(axis="x", nbins=4)
    return figure
