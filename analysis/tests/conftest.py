"""Result files, written as the simulator writes them, with values that the tests can work out."""

import itertools
import json

import pandas as pd
import pytest

from motekey_analysis.report import build_report

ENERGY = {"cpu": 400.0, "radio_tx": 50.0, "radio_rx": 150.0, "radio_listen": 1300.0, "sleep": 100.0}
# time_s, kind, node, peer, count
STORY = [
    (20, "captured", 2, None, None),
    (30, "round", None, None, 1),
    (30, "head", 2, None, None),
    (30, "head", 7, None, None),
    (32, "joined", 1, 2, None),
    (32, "joined", 3, 2, None),
    (33, "joined", 8, 7, None),
    (40, "stolen", 1, 2, 3),
    (41, "stolen", 3, 2, 4),
    (45, "eclipse", None, None, "total"),
    (50, "booted", 11, None, None),
    (55, "sink_deleted", 7, None, None),
    (60, "round", None, None, 2),
    (60, "head", 9, None, None),
    (62, "joined", 10, 9, None),
    (70, "stolen", 1, 2, 1),
    (79, "wiped", 7, None, None),
    (80, "died", 7, None, None),
    (90, "died", 4, None, None),
]


def address(node):
    return "" if node is None else node.to_bytes(8, "big").hex("-")


def write_run(folder, *, side=4, dense=False, story=STORY, name="", scheme="source-sink"):
    """A square grid. Link k of n is keyed at 10 k / n s, and the first five end up exposed.

    With no story, it has none of the columns and keys of clusters and attacks.
    """
    folder.mkdir(parents=True)
    count = side * side
    steps = [(1, 0), (0, 1), (1, 1), (1, -1), (2, 0), (0, 2), (2, 1)][: 7 if dense else 2]
    pairs = [
        (y * side + x, (y + dy) * side + x + dx)
        for y, x, (dx, dy) in itertools.product(range(side), range(side), steps)
        if x + dx < side and 0 <= y + dy < side
    ]
    nodes = pd.DataFrame(
        {
            "address": [address(node) for node in range(count)],
            "name": name,
            "x_m": [20.0 * (node % side) for node in range(count)],
            "y_m": [20.0 * (node // side) for node in range(count)],
            "role": ["source" if node % 4 == 1 else "both" for node in range(count)],
        }
    )
    links = pd.DataFrame([(address(a), address(b)) for a, b in pairs], columns=["a", "b"])
    links["keyed_at_s"] = [10 * (link + 1) / len(pairs) for link in range(len(pairs))]
    keying = {"scheme": scheme, **({"suite": "mnt160"} if scheme == "source-sink" else {})}
    summary = {
        "format": 1,
        "seed": 1,
        "scenario": {"network": {"mote": "micaz", "positions": name}, "keying": keying},
        "network": {"nodes": count, "links": len(pairs)},
        "duration_s": 100.0,
        "keying": {"links_keyed": len(pairs), "time_to_90pct_s": 9.0, "time_to_last_s": 10.0},
        "energy_mj": {**ENERGY, "total": sum(ENERGY.values())},
        "warnings": [name] if name else [],
    }
    if story:
        columns = ["time_s", "kind", "node", "peer", "count"]
        rows = [(t, kind, address(n), address(p), c) for t, kind, n, p, c in story]
        events = pd.DataFrame(rows, columns=columns, dtype=object)
        events.to_csv(folder / "events.csv", index=False)
        nodes["base_station"] = nodes.index == 5
        for kind in ("captured", "died"):
            times = {node: time for time, other, node, *_ in story if other == kind}
            nodes[f"{kind}_at_s"] = [times.get(node) for node in range(count)]
        links["exposed"] = links.index < 5
        deaths = nodes["died_at_s"].dropna()
        summary["clusters"] = {
            "delivered_share": 0.875,
            "deaths": len(deaths),
            "first_death_s": min(deaths, default=None),
        }
        summary["attack"] = {
            "other_links_exposed_share": 0.125,
            "readings_stolen": sum(event[4] for event in story if event[1] == "stolen"),
            "replays_refused": 17,
        }
    nodes.to_csv(folder / "nodes.csv", index=False)
    links.to_csv(folder / "links.csv", index=False)
    (folder / "summary.json").write_text(json.dumps(summary))
    return folder


def write_sweep(folder, axes, measure, *, cases=("",), seeds=(1, 2, 3), name="study"):
    """`measure` takes a run's settings and gives its columns, or the text of its error."""
    folder.mkdir(parents=True)
    rows = []
    for case, values, seed in itertools.product(cases, itertools.product(*axes.values()), seeds):
        row = {"case": case, **dict(zip(axes, values, strict=True)), "seed": seed}
        outcome = measure(row)
        if isinstance(outcome, str):
            rows.append({**row, "status": "failed", "error": outcome})
        else:
            rows.append({**row, "status": "ok", "error": "", **outcome})
    pd.DataFrame(rows).to_csv(folder / "results.csv", index=False)
    plan = {
        "format": 1,
        "name": name,
        "question": f"What does {name} show?",
        "axes": list(axes),
        "cases": [case for case in cases if case],
        "seeds": list(seeds),
        "runs": len(rows),
        "failed": sum(row["status"] == "failed" for row in rows),
    }
    (folder / "sweep.json").write_text(json.dumps(plan))
    return folder


def energy(factor):
    parts = {f"energy_mj.{part}": value * factor for part, value in ENERGY.items()}
    return {**parts, "energy_mj.total": sum(parts.values())}


@pytest.fixture
def make_run(tmp_path):
    return lambda folder="run", **options: write_run(tmp_path / folder, **options)


@pytest.fixture
def make_sweep(tmp_path):
    return lambda *given, **options: write_sweep(tmp_path / "sweep", *given, **options)


@pytest.fixture
def deletion_sweep(make_sweep):
    """Nobody dies at a sink fraction of 1, and at 0.5 nobody under seed 3. One run fails."""

    def measure(run):
        sinks, below = run["keying.sink_fraction"], run["battery.delete_sink_key_below"]
        seed = run["seed"]
        if (sinks, below, seed) == (0.1, 0.5, 2):
            return "the worker ran out of memory"
        survives = sinks == 1 or (sinks, seed) == (0.5, 3)
        return {
            "scenario.keying.scheme": "source-sink",
            "scenario.keying.sink_fraction": sinks,
            "timed_out": False,
            "keying.time_to_90pct_s": 100 * sinks + seed,
            "keying.memory_bytes": 100,
            **energy(1 + sinks + below + seed / 20),
            "clusters.delivered_share": 0.5 + 0.4 * sinks - below / 4 + seed / 100,
            "clusters.first_death_s": None
            if survives
            else 4000 + 3000 * sinks + 900 * below + seed,
            "attack.readings_stolen": 1000 * sinks * (1 - below) + 10 * seed,
            "attack.replays_refused": seed,
        }

    axes = {
        "keying.sink_fraction": [0.1, 0.2, 0.5, 1],
        "battery.delete_sink_key_below": [0, 0.2, 0.5],
    }
    return make_sweep(axes, measure)


@pytest.fixture
def scheme_sweep(make_sweep):
    memory = {"sok": 68, "source-sink": 120, "dupont-enge": 120, "global": 16, "pairwise": 15984}
    memory |= {"eg": 3200, "q-composite": 3200, "blom": 3216, "du": 3232}

    def measure(run):
        scheme, captured, seed = run["case"], run["attack.capture"], run["seed"]
        risk = {"global": 1, "eg": 0.002, "q-composite": 0.004}.get(scheme, 0)
        return {
            "scenario.keying.scheme": scheme,
            "scenario.keying.suite": {"sok": "ss271", "source-sink": "mnt160"}.get(scheme),
            "keying.time_to_90pct_s": 300 / memory[scheme] ** 0.5 + seed,
            "keying.memory_bytes": memory[scheme],
            "keying.connectivity": 0.3 + seed / 100 if risk == 0.002 else 1,
            "frames.bytes": 400_000 + 900 * memory[scheme] + seed,
            **energy(1 + seed / 20),
            "attack.captured": captured,
            "attack.other_links_exposed_share": 1 - (1 - risk) ** (captured * (0.8 + seed / 10)),
        }

    return make_sweep({"attack.capture": [10, 50, 200]}, measure, cases=list(memory))


@pytest.fixture
def publish():
    """Writes a report into its folder, and gives the page."""

    def write(folder, **options):
        for name, content in build_report(folder, **options).files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / "report.html"

    return write
