"""IEEE 802.15.4's timings, the CC2420's power, and the WiSec 2009 paper's pairing costs."""

import math

from motekey_analysis import closed_forms as theory
from motekey_sim.native import lib

from .rows import Row, row, runs

MAC_TRIALS = 20_000
LEDGER_PRECISION = 1e-4  # result files are rounded

# Mote, scheme, cycles, MHz, mA and V, from Tables 2, 5 and 7; then the seconds and mJ that follow.
PAIRINGS = [
    ("mica2", "sok", 19_660_993, 7.3828, 7.86, 3, 2.663, 62.80),
    ("mica2", "source-sink", 54_800_077, 7.3828, 7.88, 3, 7.423, 175.5),
    ("tmote-sky", "sok", 14_097_304, 8.192, 3.45, 3, 1.721, 17.81),
    ("tmote-sky", "source-sink", 37_739_040, 8.192, 3.68, 3, 4.607, 50.86),
    ("imote2", "sok", 6_002_134, 13, 31, 0.85, 0.4617, 12.17),
    ("imote2", "source-sink", 8_055_473, 13, 31, 0.85, 0.6197, 16.33),
    ("imote2", "sok", 6_002_134, 104, 66, 0.95, 0.05771, 3.619),
    ("imote2", "source-sink", 8_055_473, 104, 66, 0.95, 0.07746, 4.857),
]


def _from_ledger(name: str, expected: float, quoted: float, observed: float) -> Row:
    return row(name, expected, quoted, observed, LEDGER_PRECISION * expected)


def radio() -> list[Row]:
    seen = lib.mk_sim_observe_mac(MAC_TRIALS)
    unit, longest = theory.symbols_ms(20), theory.airtime_ms(127)
    four_errors = 4 * unit * math.sqrt((8**2 - 1) / 12 / MAC_TRIALS)
    rows = [
        row("longest frame (ms)", longest, 4.256, seen.longest_frame_ns / 1e6),
        row("acknowledgement (ms)", theory.airtime_ms(5), 0.352, seen.ack_ns / 1e6),
        row("backoff unit (ms)", unit, 0.320, seen.backoff_unit_ns / 1e6),
        row("acknowledgement wait (ms)", theory.symbols_ms(54), 0.864, seen.ack_wait_ns / 1e6),
        row(
            "mean first backoff (ms)",
            3.5 * unit,
            1.120,
            seen.mean_first_backoff_ns / 1e6,
            four_errors,
        ),
        row(
            "longest backoffs (ms)", (7 + 15 + 3 * 31) * unit, 36.80, seen.longest_backoffs_ns / 1e6
        ),
    ]

    (result,) = runs({"network.nodes": 2, "keying.scheme": "sok"})
    frames, energy = result.summary["frames"], result.summary["energy_mj"]
    on_air_s = (frames["bytes"] + 11 * frames["acks"]) * 32e-6 / 2  # for each of the two nodes
    receiving_mj = energy["radio_rx"] + energy["radio_listen"]
    for state, milliamps, quoted_mw, quoted_uj, milliwatts in (
        ("receiving", 18.8, 56.40, 240.0, receiving_mj / (result.summary["duration_s"] - on_air_s)),
        ("transmitting", 17.4, 52.20, 222.2, energy["radio_tx"] / on_air_s),
    ):
        frame_uj = milliwatts * seen.longest_frame_ns / 1e6
        rows += [
            _from_ledger(
                f"CC2420 {state} (mW)", theory.energy_mj(3, milliamps, 1), quoted_mw, milliwatts
            ),
            _from_ledger(
                f"CC2420 {state} the longest frame (uJ)",
                theory.energy_mj(3, milliamps, longest),
                quoted_uj,
                frame_uj,
            ),
        ]
    return rows


def pairings() -> list[Row]:
    rows = []
    for mote, scheme, cycles, mhz, milliamps, volts, quoted_s, quoted_mj in PAIRINGS:
        network = {"nodes": 2, "mote": mote, "clock_mhz": mhz, "costs": "published"}
        (result,) = runs({"network": network, "keying.scheme": scheme})
        name = f"{mote} at {mhz:g} MHz, {'eta_T' if scheme == 'sok' else 'Tate'}"
        seconds, summary = cycles / mhz / 1e6, result.summary
        millijoules = theory.energy_mj(volts, milliamps, seconds)
        rows += [
            _from_ledger(f"{name} (s)", seconds, quoted_s, summary["keying"]["cpu_s"]),
            _from_ledger(f"{name} (mJ)", millijoules, quoted_mj, summary["energy_mj"]["cpu"]),
        ]
    return rows


CHECKS = [radio, pairings]
