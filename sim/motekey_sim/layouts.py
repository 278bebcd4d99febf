"""Generated node positions."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.spatial import KDTree

from .scenario import Network

NODES_PER_CLUMP = 50
CLUMP_SPREAD = 0.25  # a clump's standard deviation, over the mean distance between clumps

Points = NDArray[np.float64]


def share_within(ratio: float) -> float:
    """The chance that two uniform points of a square lie within `ratio` sides of each other."""
    if ratio <= 1:
        return math.pi * ratio**2 - 8 / 3 * ratio**3 + ratio**4 / 2
    beyond = math.sqrt(ratio**2 - 1)
    corners = 4 / 3 * (2 * ratio**2 + 1) * beyond - 4 * ratio**2 * math.atan(beyond)
    return 1 / 3 + (math.pi - 2) * ratio**2 - ratio**4 / 2 + corners


def count_pairs(tree: KDTree, radius: float) -> int:
    return (int(tree.count_neighbors(tree, radius)) - tree.n) // 2


def _place(
    layout: str | None, count: int, size: Points, rng: np.random.Generator, *, stretch: bool = False
) -> Points:
    if layout == "grid":
        columns = min(count, math.ceil(math.sqrt(count * size[0] / size[1])))
        rows = math.ceil(count / columns)
        cells = np.column_stack(np.divmod(np.arange(count), columns)[::-1])
        spacing = size / [columns, rows]
        return np.asarray((cells + 0.5) * (spacing if stretch else spacing.min()))
    if layout == "clustered":
        clumps = max(2, round(count / NODES_PER_CLUMP))
        centres = rng.random((clumps, 2)) * size
        spread = CLUMP_SPREAD * math.sqrt(size.prod() / clumps)
        scattered = centres[np.arange(count) % clumps] + rng.normal(0, spread, (count, 2))
        return np.asarray(size - np.abs(size - scattered % (2 * size)))  # mirrored at the edges
    return rng.random((count, 2)) * size


def _radius_for_degree(points: Points, degree: float) -> float:
    """The radius whose mean degree is nearest. A grid's degree rises in steps."""
    tree, wanted = KDTree(points), degree * len(points) / 2
    low, high = 0.0, math.sqrt(degree / len(points))
    while count_pairs(tree, high) < wanted:
        low, high = high, 2 * high
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (middle, high) if count_pairs(tree, middle) < wanted else (low, middle)
    # Both stay clear of the step between them, so that rounding cannot split a ring of a grid.
    choices = [radius for radius in (high * 1.0001, low * 0.9999) if radius > 0]
    return min(choices, key=lambda radius: abs(count_pairs(tree, radius) - wanted))


def generate(network: Network, rng: np.random.Generator) -> Points:
    """A row of x and y, in metres, for each node."""
    count = network.nodes or 0
    if network.area_m is not None:
        return _place(network.layout, count, np.array(network.area_m), rng, stretch=True)
    points = _place(network.layout, count, np.ones(2), rng)
    degree = network.degree or 0
    if degree >= count - 1:
        ratio = math.sqrt(2)
    elif network.layout == "uniform":
        ratio = brentq(lambda r: (count - 1) * share_within(r) - degree, 0, math.sqrt(2))
    else:
        ratio = _radius_for_degree(points, degree)
    return points * (network.range_m / ratio)
