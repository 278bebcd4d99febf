"""Topology and LEACH's election."""

import numpy as np

from motekey_analysis import closed_forms as theory

from .rows import Row, row, runs, sampled

HEAD_FRACTION = 0.05
PERIOD = 20
NODES = 100
SEEDS = 100


def topology() -> list[Row]:
    settings = {"network.area_m": [500, 500], "network.range_m": 40}
    quick = {"keying.scheme": "global", "run.max_time_s": 0.001}
    degrees = [result.summary["network"]["mean_degree"] for result in runs(settings | quick, 30)]
    name = "mean degree, 1,000 nodes in 500 m, range 40 m"
    return [sampled(name, theory.mean_degree(1000, 500, 40), 18.74, degrees)]


def leach() -> list[Row]:
    settings = {
        "network.nodes": NODES + 1,  # the base station is never a head
        "network.degree": 2,
        "keying.scheme": "global",
        "clusters.head_fraction": HEAD_FRACTION,
        "clusters.rounds": PERIOD,
    }
    results = runs(settings, SEEDS)
    elections = (result.events["count"][result.events["kind"] == "head"] for result in results)
    heads = np.array([np.bincount(rounds, minlength=PERIOD) for rounds in elections])
    eligible = NODES - heads.cumsum(axis=1) + heads

    def threshold(number: int, quoted: float) -> Row:
        some = eligible[:, number] > 0
        shares = list(heads[some, number] / eligible[some, number])
        name = f"LEACH, round {number}: chance to lead"
        return sampled(name, theory.leach_threshold(HEAD_FRACTION, number), quoted, shares)

    once = np.mean([(r.nodes["rounds_led"][~r.nodes["base_station"]] == 1).mean() for r in results])
    return [
        threshold(0, 0.05),
        threshold(10, 0.1),
        threshold(19, 1),
        sampled("LEACH: heads in a round, of 100", NODES * HEAD_FRACTION, 5, list(heads[:, 5])),
        row("LEACH: share that leads once in 20 rounds", 1, 1, float(once)),
    ]


CHECKS = [topology, leach]
