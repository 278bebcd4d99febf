"""What a scenario may say. docs/scenarios.md describes every key."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from motekey_calibrate import all_motes
from motekey_crypto import Suite, suite_names

from .native import schemes

MAX_NODES = 1_000_000
MAX_SECONDS = 1e9
MIN_AWAKE_MS = 10
DEFAULT_SUITES = {1: "ss271", 3: "mnt160"}

# Keys that answer the same question. A scenario gives one side or the other.
RIVALS = [
    *(("network.positions", f"network.{key}") for key in ("nodes", "layout", "degree", "area_m")),
    ("network.area_m", "network.degree"),
    ("network.profile", "network.costs"),
]


class SettingError(ValueError):
    """A value that is wrong in the light of another one. `key` is the one to change."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Whole = Annotated[int, BeforeValidator(_no_boolean)]
Number = Annotated[float, BeforeValidator(_no_boolean)]
Metres = Annotated[Number, Field(ge=0.001, le=1e7)]
Share = Annotated[Number, Field(ge=0, le=1)]


def require_choice(key: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        raise SettingError(key, f"{value!r} is not available; choose from {', '.join(choices)}")


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Network(Table):
    nodes: Annotated[Whole, Field(ge=1, le=MAX_NODES)] | None = None
    positions: Annotated[str, Field(min_length=1)] | None = None
    layout: Literal["uniform", "grid", "clustered"] | None = None
    degree: Annotated[Number, Field(ge=0.01, le=MAX_NODES)] | None = None
    area_m: Annotated[list[Metres], Field(min_length=2, max_length=2)] | None = None
    range_m: Metres = 30.0
    mote: str = "micaz"
    clock_mhz: Annotated[Number, Field(ge=0.1, le=10_000)] | None = None
    costs: Literal["measured", "published"] | None = None
    profile: Annotated[str, Field(min_length=1)] | None = None

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        require_choice("network.mote", self.mote, list(all_motes()))
        if self.positions is None:
            self.nodes = self.nodes or 1000
            self.layout = self.layout or "uniform"
            if self.area_m is None:
                self.degree = self.degree or 12.0
        if self.profile is None:
            self.costs = self.costs or "measured"
        return self


class Radio(Table):
    model: Literal["disk", "lognormal"] = "disk"
    path_loss_exponent: Annotated[Number, Field(ge=1.5, le=8)] = 3.0
    shadowing_db: Annotated[Number, Field(ge=0, le=20)] = 4.0
    loss: Share = 0.0
    duty_cycle: Annotated[Number, Field(gt=0, le=1)] = 1.0
    period_ms: Annotated[Number, Field(ge=MIN_AWAKE_MS, le=3_600_000)] = 1000.0
    queue_frames: Annotated[Whole, Field(ge=1, le=1024)] = 8

    @model_validator(mode="after")
    def _wakes_long_enough(self) -> Self:
        if (awake := self.duty_cycle * self.period_ms) < MIN_AWAKE_MS:
            raise SettingError(
                "radio.duty_cycle",
                f"the radio would wake for {awake:g} ms, and a frame needs {MIN_AWAKE_MS}; "
                "raise it or radio.period_ms",
            )
        return self


class Keying(Table):
    scheme: str = "source-sink"
    suite: str = ""
    sink_fraction: Share = 1.0
    when: Literal["boot", "on-demand"] = "boot"
    confirm: Literal["explicit", "implicit"] = "explicit"
    max_neighbours: Annotated[Whole, Field(ge=1, le=65_535)] = 64
    discovery_s: Annotated[Number, Field(ge=0.01, le=86_400)] = 1.0
    hellos: Annotated[Whole, Field(ge=1, le=100)] = 3
    retries: Annotated[Whole, Field(ge=0, le=100)] = 5

    @model_validator(mode="after")
    def _suits_the_suite(self) -> Self:
        require_choice("keying.scheme", self.scheme, list(schemes()))
        scheme = schemes()[self.scheme]
        self.suite = self.suite or DEFAULT_SUITES[scheme.pairing_type]
        require_choice("keying.suite", self.suite, suite_names())
        if (given := Suite(self.suite).pairing_type) != scheme.pairing_type:
            others = " or ".join(s.name for s in schemes().values() if s.pairing_type == given)
            raise SettingError(
                "keying.suite",
                f"{self.scheme} needs a type-{scheme.pairing_type} suite, and {self.suite} is type "
                f"{given}; set keying.suite={DEFAULT_SUITES[scheme.pairing_type]}, "
                f"or keying.scheme={others}",
            )
        if self.scheme == "dupont-enge" and self.sink_fraction < 1:
            raise SettingError(
                "keying.sink_fraction",
                "dupont-enge needs both secrets on every node; set it to 1, "
                "or keying.scheme=source-sink",
            )
        return self


class Traffic(Table):
    peers: Annotated[Whole, Field(ge=0, le=65_535)] | None = None
    messages: Annotated[Whole, Field(ge=1, le=1000)] = 1
    payload_bytes: Annotated[Whole, Field(ge=1, le=64)] = 16


class Run(Table):
    crypto: Literal["real", "modelled"] = "real"
    min_time_s: Annotated[Number, Field(ge=0, le=MAX_SECONDS)] = 0.0
    max_time_s: Annotated[Number, Field(ge=0.001, le=MAX_SECONDS)] = 86_400.0

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_time_s > self.max_time_s:
            raise SettingError("run.min_time_s", "is above run.max_time_s; raise that too")
        return self


class Scenario(Table):
    """A checked scenario, with every default filled in. `load_scenario` makes one."""

    format: Literal[1] = 1
    network: Network = Field(default_factory=Network)
    radio: Radio = Field(default_factory=Radio)
    keying: Keying = Field(default_factory=Keying)
    traffic: Traffic = Field(default_factory=Traffic)
    run: Run = Field(default_factory=Run)

    @model_validator(mode="after")
    def _give_keying_a_reason(self) -> Self:
        """On demand, or with implicit confirmation, nothing is keyed until something is sent."""
        if self.traffic.peers is None:
            if self.keying.when == "on-demand":
                self.traffic.peers = 1
            else:
                implicit = self.keying.confirm == "implicit"
                self.traffic.peers = self.keying.max_neighbours if implicit else 0
        return self

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)
