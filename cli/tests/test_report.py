import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import motekey as api

SMALL = ("--set", "network.nodes=20", "--set", "run.crypto=modelled")


@pytest.fixture
def run(motekey):
    assert motekey("run", *SMALL, "--out", "run").status == 0
    return Path("run")


@pytest.fixture
def sweep(tmp_path):
    folder = tmp_path / "sweep"
    folder.mkdir()
    (folder / "sweep.json").write_text(json.dumps({"format": 1, "axes": ["keying.ring"]}))
    (folder / "results.csv").write_text(
        "case,keying.ring,seed,status,error,scenario.keying.scheme,attack.readings_stolen,wall_s\n"
        ",100,1,ok,,eg,4,1\n,100,2,ok,,eg,6,1\n,200,1,ok,,eg,9,1\n,200,2,failed,broke,,,\n"
    )
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run(motekey, run):
    written = motekey("report", run, "--json").json
    assert (written["kind"], written["page"]) == ("run", "run/report.html")
    files = written["figures"]["energy"]
    assert Path(files["pdf"]).read_bytes().startswith(b"%PDF")
    assert "<svg" in Path(files["svg"]).read_text()
    total = json.loads((run / "summary.json").read_text())["energy_mj"]["total"]
    assert pd.read_csv(files["csv"])["energy_mj.total"].tolist() == pytest.approx([total])


def test_a_comparison(motekey):
    motekey("compare", "type1-sok", "type3-source-sink", *SMALL, "--out", "both")
    assert motekey("report", "both", "--json").json["kind"] == "comparison"
    runs = pd.read_csv("both/figures/energy.csv")["run"].tolist()
    assert runs == ["type1-sok", "type3-source-sink"]


def test_a_node_with_no_links(motekey):
    motekey("run", "--set", "network.nodes=1", "--out", "alone")
    assert "no two nodes are in range" in motekey("report", "alone").err
    assert "<strong>No links</strong>" in Path("alone/report.html").read_text()


def test_chosen_columns(motekey, sweep):
    chosen = ("--y", "attack.readings_stolen", "--y", "wall_s", "--by", "keying.scheme")
    outcome = motekey("report", sweep, "--x", "scenario.keying.ring", *chosen, "--json")
    files = next(iter(outcome.json["figures"].values()))
    assert pd.read_csv(files["csv"])["mean"].tolist() == [5, 9, 1, 1]
    assert "1 of 4 runs failed" in outcome.err


def test_a_report_replaces_its_own_files_and_drops_outdated_figures(sweep):
    chosen = api.report(sweep, y="wall_s").figures["plot-wall_s-vs-keying_ring"]["pdf"]
    results = sweep / "results.csv"
    results.write_text(results.read_text().replace("eg,9", "eg,19"))
    stolen = api.report(sweep).figures["readings-stolen"]
    assert pd.read_csv(stolen["csv"])["mean"].tolist() == [5, 19]

    stolen["svg"].write_text("retouched")
    results.write_text(results.read_text().replace("readings_stolen", "captured"))
    assert api.report(sweep).figures == {}
    assert not stolen["pdf"].exists()
    assert stolen["svg"].read_text() == "retouched"
    assert chosen.exists()


@pytest.mark.parametrize(
    ("earlier_report", "name", "reason"),
    [
        (False, "report.html", "was not written by motekey report"),
        (True, "figures/readings-stolen.svg", "was edited"),
        (True, ".report-checksums.json", "is damaged"),
    ],
)
def test_other_files_are_kept_unless_forced(motekey, sweep, earlier_report, name, reason):
    if earlier_report:
        api.report(sweep)
    (sweep / name).write_text("mine")
    before = contents(sweep)
    refused = motekey("report", sweep)
    assert refused.status == 2
    assert f"{sweep / name}: {reason}" in refused.err
    assert contents(sweep) == before
    assert motekey("report", sweep, "--force").status == 0
    assert (sweep / name).read_text() != "mine"


def test_a_file_named_figures_is_kept_even_if_forced(motekey, sweep):
    (sweep / "figures").write_text("mine")
    before = contents(sweep)
    assert motekey("report", sweep, "--force").status == 2
    assert contents(sweep) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere: not a folder"),
        (["."], "holds no summary.json"),
        (["sweep", "--y", "readings_stolen"], "did you mean attack.readings_stolen?"),
        (["sweep", "--x", "zzz"], "results.csv: has no column 'zzz'"),
        (["sweep", "--x", "seed", "--by", "seed"], "both --x and --by"),
    ],
)
def test_bad_input(motekey, sweep, arguments, message):
    before = contents(sweep.parent)
    outcome = motekey("report", *arguments, "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert contents(sweep.parent) == before


def test_columns_need_a_sweep(run):
    with pytest.raises(api.InputError, match="is not a sweep"):
        api.report(run, y="wall_s")


def test_other_commands_do_not_load_the_plotting_libraries():
    code = "import sys, motekey.cli; print({'matplotlib', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
