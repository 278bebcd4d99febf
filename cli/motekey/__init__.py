"""Identity-based key establishment for sensor networks. docs/python-api.md has examples."""

from importlib.metadata import version

from motekey_calibrate import Mote, Profile, all_motes, bench, calibrate, shipped_profiles
from motekey_crypto import (
    Credential,
    Identity,
    InputError,
    MotekeyError,
    Role,
    Suite,
    suite_names,
)
from motekey_sim import Result, Scenario, load_scenario

from .api import compare, run, save, scenarios, validate
from .checkup import Check, doctor
from .reporting import Report, report
from .sweeps import sweep

__version__ = version("motekey")

__all__ = [
    "Check",
    "Credential",
    "Identity",
    "InputError",
    "Mote",
    "MotekeyError",
    "Profile",
    "Report",
    "Result",
    "Role",
    "Scenario",
    "Suite",
    "all_motes",
    "bench",
    "calibrate",
    "compare",
    "doctor",
    "load_scenario",
    "report",
    "run",
    "save",
    "scenarios",
    "shipped_profiles",
    "suite_names",
    "sweep",
    "validate",
]
