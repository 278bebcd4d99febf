"""The stack builds for a mote, and needs no heap, I/O or mutable globals there."""

import subprocess
from pathlib import Path

NODE = Path(__file__).parents[1]
ALLOWED = ("mk_", "mem", "__")  # the core, string.h, and the compiler's own helpers


def test_the_stack_cross_builds_and_stands_alone(avr_gcc, tmp_path):
    sources = [path for path in NODE.glob("src/**/*.c") if path.name != "registry.c"]
    includes = [NODE / "include", NODE / "src", NODE.parent / "crypto-core/include"]
    flags = ["-mmcu=atmega128", "-std=c99", "-Os", "-Wall", "-Wextra", "-Werror", "-c"]
    command = ["avr-gcc", *flags, *(f"-I{path}" for path in includes), *sources]
    subprocess.run(command, cwd=tmp_path, check=True)

    listing = subprocess.check_output(["avr-nm", *tmp_path.glob("*.o")], text=True)
    symbols = [line.split()[-2:] for line in listing.splitlines() if " " in line]
    assert ["T", "mk_node_poll"] in symbols
    assert [name for kind, name in symbols if kind in "bBdDC"] == []
    assert [name for kind, name in symbols if kind == "U" and not name.startswith(ALLOWED)] == []
