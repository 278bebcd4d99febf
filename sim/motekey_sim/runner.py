"""One simulation, from a checked scenario to its result."""

import os
import time

from motekey_crypto import InputError

from .builtin import ProgressCallback, run_builtin
from .costs import find_costs
from .deployment import deploy
from .results import Result, collect
from .scenario import Scenario

ENGINES = ("builtin",)
MAX_THREADS = 1024


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def simulate(
    scenario: Scenario,
    *,
    name: str = "scenario",
    seed: int = 1,
    engine: str = "builtin",
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Result:
    if engine not in ENGINES:
        raise InputError(f"--engine: {engine!r} is not available; choose from {', '.join(ENGINES)}")
    if not isinstance(seed, int) or not 0 <= seed < 1 << 64:
        raise InputError(f"--seed: give a whole number from 0 to 2^64 - 1, not {seed!r}")
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise InputError(f"--threads: give a number from 1 to {MAX_THREADS}, not {threads}")
    started = time.perf_counter()
    costs, deployment = find_costs(scenario), deploy(scenario, seed)
    report = progress or (lambda stage, done, total: None)
    outcome = run_builtin(scenario, deployment, costs, seed, threads or usable_cores(), report)
    result = collect(name, scenario, seed, deployment, costs, outcome)
    result.summary["wall_s"] = round(time.perf_counter() - started, 3)
    return result
