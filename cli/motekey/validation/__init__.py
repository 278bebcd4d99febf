"""Runs the simulator against closed forms and published figures."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from motekey_sim.runner import usable_cores

from . import key_schemes, networks, radio_and_energy
from .rows import Row

__all__ = ["Row", "run_checks"]


def run_checks(progress: Callable[[int, int], None]) -> list[Row]:
    """The seeds are fixed, so the outcome repeats."""
    checks = [*key_schemes.CHECKS, *networks.CHECKS, *radio_and_energy.CHECKS]
    rows: list[Row] = []
    pool = ThreadPoolExecutor(usable_cores())
    try:
        for done, found in enumerate(pool.map(lambda check: check(), checks), 1):
            rows += found
            progress(done, len(checks))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return rows
