"""One comparison of theory with the simulator, and when it counts as agreement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import t

from motekey_sim import Result, load_scenario, simulate

CONFIDENCE = 0.999
QUOTED_PRECISION = 1e-3  # the figures from the literature have four digits
EXACT = 1e-9


@dataclass(frozen=True)
class Row:
    name: str
    expected: float  # from the formula
    quoted: float  # the same figure, as a constant that the formula must reproduce
    observed: float
    tolerance: float
    ok: bool


def row(
    name: str, expected: float, quoted: float, observed: float, tolerance: float = EXACT
) -> Row:
    formula_holds = abs(expected - quoted) <= QUOTED_PRECISION * abs(quoted)
    ok = bool(formula_holds and abs(observed - expected) <= tolerance)
    return Row(name, float(expected), float(quoted), float(observed), float(tolerance), ok)


def sampled(name: str, expected: float, quoted: float, samples: Sequence[float]) -> Row:
    """The mean over seeds must hold `expected` in its confidence interval."""
    error = np.std(samples, ddof=1) / np.sqrt(len(samples))
    width = float(t.ppf((1 + CONFIDENCE) / 2, len(samples) - 1) * error)
    return row(name, expected, quoted, float(np.mean(samples)), max(width, EXACT))


def runs(settings: Mapping[str, Any], seeds: int = 1) -> list[Result]:
    scenario = load_scenario(None, settings)
    return [simulate(scenario, seed=seed, threads=1) for seed in range(1, seeds + 1)]
