"""The figures of a run. Those of a comparison have a line or a bar for each run."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .energy_bars import energy_bars, energy_parts
from .figures import keying_curve
from .paper import Chart, add_legend, from_zero, paper_figure, plain_ticks, series_style
from .quantities import ENERGY_KEYS, number
from .runs import SavedRun

Curve = tuple[Sequence[float], Sequence[float]]
MARKER_SPACING = 0.15


def _steps(
    curves: Mapping[str, Curve], column: str, label: str, *, legend: bool, top: float = 0
) -> tuple[Figure, pd.DataFrame]:
    figure = paper_figure()
    axes = figure.subplots()
    end = max(times[-1] for times, _ in curves.values()) or 1
    lines = []
    for index, (times, values) in enumerate(curves.values()):
        # Markers stand at even times, and each run's at other times than its neighbour's.
        marked = end * np.arange(MARKER_SPACING * (index + 1) / len(curves), 1, MARKER_SPACING)
        marked = marked[(marked <= times[-1]) & legend]
        shown = np.union1d(times, marked)
        heights = np.asarray(values)[np.searchsorted(times, shown, side="right") - 1]
        every = np.searchsorted(shown, marked).tolist()
        style = series_style(index, len(curves))
        lines += axes.step(shown, heights, where="post", markevery=every, **style)
    axes.set(xlim=(0, end), xlabel="simulated time (s)", ylabel=label)
    axes.grid(axis="y")
    from_zero(axes, max(top, *(max(values) for _, values in curves.values())))
    plain_ticks(axes.xaxis)
    plain_ticks(axes.yaxis, whole=True)
    if legend:
        add_legend(figure, lines, list(curves))
    tables = [pd.DataFrame({"run": n, "time_s": t, column: v}) for n, (t, v) in curves.items()]
    return figure, pd.concat(tables)


def _running_total(start: float, changes: "pd.Series[float]", end_s: float) -> Curve:
    """`changes` is indexed by time."""
    totals = start + changes.groupby(level=0).sum().cumsum()
    values = [start, *totals]
    return [0, *totals.index, max([end_s, *totals.index])], [*values, values[-1]]


def stolen_curve(run: SavedRun) -> Curve | None:
    """None unless the events are there, or the summary says that there were none."""
    stolen = run.events_of("stolen")
    if stolen.empty and run.values.get("attack.readings_stolen") != 0:
        return None
    return _running_total(0, stolen.set_index("time_s")["count"], run.end_s)


def alive_curve(run: SavedRun) -> Curve | None:
    deaths, boots = (run.first_times(kind).dropna() for kind in ("died", "booted"))
    if deaths.empty and run.values.get("clusters.deaths") != 0:
        return None
    changes = pd.Series([-1.0] * len(deaths) + [1.0] * len(boots), [*deaths, *boots], dtype=float)
    return _running_total(len(run.nodes) - len(boots), changes, run.end_s)


def _keying_chart(runs: Sequence[SavedRun]) -> Chart:
    curves = {run.name: keying_curve(run) for run in runs}
    # Rounds may go on for hours, and would squeeze keying against the axis.
    last = 1.1 * max(times[-1] for times, _ in curves.values())
    for run in runs:
        times, shares = curves[run.name]
        times.append(max(times[-1], min(last or run.end_s, run.end_s)))
        shares.append(shares[-1])
    drawn = _steps(curves, "links_keyed_pct", "links keyed (%)", legend=len(runs) > 1, top=100)
    return Chart("keying-time", "Keying time", "The share of all links that is keyed.", *drawn)


def _energy_chart(runs: Sequence[SavedRun]) -> Chart:
    keys = [*ENERGY_KEYS, "energy_mj.total", "duration_s"]
    data = pd.DataFrame([{"run": run.name, **{k: run.values[k] for k in keys}} for run in runs])
    windows = [number(duration) for duration in data["duration_s"]]
    labels = [run.name for run in runs]
    caption = f"Mean per node, over {windows[0]} s."
    if len(set(windows)) > 1:
        labels = [f"{name}, over {time} s" for name, time in zip(labels, windows, strict=True)]
        caption = "Mean per node. The runs differ in length, and so in their time spent listening."
    if len(runs) > 1:
        figure = energy_bars(labels, data)
    else:
        figure = energy_parts([runs[0].values[key] for key in ENERGY_KEYS])
    return Chart("energy", "Energy breakdown", caption, figure, data)


def run_charts(runs: Sequence[SavedRun]) -> list[Chart]:
    charts = [_keying_chart(runs), _energy_chart(runs)]
    several = len(runs) > 1
    if stolen := {run.name: curve for run in runs if (curve := stolen_curve(run))}:
        drawn = _steps(stolen, "readings_stolen", "readings stolen", legend=several)
        caption = "Honest nodes' readings that fake sinks have decrypted so far."
        charts.append(Chart("readings-stolen", "Readings stolen", caption, *drawn))
    if alive := {run.name: curve for run in runs if (curve := alive_curve(run))}:
        drawn = _steps(alive, "nodes_alive", "nodes alive", legend=several)
        charts.append(Chart("lifetime", "Lifetime", "Nodes that have booted and not died.", *drawn))
    return charts
