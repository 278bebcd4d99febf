"""The figures, and the numbers in the CSV beside each."""

import io
import itertools
import json
import subprocess
import sys

import pandas as pd
import pytest
from matplotlib.text import Text
from scipy import stats

from motekey_analysis.arrangement import arrange
from motekey_analysis.intervals import mean_intervals
from motekey_analysis.paper import paper_style
from motekey_analysis.quantities import percent
from motekey_analysis.report import build_report
from motekey_analysis.run_charts import run_charts
from motekey_analysis.runs import load_run
from motekey_analysis.sweep_charts import chosen_chart, default_charts
from motekey_analysis.sweeps import load_sweep

SINKS, BELOW = "keying.sink_fraction", "battery.delete_sink_key_below"
STOLEN, DEATH = "attack.readings_stolen", "clusters.first_death_s"
COSTS = [STOLEN, "clusters.delivered_share", "energy_mj.total", DEATH]


def data(report, name):
    return pd.read_csv(io.BytesIO(report.files[f"figures/{name}.csv"]))


def chosen(folder, x=None, y=(), by=()):
    with paper_style():
        return chosen_chart(load_sweep(folder), x, y, by)


def test_intervals_agree_with_a_t_test():
    sample = [3.0, 9.0, 4.5, 7.25]
    values = pd.Series([*sample, None, 5.0, None], dtype=float)
    table = mean_intervals(values, pd.Series([0, 0, 0, 0, 0, 1, 2]))
    low, high = stats.ttest_1samp(sample, 0).confidence_interval(0.95)
    assert table.loc[0].tolist() == pytest.approx([5.9375, low, high, 4, 5])
    assert table.loc[1].isna().tolist() == [False, True, True, False, False]
    assert table.loc[2].isna().tolist() == [True, True, True, False, False]


def test_almost_all_is_not_rounded_to_all():
    assert [percent(share) for share in (0.99999, 1, 0.00002)] == ["99.9%", "100%", "0.002%"]


def test_the_curves_of_a_run(make_run):
    report = build_report(make_run())
    assert list(report.figures) == ["keying-time", "energy", "readings-stolen", "lifetime"]
    stolen, alive = (data(report, n).to_numpy()[:, 1:] for n in ("readings-stolen", "lifetime"))
    assert stolen.tolist() == [[0, 0], [40, 3], [41, 7], [70, 8], [100, 8]]
    assert alive.tolist() == [[0, 15], [50, 16], [80, 15], [90, 14], [100, 14]]
    assert data(report, "keying-time").set_index("time_s")["links_keyed_pct"][5.0] == 50
    assert data(report, "energy")["energy_mj.radio_rx"].tolist() == [150]


def test_thefts_without_their_events_are_not_drawn_as_none(make_run):
    folder = make_run()
    (folder / "events.csv").unlink()
    assert list(build_report(folder).figures) == ["keying-time", "energy", "lifetime"]


def test_a_run_in_which_nobody_died(make_run):
    report = build_report(make_run(story=[(30, "round", None, None, 1)]))
    assert set(data(report, "lifetime")["nodes_alive"]) == {16}
    assert b"<strong>No node</strong> died" in report.files["report.html"]


def test_default_figures_follow_the_columns(deletion_sweep):
    report = build_report(deletion_sweep)
    assert list(report.figures) == [
        "keying-time",
        "energy",
        "readings-stolen",
        "delivery",
        "lifetime",
    ]
    stolen = data(report, "readings-stolen").set_index([SINKS, BELOW])
    assert len(stolen) == 12
    assert stolen.loc[(0.5, 0.2), "mean"] == 420
    assert stolen.loc[(0.1, 0.5), ["n", "runs"]].tolist() == [2, 3]
    lifetime = data(report, "lifetime")
    assert lifetime["mean"].isna().tolist() == (lifetime[SINKS] == 1).tolist()
    assert report.warnings == ["1 of 36 runs failed, and are left out of the means"]


def test_a_sweep_over_schemes(scheme_sweep):
    report = build_report(scheme_sweep)
    assert list(report.figures)[2:] == ["exposure", "key-memory", "bytes-on-air", "connectivity"]
    exposure = data(report, "exposure").set_index(["case", "attack.capture"])["mean"]
    assert exposure["eg", 50] == pytest.approx(0.095, abs=0.001)
    assert (exposure["sok", 50], exposure["global", 50]) == (0, 1)


@pytest.mark.parametrize("captures", [[1, 2], ["[7]", "[7, 9]"]])
def test_exposure_is_against_captures_whatever_the_first_axis(make_sweep, captures):
    def measure(run):
        count = captures.index(run["attack.capture"]) + 1
        return {"attack.captured": count, "attack.other_links_exposed_share": count / run["ring"]}

    sweep = load_sweep(make_sweep({"ring": [2, 4], "attack.capture": captures}, measure))
    (axes,) = default_charts(sweep, None, ())[0].figure.axes
    lines = [line for line in axes.lines if line.get_linestyle() != "None"]
    assert [line.get_xydata().tolist() for line in lines] == [
        [[1, 50], [2, 100]],
        [[1, 25], [2, 50]],
    ]


@pytest.mark.parametrize(
    ("x", "by", "series"),
    [
        (None, [], ["case"]),
        ("case", [], ["attack.capture"]),
        (None, ["attack.capture"], ["attack.capture"]),
        (None, ["scenario.keying.scheme"], ["scenario.keying.scheme"]),
        (None, ["scenario.keying.suite"], ["scenario.keying.suite", "case"]),
        ("scenario.keying.scheme", [], ["attack.capture"]),
        ("scenario.keying.suite", [], ["attack.capture", "case"]),
        ("attack.captured", [], ["case"]),
        ("attack.other_links_exposed_share", [], ["case"]),
    ],
)
def test_only_seeds_are_ever_averaged(scheme_sweep, x, by, series):
    arranged = arrange(load_sweep(scheme_sweep), x, by)
    assert arranged.series == series
    assert arranged.point_of.value_counts().tolist() == [3] * 27


def test_several_columns_share_x_and_one_legend(deletion_sweep):
    figure = chosen(deletion_sweep, SINKS, COSTS, [BELOW]).figure
    labels = [
        "readings stolen",
        "readings delivered (%)",
        "energy per node (mJ)",
        "first death (s)",
    ]
    assert [axes.get_ylabel() for axes in figure.axes] == labels
    assert len({axes.get_xlim() for axes in figure.axes}) == 1
    (legend,) = figure.legends
    assert [text.get_text() for text in legend.texts] == ["0.0", "0.2", "0.5", "some runs missing"]
    assert len({(h.get_marker(), h.get_linestyle()) for h in legend.legend_handles}) == 4
    heights = pd.concat(pd.Series(line.get_ydata(), dtype=float) for line in figure.axes[3].lines)
    assert heights.min() > 4000


def test_a_single_series_has_no_legend(make_sweep):
    folder = make_sweep({"k": [1, 2]}, lambda run: {STOLEN: 1})
    assert chosen(folder, y=[STOLEN]).figure.legends == []


def test_words_are_counted_and_flags_become_shares(deletion_sweep):
    table = chosen(deletion_sweep, y=["status", "timed_out"]).data
    failed = table[table["value"] == "failed"]
    assert failed[[SINKS, BELOW, "n"]].to_numpy().tolist() == [[0.1, "0.5", 1]]
    assert set(table[table["column"] == "timed_out"]["mean"]) == {0}


def test_a_column_with_no_value_says_so(make_sweep):
    folder = make_sweep({"k": [1, 2]}, lambda run: {DEATH: None})
    (axes,) = chosen(folder, y=[DEATH]).figure.axes
    assert [text.get_text() for text in axes.texts] == ["no value in any run"]
    assert b"No run has a value for: first death" in build_report(folder).files["report.html"]


def test_a_sweep_of_seeds_alone(make_sweep):
    report = build_report(make_sweep({}, lambda run: {STOLEN: run["seed"]}))
    assert data(report, "readings-stolen")["mean"].tolist() == [1, 2, 3]
    assert data(report, "means")["mean"].tolist() == [2]


def test_a_sweep_in_which_every_run_failed(make_sweep):
    report = build_report(make_sweep({"k": [1, 2]}, lambda run: "no such mote"))
    assert report.figures == {}
    assert report.files["report.html"].count(b"no such mote") == 6


def test_a_formula_stays_text_in_a_spreadsheet(make_sweep):
    folder = make_sweep({"k": [-1]}, lambda run: {STOLEN: -2}, cases=["=1+1", "'@A1"])
    for name in ("means", "readings-stolen"):
        table = data(build_report(folder), name)
        assert table[["case", "k", "mean"]].to_numpy().tolist() == [
            ["'=1+1", -1, -2],
            ["'@A1", -1, -2],
        ]


def test_figures_embed_truetype_and_repeat_exactly(make_run):
    folder = make_run(story=())
    report = build_report(folder)
    pdf = report.files["figures/energy.pdf"]
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert b"/MediaBox [ 0 0 239.76 " in pdf
    assert build_report(folder) == report


def drawn_texts(figure):
    """Every label that is really drawn."""
    figure.draw_without_rendering()
    found = []
    for text in figure.findobj(Text):
        text.draw = lambda renderer, text=text: found.append(text)
    figure.canvas.draw()
    return [text for text in dict.fromkeys(found) if text.get_visible() and text.get_text()]


def assert_tidy(charts):
    for chart in charts:
        shown = drawn_texts(chart.figure)
        assert len(shown) > 5
        # The box around a slanted label says little about where its letters are.
        texts = [(t.get_text(), t.get_window_extent()) for t in shown if t.get_rotation() % 90 == 0]
        for text, box in texts:
            assert all(chart.figure.bbox.contains(*c) for c in box.corners()), (chart.name, text)
        for (one, box), (other, other_box) in itertools.combinations(texts, 2):
            assert not box.overlaps(other_box), (chart.name, one, other)


def test_no_label_of_a_sweep_is_cut_off_or_overlaps(scheme_sweep):
    sweep = load_sweep(scheme_sweep)
    panels = ["frames.bytes", "keying.connectivity", "scenario.keying.suite"]
    with paper_style():
        assert_tidy([*default_charts(sweep, None, ()), chosen_chart(sweep, "case", panels, ())])


def test_no_label_of_a_comparison_is_cut_off_or_overlaps(make_run):
    names = ["short", "a-rather-long-name-for-a-scenario-" * 2, "type3-source-sink"]
    runs = [load_run(make_run(name), name) for name in names]
    with paper_style():
        assert_tidy([*run_charts(runs), *run_charts(runs[:1])])


def test_analysis_stands_apart_from_the_simulator():
    code = "import sys, json, motekey_analysis.report; print(json.dumps(list(sys.modules)))"
    modules = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert {m.partition(".")[0] for m in modules if m.startswith("motekey")} == {"motekey_analysis"}
