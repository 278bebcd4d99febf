"""Loads the engine, and lists the schemes that its stack knows."""

import functools
import itertools
from dataclasses import dataclass

from motekey_crypto.native import SOURCES, installed_file, load_library

ffi, lib = load_library(
    "motekey_sim", [SOURCES / "include/motekey/base.h", installed_file("motekey_sim", "api.h")]
)


@dataclass(frozen=True)
class Scheme:
    name: str
    pairing_type: int
    pairings: int
    directional: bool


@functools.cache
def schemes() -> dict[str, Scheme]:
    found = {}
    for entry in itertools.takewhile(
        lambda s: s.name, map(lib.mk_sim_scheme_at, itertools.count())
    ):
        name = ffi.string(entry.name).decode()
        found[name] = Scheme(name, entry.pairing_type, entry.pairings, bool(entry.directional))
    return found
