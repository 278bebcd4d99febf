"""A run's summary and tables. docs/results.md describes every key and column."""

import json
import math
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from motekey_crypto import Role

from .addresses import format_address
from .builtin import Outcome
from .costs import RADIO_OFF_MW, RADIO_RX_MW, RADIO_TX_MW, Costs
from .deployment import Deployment
from .native import schemes
from .scenario import Scenario

FORMAT = 1
DIGITS = 6
ENERGY_PARTS = ("cpu", "radio_tx", "radio_rx", "radio_listen", "sleep")
FRAME_COUNTS = ("sent", "bytes", "acks", "addressed", "delivered")
ROLE_NAMES = np.array(["", "source", "sink", "both"])


@dataclass(frozen=True)
class Result:
    """The contents of summary.json, nodes.csv and links.csv."""

    name: str
    summary: dict[str, Any]
    nodes: pd.DataFrame
    links: pd.DataFrame

    def files(self) -> dict[str, bytes]:
        # A spreadsheet would run a name that starts like a formula.
        names = self.nodes["name"].str.replace(r"^(?=[=+\-@\t])", "'", regex=True)
        tables = {"nodes.csv": self.nodes.assign(name=names), "links.csv": self.links}
        return {
            **{n: t.to_csv(index=False, lineterminator="\n").encode() for n, t in tables.items()},
            "summary.json": (json.dumps(self.summary, indent=2) + "\n").encode(),
        }


def _node_table(
    scenario: Scenario, deployment: Deployment, costs: Costs, outcome: Outcome
) -> pd.DataFrame:
    raw, count = outcome.nodes, len(deployment.roles)
    links = deployment.pairs[deployment.is_link]
    keyed = links[outcome.pairs["keyed_ns"][deployment.is_link] >= 0]
    picojoules = {
        "cpu": raw["cpu_ns"] * costs.cpu_mw,
        "radio_tx": raw["radio_tx_ns"] * RADIO_TX_MW,
        "radio_rx": raw["radio_rx_ns"] * RADIO_RX_MW,
        "radio_listen": raw["radio_listen_ns"] * RADIO_RX_MW,
        "sleep": raw["cpu_sleep_ns"] * costs.sleep_mw + raw["radio_off_ns"] * RADIO_OFF_MW,
    }
    energy = {f"{part}_mj": np.round(picojoules[part] / 1e9, DIGITS) for part in ENERGY_PARTS}
    return pd.DataFrame(
        {
            "address": [format_address(address) for address in deployment.positions.addresses],
            "name": deployment.positions.names,
            "tweak": raw["tweak"],
            **dict(zip(("x_m", "y_m", "z_m"), deployment.positions.metres.T, strict=True)),
            "role": ROLE_NAMES[deployment.roles],
            "degree": np.bincount(links.ravel(), minlength=count),
            "links_keyed": np.bincount(keyed.ravel(), minlength=count),
            "pairings": raw["derivations"] * schemes()[scenario.keying.scheme].pairings,
            **{name: raw[name] for name in ("retries", "overflows", "evictions")},
            "memory_bytes": raw["secret_bytes"],
            "link_key_bytes": 16 * raw["link_keys"],
            "cpu_s": raw["cpu_ns"] / 1e9,
            **energy,
            "total_mj": sum(energy.values()),
        }
    ).round(DIGITS)


def _link_table(deployment: Deployment, outcome: Outcome, nodes: pd.DataFrame) -> pd.DataFrame:
    raw, addresses = outcome.pairs[deployment.is_link], nodes["address"].to_numpy()
    a, b = deployment.pairs[deployment.is_link].T
    keyed = raw["keyed_ns"] >= 0
    return pd.DataFrame(
        {
            "a": addresses[a],
            "b": addresses[b],
            "distance_m": deployment.distance_m[deployment.is_link],
            "role_of_a": ROLE_NAMES[raw["role_of_a"]],
            "keyable": raw["role_of_a"] != Role(0),
            "keyed": keyed,
            "keyed_at_s": np.where(keyed, raw["keyed_ns"] / 1e9, np.nan),
            "key_mismatch": raw["mismatch"] != 0,
        }
    ).round(DIGITS)


def _mean(column: "pd.Series[Any]") -> float:
    return round(float(column.mean()), DIGITS)


def _keying(nodes: pd.DataFrame, links: pd.DataFrame) -> dict[str, Any]:
    times = np.sort(links["keyed_at_s"].dropna().to_numpy())

    def time_to(share: float) -> float | None:
        return float(times[math.ceil(share * len(times)) - 1]) if len(times) else None

    return {
        "links_keyable": int(links["keyable"].sum()),
        "links_keyed": len(times),
        "key_mismatches": int(links["key_mismatch"].sum()),
        "pairings": int(nodes["pairings"].sum()),
        "time_to_90pct_s": time_to(0.9),
        "time_to_last_s": time_to(1),
        **{name: _mean(nodes[name]) for name in ("cpu_s", "memory_bytes", "link_key_bytes")},
        "retries": int(nodes["retries"].sum()),
        "tables_overflowed": int(((nodes["overflows"] + nodes["evictions"]) > 0).sum()),
        "evictions": int(nodes["evictions"].sum()),
    }


def _warnings(scenario: Scenario, summary: dict[str, Any]) -> list[str]:
    keying, found = scenario.keying, []
    if summary["network"]["links"] == 0:
        found.append("no two nodes are in range: check network.range_m against the positions' unit")
    if overflowed := summary["keying"]["tables_overflowed"]:
        found.append(
            f"the neighbour table overflowed on {overflowed} nodes: "
            f"raise keying.max_neighbours from {keying.max_neighbours}"
        )
    if summary["timed_out"]:
        found.append(f"the run was cut off at run.max_time_s = {scenario.run.max_time_s:g}")
    if keying.sink_fraction < 1 and not schemes()[keying.scheme].directional:
        found.append(f"{keying.scheme} has no sink secrets, so keying.sink_fraction has no effect")
    return found


def collect(
    name: str, scenario: Scenario, seed: int, deployment: Deployment, costs: Costs, outcome: Outcome
) -> Result:
    nodes = _node_table(scenario, deployment, costs, outcome)
    links = _link_table(deployment, outcome, nodes)
    energy = {part: _mean(nodes[f"{part}_mj"]) for part in ENERGY_PARTS}
    summary: dict[str, Any] = {
        "format": FORMAT,
        "version": version("motekey"),
        "engine": "builtin",
        "seed": seed,
        "scenario": scenario.to_dict(),
        "network": {
            "nodes": len(nodes),
            "links": len(links),
            "mean_degree": _mean(nodes["degree"]),
            "positions_sha256": deployment.positions.digest(),
        },
        "costs": {"method": costs.method, "clock_mhz": costs.clock_mhz},
        "duration_s": outcome.duration_ns / 1e9,
        "timed_out": outcome.timed_out,
        "keying": _keying(nodes, links),
        "energy_mj": {**energy, "total": round(sum(energy.values()), DIGITS)},
        "frames": {
            **{key: outcome.frames[key] for key in FRAME_COUNTS},
            "dropped": {key: n for key, n in outcome.frames.items() if key not in FRAME_COUNTS},
        },
        "traffic": {
            key: int(outcome.nodes[key].sum()) for key in ("messages_offered", "messages_received")
        },
    }
    summary["warnings"] = deployment.positions.warnings + _warnings(scenario, summary)
    return Result(name, summary, nodes, links)
