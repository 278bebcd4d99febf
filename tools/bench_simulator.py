"""Times whole `motekey run` commands, from start-up to written files, with their peak memory."""

import json
import os
import subprocess
import sys
import tempfile
import time

from motekey.console import print_table

CASES = [
    (10_000, "sok", "real"),
    (10_000, "source-sink", "real"),
    (10_000, "dupont-enge", "real"),
    (10_000, "source-sink", "modelled"),
]


def measure(nodes: int, scheme: str, crypto: str) -> list[str]:
    settings = (f"network.nodes={nodes}", f"keying.scheme={scheme}", f"run.crypto={crypto}")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "motekey", "run", "--json", "--out", folder]
        command += [f"--set={setting}" for setting in settings]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            assert child.stdout is not None
            summary = json.load(child.stdout)
            _, _, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    keyed = f"{summary['keying']['links_keyed']:,} of {summary['network']['links']:,}"
    times = f"{summary['wall_s']:.1f}", f"{seconds:.1f}"
    return [scheme, crypto, f"{nodes:,}", keyed, *times, f"{peak_mb:.0f}"]


if __name__ == "__main__":
    headers = ["scheme", "crypto", "nodes", "links keyed", "run (s)", "command (s)", "peak (MB)"]
    print_table(headers, [measure(*case) for case in CASES], numbers_from=2)
