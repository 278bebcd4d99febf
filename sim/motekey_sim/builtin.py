"""Drives the built-in engine."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motekey_crypto import MotekeyError, Role

from .costs import Costs
from .deployment import Deployment
from .native import ffi, lib
from .scenario import Scenario

# Called with a stage's name, the work done, and the work expected.
ProgressCallback = Callable[[str, int, int], None]

NUMPY_TYPES = {"int64_t": np.int64, "uint64_t": np.uint64, "double": np.float64}


@dataclass(frozen=True)
class Outcome:
    """What an engine reports, with the fields of sim/engine/api.h."""

    duration_ns: int
    timed_out: bool
    frames: dict[str, int]
    nodes: NDArray[np.void]
    pairs: NDArray[np.void]


def _records(struct: str, count: int, **columns: Any) -> NDArray[np.void]:
    fields = [(name, NUMPY_TYPES[field.type.cname]) for name, field in ffi.typeof(struct).fields]
    records = np.zeros(count, fields)
    for name, values in columns.items():
        records[name] = values
    return records


def _settings(scenario: Scenario, costs: Costs) -> dict[str, Any]:
    keying, radio, traffic = scenario.keying, scenario.radio, scenario.traffic
    derivations = [costs.derivation.get(Role(role), 0) for role in range(4)]
    return {
        "scheme": ffi.new("char[]", keying.scheme.encode()),
        "suite": ffi.new("char[]", keying.suite.encode()),
        "modelled": scenario.run.crypto == "modelled",
        "min_time_ns": round(scenario.run.min_time_s * 1e9),
        "max_time_ns": round(scenario.run.max_time_s * 1e9),
        "max_neighbours": keying.max_neighbours,
        "discovery_ms": round(keying.discovery_s * 1000),
        "hellos": keying.hellos,
        "retries": keying.retries,
        "on_demand": keying.when == "on-demand",
        "implicit_confirm": keying.confirm == "implicit",
        "boot_ns": costs.nanoseconds(costs.boot),
        "frame_ns": costs.nanoseconds(costs.frame),
        "block_ns": costs.nanoseconds(costs.block),
        "derive_ns": [costs.nanoseconds(cycles) for cycles in derivations],
        "any_overlap_collides": radio.model == "disk",
        "loss": radio.loss,
        "awake_ns": round(radio.duty_cycle * radio.period_ms * 1e6),
        "period_ns": round(radio.period_ms * 1e6),
        "queue_frames": radio.queue_frames,
        "traffic_peers": traffic.peers,
        "traffic_messages": traffic.messages,
        "traffic_bytes": traffic.payload_bytes,
    }


def _expected_derivations(scenario: Scenario, deployment: Deployment) -> int:
    ends = deployment.roles[deployment.pairs[deployment.is_link]]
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
    count, (a, b) = len(deployment.roles), deployment.pairs.T
    addresses = np.array(deployment.positions.addresses, np.uint64)
    nodes = _records("mk_sim_node", count, address=addresses, roles=deployment.roles)
    pairs = _records("mk_sim_pair", len(a), a=a, b=b, power=deployment.power)
    node_results = _records("mk_sim_node_result", count)
    pair_results = _records("mk_sim_pair_result", len(a))

    settings = _settings(scenario, costs)
    config = ffi.new("mk_sim_config *", {**settings, "seed": seed, "threads": threads})
    watched = ffi.new("mk_sim_progress *")
    result = ffi.new("mk_sim_result *")
    result.nodes = ffi.from_buffer("mk_sim_node_result[]", node_results)
    result.pairs = ffi.from_buffer("mk_sim_pair_result[]", pair_results)
    inputs = ffi.from_buffer("mk_sim_node[]", nodes), count, ffi.from_buffer("mk_sim_pair[]", pairs)

    # The engine runs on a thread of its own, so that this one can show progress and take Ctrl-C.
    expected = _expected_derivations(scenario, deployment)
    with ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(lambda: lib.mk_sim_run(config, *inputs, len(a), watched, result))
            while wait([running], timeout=0.1).not_done:
                if watched.nodes_issued < count:
                    progress("Issuing secrets", watched.nodes_issued, count)
                else:
                    progress("Deriving keys", min(watched.derivations, expected), expected)
        finally:
            watched.cancel = 1
    if not running.result():
        raise MotekeyError(f"the engine failed: {ffi.string(result.error).decode()}")
    progress("Deriving keys", watched.derivations, watched.derivations)
    frames = {name: getattr(result.frames, name) for name, _ in ffi.typeof("mk_sim_frames").fields}
    return Outcome(result.duration_ns, bool(result.timed_out), frames, node_results, pair_results)
