"""What a [sweep] table expands to. Nothing here simulates."""

from pathlib import Path

import pytest

from motekey_crypto import InputError
from motekey_sim import load_scenario
from motekey_sim.loading import settings_of
from motekey_sim.settings import parse_assignment
from motekey_sim.sweep.design import read_design
from motekey_sim.sweep.plan import plan_runs

GRID = '[sweep]\nseeds = 2\n"keying.sink_fraction" = [0.5, 1]\n'
CASES = """
[[sweep.cases]]
name = "type 1"
keying.scheme = "sok"
[[sweep.cases]]
"keying.scheme" = "dupont-enge"
keying.hellos = 4
"""


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study").mkdir()

    def expand(text, *assignments):
        Path("study/a.toml").write_text(text)
        overrides = dict(map(parse_assignment, assignments))
        settings = settings_of("study/a.toml", overrides)
        return plan_runs(settings, read_design(settings, overrides), lambda *_: None)

    return expand


def rows(runs):
    return [(run.case, *run.swept.values(), run.task.seed) for run in runs]


def test_runs_are_cases_by_grid_by_seeds(plan):
    runs = plan("[sweep]\nseeds = [7, 3]\nradio.loss = [0, 0.1]\n" + CASES)
    cases = [
        ("type 1", "sok", 3),
        ("keying.scheme=dupont-enge, keying.hellos=4", "dupont-enge", 4),
    ]
    assert rows(runs) == [(*c, loss, seed) for c in cases for loss in (0, 0.1) for seed in (7, 3)]
    assert [run.task.scenario["radio"]["loss"] for run in runs] == [0, 0, 0.1, 0.1] * 2
    assert len({run.task.key for run in runs}) == 8


def test_axes_keep_the_order_of_the_file(plan):
    (run,) = plan('[sweep]\nkeying.hellos = [2]\n"radio.loss" = [0]\nkeying.retries = [1]\n')
    assert list(run.swept) == ["keying.hellos", "radio.loss", "keying.retries"]


def test_no_table_is_a_sweep_of_one(plan):
    assert rows(plan("")) == [("", 1)]


@pytest.mark.parametrize("key", ["keying.sink_fraction", '"keying.sink_fraction"'])
def test_set_changes_the_sweep(plan, key):
    runs = plan(GRID, "sweep.seeds=3", f"sweep.{key}=[0.1,1]")
    assert rows(runs) == [("", share, seed) for share in (0.1, 1) for seed in (1, 2, 3)]


def test_a_plain_set_pins_a_key(plan):
    runs = plan(GRID, "keying.sink_fraction=0.2")
    assert rows(runs) == [("", 1), ("", 2)]
    assert runs[0].task.scenario["keying"]["sink_fraction"] == 0.2
    assert rows(plan(CASES, "keying.scheme=sok")) == [("type 1", 3, 1), ("keying.hellos=4", 4, 1)]
    (run,) = plan("[sweep]\nnetwork.degree = [5, 9]\n", "network.area_m=[90, 90]")
    assert run.task.scenario["network"]["area_m"] == [90, 90]


def test_paths_start_at_the_file_unless_set(plan):
    Path("study/site.csv").write_text("0 0\n1 1\n")
    Path("site.csv").write_text("0 0\n2 2\n")
    axis = '[network]\nnodes = 9\n[sweep]\nnetwork.positions = ["site.csv"]\n'
    runs = [
        *plan(axis),
        *plan('[[sweep.cases]]\nnetwork.positions = "site.csv"\n'),
        *plan(axis, 'sweep.network.positions=["site.csv"]'),
    ]
    contents = [run.task.files["network.positions"].content for run in runs]
    assert contents == [b"0 0\n1 1\n", b"0 0\n1 1\n", b"0 0\n2 2\n"]
    assert runs[0].task.key == runs[1].task.key != runs[2].task.key
    assert runs[0].swept == {"network.positions": "site.csv"}


def test_a_single_scenario_ignores_the_table(tmp_path):
    (tmp_path / "a.toml").write_text(GRID + CASES)
    assert load_scenario(tmp_path / "a.toml", {"sweep.seeds": 5}) == load_scenario()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sweep = 3", r"line 1: sweep: is a table"),
        ("[sweep]\nseeds = 0", "line 2: sweep.seeds: give a count from 1"),
        ("[sweep]\nseeds = true", "give a count"),
        ("[sweep]\nseeds = [1, -1]", "got -1"),
        ("[sweep]\nseeds = [4, 4]", "4 is there twice"),
        ("[sweep]\nseed = 4", "unknown key; .sweep. takes seeds"),
        ("[sweep]\nseeds = 9_000_000_000_000_000_000", "limited to 100,000"),
        ("[sweep]\nseeds = 60_000\nradio.loss = [0, 2]", "120,000 runs.*limited to 100,000"),
        ("[sweep]\nradio.loss = 0.1", "line 2: sweep.radio.loss: give a list"),
        ("[sweep]\nradio.loss = []", "give a list"),
        ("[sweep]\nradio.loss = [1, 1.0]", "there twice"),
        ('[sweep]\nradio.loss = [0]\n"radio.loss" = [1]', "given twice"),
        ("[sweep]\n\nradio.loss = [0, 2]", "line 3: radio.loss: .*\n.* at radio.loss=2"),
        ("[sweep]\nradio.los = [0]", "line 2: radio.los: unknown key; did you mean radio.loss"),
        ("[sweep]\nweather.rain = [0]", "line 2: weather: unknown key"),
        ('[sweep]\nnetwork.positions = ["gone.csv"]', "line 2: .*gone.csv: No such file"),
        (GRID + CASES, "line 3: keying.sink_fraction: dupont-enge needs both secrets"),
        (CASES.replace("4", "0"), "line 7: keying.hellos"),
        (CASES + 'name = "type 1"', "line 5: .*another case is called 'type 1'"),
        (CASES + "name = 5", "line 8: .*one line of text"),
        (CASES + "seeds = 5", "a case cannot set it"),
        ("[sweep]\nkeying.hellos = [1]" + CASES, "the cases also vary it"),
        ("[sweep.cases]\nradio.loss = 0", r"as a \[\[sweep.cases\]\] table"),
    ],
)
def test_a_wrong_sweep_names_its_place_and_the_fix(plan, text, message):
    with pytest.raises(InputError, match=message):
        plan(text)
