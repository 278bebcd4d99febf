"""Many runs of one scenario: cases x grid x seeds. docs/sweeps.md is the manual."""

from .driver import SweepResult, run_sweep

__all__ = ["SweepResult", "run_sweep"]
