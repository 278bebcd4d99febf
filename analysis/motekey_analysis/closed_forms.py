"""What theory says a simulation should find. docs/validation.md gives the sources."""

import math

from scipy.stats import binom, hypergeom


def shared_keys(pool: int, ring: int, count: int) -> float:
    """The chance that two rings share exactly `count` keys."""
    return float(hypergeom.pmf(count, pool, ring, ring))


def share_probability(pool: int, ring: int, q: int = 1) -> float:
    """The chance that two rings share at least q keys, or two nodes a key space."""
    return 1 - sum(shared_keys(pool, ring, count) for count in range(q))


def eg_exposed(pool: int, ring: int, captures: int) -> float:
    return 1 - (1 - ring / pool) ** captures


def q_composite_exposed(pool: int, ring: int, q: int, captures: int) -> float:
    one_key = eg_exposed(pool, ring, captures)
    exposed = sum(one_key**count * shared_keys(pool, ring, count) for count in range(q, ring + 1))
    return exposed / share_probability(pool, ring, q)


def spaces_exposed(threshold: int, captures: int, spaces: int = 1, per_node: int = 1) -> float:
    """A Blom space falls once more than `threshold` of its nodes are captured."""
    return float(binom.sf(threshold, captures, per_node / spaces))


def keyable_share(sink_fraction: float) -> float:
    return 1 - (1 - sink_fraction) ** 2


def mean_degree(nodes: int, side: float, radius: float) -> float:
    """Of uniform nodes in a square, for a radius up to its side."""
    r = radius / side
    return (nodes - 1) * (math.pi * r**2 - 8 * r**3 / 3 + r**4 / 2)


def leach_threshold(p: float, round_number: int) -> float:
    return p / (1 - p * (round_number % round(1 / p)))


def airtime_ms(mac_bytes: int) -> float:
    """At 250 kb/s, with the PHY's 6 bytes."""
    return (mac_bytes + 6) * 8 / 250


def symbols_ms(symbols: float) -> float:
    return symbols * 0.016


def energy_mj(volts: float, milliamps: float, seconds: float) -> float:
    return volts * milliamps * seconds
