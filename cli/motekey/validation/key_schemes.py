"""How many links each scheme keys, and how many a capture exposes."""

from collections.abc import Sequence

from motekey_analysis import closed_forms as theory
from motekey_sim import Result

from .rows import Row, row, runs, sampled

SEEDS = 10


def _keyed(results: Sequence[Result]) -> list[float]:
    return [result.summary["keying"]["connectivity"] for result in results]


def _exposed(results: Sequence[Result]) -> list[float]:
    return [result.summary["attack"]["other_links_exposed_share"] for result in results]


def _attacked(scheme: str, captures: int, nodes: int, seeds: int, **keys: float) -> list[Result]:
    settings = {"keying.scheme": scheme, "attack.capture": captures, "network.nodes": nodes}
    return runs(settings | {f"keying.{key}": value for key, value in keys.items()}, seeds)


def eg() -> list[Row]:
    large = _attacked("eg", 50, 2000, SEEDS, pool=100_000, ring=200)
    small = _attacked("eg", 0, 1000, SEEDS, pool=10_000, ring=75)
    return [
        sampled(
            "eg, 200 of 100,000: links keyed",
            theory.share_probability(100_000, 200),
            0.3302,
            _keyed(large),
        ),
        sampled(
            "eg, 75 of 10,000: links keyed",
            theory.share_probability(10_000, 75),
            0.4326,
            _keyed(small),
        ),
        sampled(
            "eg, 50 captured: exposed",
            theory.eg_exposed(100_000, 200, 50),
            0.09525,
            _exposed(large),
        ),
    ]


def q_composite() -> list[Row]:
    results = _attacked("q-composite", 50, 2000, SEEDS, pool=33_938, ring=200, q=2)
    keyed, exposed = (
        theory.share_probability(33_938, 200, 2),
        theory.q_composite_exposed(33_938, 200, 2, 50),
    )
    return [
        sampled("q-composite, q = 2: links keyed", keyed, 0.3300, _keyed(results)),
        sampled("q-composite, 50 captured: exposed", exposed, 0.04727, _exposed(results)),
    ]


def du() -> list[Row]:
    """With 11 spaces that each fall or stand whole, exposure varies widely between seeds."""
    results = _attacked("du", 550, 800, 3 * SEEDS, spaces=11, spaces_per_node=2, **{"lambda": 99})
    return [
        sampled(
            "du, 2 of 11 spaces: links keyed",
            theory.share_probability(11, 2),
            0.3455,
            _keyed(results),
        ),
        sampled(
            "du, 550 captured: exposed",
            theory.spaces_exposed(99, 550, 11, 2),
            0.5174,
            _exposed(results),
        ),
    ]


def steps() -> list[Row]:
    def exposed(scheme: str, captures: int) -> float:
        return _exposed(_attacked(scheme, captures, 400, 1, **{"lambda": 199}))[0]

    return [
        row(
            "blom, 199 captured: exposed", theory.spaces_exposed(199, 199), 0, exposed("blom", 199)
        ),
        row(
            "blom, 200 captured: exposed", theory.spaces_exposed(199, 200), 1, exposed("blom", 200)
        ),
        row("global, 1 captured: exposed", 1, 1, exposed("global", 1)),
        row("pairwise, 200 captured: exposed", 0, 0, exposed("pairwise", 200)),
        row("sok, 200 captured: exposed", 0, 0, exposed("sok", 200)),
    ]


def source_sink() -> list[Row]:
    settings = {"keying.sink_fraction": 0.1, "network.nodes": 2000, "run.crypto": "modelled"}
    name = "source-sink, 10% sinks: links keyed"
    return [sampled(name, theory.keyable_share(0.1), 0.1900, _keyed(runs(settings, SEEDS)))]


CHECKS = [eg, q_composite, du, steps, source_sink]
