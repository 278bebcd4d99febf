"""Figures at the size at which a two-column paper prints them."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .spreadsheet import csv_bytes
from .style import COLOURS, DASHES, MARKERS, new_figure, plain

COLUMN_IN = 3.33
PAGE_IN = 7.0
PANEL_HEIGHT_IN = 2.0
LEGEND_CHARACTERS = 48
LEGEND_COLUMNS = 5
SETTINGS = {
    "font.size": 8,
    "legend.fontsize": 7,
    "legend.title_fontsize": 7,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 2.8,
    "legend.handletextpad": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.hashsalt": "motekey",  # the same results give the same bytes
}


@dataclass(frozen=True)
class Chart:
    """The title and the caption stay out of the figure, because a paper sets its own."""

    name: str
    title: str
    caption: str
    figure: Figure
    data: pd.DataFrame

    def files(self) -> dict[str, bytes]:
        pdf, svg = io.BytesIO(), io.BytesIO()
        self.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        self.figure.savefig(svg, format="svg", metadata={"Date": None})
        return {"pdf": pdf.getvalue(), "svg": svg.getvalue(), "csv": csv_bytes(self.data)}


@contextmanager
def paper_style() -> Iterator[None]:
    """Charts must be both made and saved inside it."""
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        # A letter that the font lacks shows as a box, and Matplotlib would say so at every draw.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def paper_figure(width: float = COLUMN_IN, height: float = PANEL_HEIGHT_IN) -> Figure:
    figure = new_figure(width, height)
    FigureCanvasAgg(figure)  # so that text can be measured
    return figure


def wrapped(text: str, characters: int) -> str:
    """Users' text, as a label. SVG cannot hold control characters."""
    return plain(textwrap.fill(re.sub(r"[\x00-\x1f\x7f]", " ", text), characters))


def series_style(index: int, count: int) -> dict[str, Any]:
    """Later markers are smaller, so that series with equal values do not hide each other."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "linestyle": DASHES[index % len(DASHES)],
        "marker": MARKERS[index % len(MARKERS)],
        "markersize": 3.6 + min(0.8, 3 / count) * (count - 1 - index),
        "markeredgecolor": "#222222",
        "markeredgewidth": 0.4,
    }


def plain_ticks(axis: Axis, *, whole: bool = False) -> None:
    """Numbers in full, with no offset or power of ten to overlook."""
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=whole))
    else:
        axis.set_minor_formatter("")
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 12) + 0:,.12g}"))


def from_zero(axes: Axes, top: float) -> None:
    """With room below, so that a line at zero does not vanish into the axis."""
    top = top if top > 0 else 1
    axes.set_ylim(-0.04 * top, 1.06 * top)


def add_legend(
    figure: Figure, handles: Sequence[Artist], labels: Sequence[str], title: str = "", **style: Any
) -> None:
    """Below the plot, in as few rows as fit. The figure grows by the legend's height."""
    texts = [wrapped(label, LEGEND_CHARACTERS) for label in labels]
    options = {"loc": "outside lower center", "title": wrapped(title, LEGEND_CHARACTERS), **style}
    for most in range(min(len(texts), LEGEND_COLUMNS), 0, -1):
        columns = math.ceil(len(texts) / math.ceil(len(texts) / most))
        legend = figure.legend(handles, texts, ncols=columns, **options)
        size = legend.get_window_extent()
        if columns == 1 or size.width < 0.96 * figure.bbox.width:
            figure.set_figheight(figure.get_figheight() + size.height / figure.dpi)
            return
        legend.remove()
