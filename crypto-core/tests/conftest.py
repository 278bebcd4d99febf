import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from motekey_calibrate.avr import AvrBuild, Emulator
from motekey_crypto import Suite, suite_names


class Pari:
    """A running gp with one suite's oracle loaded. Points go in and out in our encoding."""

    def __init__(self, process, name):
        self.process = process
        self.width = {"ss271": 34, "mnt160": 20}[name]
        self.ask(f'read("{Path(__file__).with_name(f"oracle_{name}.gp")}"); 0')

    def ask(self, expression):
        self.process.stdin.write(f"print({expression})\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def integers(self, encoded):
        starts = range(0, len(encoded), self.width)
        return [int.from_bytes(encoded[start : start + self.width], "big") for start in starts]

    def encode(self, integers):
        return b"".join(value.to_bytes(self.width, "big") for value in integers)

    def __call__(self, function, *arguments):
        given = [self.integers(a) if isinstance(a, bytes) else a for a in arguments]
        return self.encode(self.ask(f"{function}({', '.join(map(str, given))})"))


@pytest.fixture(scope="session")
def oracles(gp):
    """A function from a suite's name to its oracle."""
    started = {}

    def oracle(name):
        if name not in started:
            command = [gp, "-q", "-f", "-s", "256M", "--default", "recover=0"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            started[name] = Pari(subprocess.Popen(command, text=True, **pipes), name)
        return started[name]

    yield oracle
    for pari in started.values():
        pari.process.communicate()


@pytest.fixture(scope="session", params=suite_names())
def suite(request):
    return Suite(request.param)


@pytest.fixture
def pari(oracles, suite):
    return oracles(suite.name)


@pytest.fixture(scope="session")
def avr(avr_gcc, suite, tmp_path_factory):
    """The suite, cross-built with its assembly kernels."""
    with ThreadPoolExecutor() as pool:
        return AvrBuild(suite, Emulator("atmega128", tmp_path_factory.mktemp("avr")), pool)
