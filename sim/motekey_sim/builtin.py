"""Drives the built-in engine."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np

from motekey_crypto import MotekeyError, Role

from .costs import Costs
from .deployment import Deployment
from .engine_input import Records, engine_network, engine_settings, records
from .native import ffi, lib
from .scenario import Scenario

# Called with a stage's name, the work done, and the work expected.
ProgressCallback = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Outcome:
    """What an engine reports, with the fields of sim/engine/api.h.

    `nodes` and `pairs` go on past the deployment's own, to the attacker's devices.
    """

    duration_ns: int
    timed_out: bool
    frames: dict[str, int]
    counts: dict[str, int]
    nodes: Records
    pairs: Records
    events: Records


def _fields(struct: Any) -> dict[str, int]:
    return {name: getattr(struct, name) for name, _ in ffi.typeof(struct).fields}


def _expected_derivations(scenario: Scenario, deployment: Deployment) -> int:
    ends = deployment.roles[deployment.pairs.ends[deployment.pairs.is_link]]
    keyable = int(np.count_nonzero((ends == Role.BOTH).any(axis=1)))
    on_demand = scenario.keying.when == "on-demand"
    per_node = 2 * (scenario.traffic.peers or 0) if on_demand else scenario.keying.max_neighbours
    return min(2 * keyable, per_node * len(deployment.roles))


def run_builtin(
    scenario: Scenario,
    deployment: Deployment,
    costs: Costs,
    seed: int,
    threads: int,
    progress: ProgressCallback,
) -> Outcome:
    count = len(deployment.roles)
    nodes, pairs = engine_network(scenario, deployment, seed)
    node_results = records("mk_sim_node_result", len(nodes))
    pair_results = records("mk_sim_pair_result", len(pairs))

    settings = engine_settings(scenario, deployment, costs)
    config = ffi.new("mk_sim_config *", {**settings, "seed": seed, "threads": threads})
    watched = ffi.new("mk_sim_progress *")
    result = ffi.new("mk_sim_result *")
    result.nodes = ffi.from_buffer("mk_sim_node_result[]", node_results)
    result.pairs = ffi.from_buffer("mk_sim_pair_result[]", pair_results)
    inputs = (
        *(ffi.from_buffer("mk_sim_node[]", nodes), len(nodes)),
        *(ffi.from_buffer("mk_sim_pair[]", pairs), len(pairs)),
    )

    # The engine runs on a thread of its own, so that this one can show progress and take Ctrl-C.
    expected = _expected_derivations(scenario, deployment)
    with ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(lambda: lib.mk_sim_run(config, *inputs, watched, result))
            while wait([running], timeout=0.1).not_done:
                if watched.nodes_issued < count:
                    progress("Issuing secrets", watched.nodes_issued, count)
                elif watched.rounds_begun and scenario.clusters is not None:
                    progress("Collecting readings", watched.rounds_begun, scenario.clusters.rounds)
                else:
                    progress("Deriving keys", min(watched.derivations, expected), expected)
        finally:
            watched.cancel = 1
    if not running.result():
        raise MotekeyError(f"the engine failed: {ffi.string(result.error).decode()}")
    progress("Deriving keys", watched.derivations, watched.derivations)
    events = records("mk_sim_event", result.event_count)
    ffi.memmove(events, result.events, events.nbytes)
    lib.mk_sim_release(result)
    return Outcome(
        result.duration_ns,
        bool(result.timed_out),
        _fields(result.frames),
        _fields(result.counts),
        node_results,
        pair_results,
        events,
    )
