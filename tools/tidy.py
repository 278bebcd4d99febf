"""Runs clang-tidy on every C and C++ file: those of a CMake build, and those only an AVR builds."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CORE = Path(__file__).resolve().parent.parent / "crypto-core"


def host_commands(build: Path) -> Iterator[list[str]]:
    """A suite's sources are built several times. One file for each back end reaches its headers."""
    files, backends = set(), set()
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        flags = [
            w for w in shlex.split(entry["command"]) if w.startswith(("-I", "-D", "-m", "-std"))
        ]
        backend = tuple(flag for flag in flags if "MK_PREFIX" in flag)
        if entry["file"] not in files or backend not in backends:
            files.add(entry["file"])
            backends.add(backend)
            yield [entry["file"], "--", *flags]
    yield [str(CORE / "calibrate/avr/harness.c"), "--"]


def avr_commands() -> Iterator[list[str]]:
    folders = ("include", "src", "arch/avr", "generated", "generated/ss271", "calibrate")
    flags = ["--target=avr", "-mmcu=atmega128", "-isystem/usr/lib/avr/include", "-DMK_PREFIX=mk_"]
    for source in ("arch/avr/gf2m.c", "calibrate/avr/firmware.c", "src/common/aes.c"):
        yield [str(CORE / source), "--", *flags, *(f"-I{CORE / folder}" for folder in folders)]


def tidy(arguments: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(tidy, [*host_commands(Path(sys.argv[1])), *avr_commands()]))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
