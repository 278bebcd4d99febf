"""The look that all figures share. Series differ in lightness and pattern as well as in hue."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLOURS = ("#004488", "#DDAA33", "#BB5566", "#66CCEE", "#000000", "#BBBBBB")
DASHES = ("-", "--", "-.", ":")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*", "p")
HATCHES = ("", "//", "xx", "..", "\\\\")
ALARM = "#CC3311"


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def plain(text: str) -> str:
    """Matplotlib would read a pair of dollar signs as a formula."""
    return text.replace("$", r"\$")


def tidy(axes: Axes, x: str, y: str, title: str) -> None:
    axes.set(xlabel=plain(x), ylabel=plain(y))
    axes.set_title(plain(title), loc="left", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130, metadata={"Software": None})
    return buffer.getvalue()
