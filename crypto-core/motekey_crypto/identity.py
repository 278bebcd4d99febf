"""Identities, roles and credentials."""

import enum
from dataclasses import dataclass, field

from .errors import InputError
from .native import exactly


class Role(enum.IntFlag):
    """The secrets that a node holds, or uses for one key. A type-1 suite knows only BOTH."""

    SOURCE = 1
    SINK = 2
    BOTH = 3


@dataclass(frozen=True)
class Identity:
    """A 64-bit address, a 16-bit epoch, and the tweak that makes it hash at the first try."""

    address: int
    epoch: int = 0
    tweak: int = 0

    def __post_init__(self) -> None:
        for name, bits in (("address", 64), ("epoch", 16), ("tweak", 8)):
            value = getattr(self, name)
            if not isinstance(value, int) or not 0 <= value < 1 << bits:
                raise InputError(f"the {name} must be a whole number below 2^{bits}, not {value!r}")

    def __bytes__(self) -> bytes:
        return self.address.to_bytes(8, "big") + self.epoch.to_bytes(2, "big") + bytes([self.tweak])


@dataclass(frozen=True)
class Credential:
    """What a node is given. A type-1 suite's only secret, sA, is `source_secret`."""

    suite: str
    network: bytes
    identity: Identity
    roles: Role
    source_secret: bytes | None = field(default=None, repr=False)
    sink_secret: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        exactly(8, self.network, "a network identifier")
