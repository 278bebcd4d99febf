"""Scenarios, deployments and the engine's driver."""

from .loading import load_scenario
from .results import Result
from .runner import simulate
from .scenario import Scenario

__all__ = ["Result", "Scenario", "load_scenario", "simulate"]
