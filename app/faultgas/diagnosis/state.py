"""All that the rules remember of a compartment. It holds gases and times, and nothing of a model.

Times are in seconds, and gases in ppm in the order of FAULT_GASES, NaN where not measured.
"""

import math

import msgspec
from msgspec import Struct, field

from faultgas.diagnosis.memory import Memory
from faultgas.domain.compartments import Compartment, TapChanger
from faultgas.domain.diagnosis import ChannelState, FindingKind
from faultgas.domain.faults import Priority
from faultgas.domain.fluids import Fluid
from faultgas.domain.gases import FAULT_GASES
from faultgas.domain.values import Source

#: Raise it with any change to these types or to a rule: stored states are then worked out again.
STATE_VERSION = 5

NEVER = -math.inf
Gases = tuple[float, ...]
#: A sample's time, then its gases.
Point = tuple[float, ...]
NO_POINT: Point = (math.nan,) * (1 + len(FAULT_GASES))


class OpenFinding(Struct, array_like=True, frozen=True, gc=False, kw_only=True):
    """A gas that needs attention. `findings.py` says how one opens, steps down and closes."""

    gas: str
    source: Source
    kind: FindingKind
    priority: Priority
    #: The priority that it had when the gas last grew.
    opened_as: Priority
    since: float
    #: Where the gas rose from, and when. NaN for a level with no history.
    baseline: float
    baseline_at: float
    #: Where it last grew to, and when; and its lowest value since.
    level: float
    grew_at: float
    trough: float
    #: As last measured.
    value: float
    measured_at: float
    #: The five gases when it last grew, and how much of each was new. They name the fault.
    totals: Gases = ()
    increase: Gases = ()
    increase_since: float = math.nan
    #: A second sample found the gas too.
    confirmed: bool = False
    #: When the gas was first found gone, and whether it went faster than oil loses gas.
    gone_at: float | None = None
    vanished: bool = False
    #: A monitor's finding that the last laboratory sample did not bear out.
    disputed: bool = False
    #: It rests on one reading, after which the monitor failed.
    interrupted: bool = False
    #: When the oil was treated or the unit repaired, until the gas is measured again.
    treated_at: float | None = None
    #: For a check, its own sentence.
    reason: str = ""


class Loss(Struct, array_like=True, frozen=True, gc=False):
    """Gas that went faster than oil loses it."""

    gas: str
    before: float
    value: float


class Track(Struct, array_like=True, gc=False):
    """One gas, as one source has measured it since the oil was last treated."""

    value: float = math.nan
    measured_at: float = NEVER
    first_at: float | None = None
    #: Each value that nothing later has undercut, oldest and so lowest first.
    low_times: list[float] = field(default_factory=list)
    lows: list[float] = field(default_factory=list)
    highest: float = 0.0
    highest_at: float = NEVER
    finding: OpenFinding | None = None


class ChannelRecord(Struct, array_like=True, gc=False):
    """One gas of a monitor: its last readings, and what they say of the instrument."""

    readings: list[float] = field(default_factory=list)
    read_at: float = NEVER
    #: The time between its last two readings.
    interval: float = math.inf
    #: The median of `readings`, and the furthest that noise takes a reading from it.
    steady: float = math.nan
    scatter: float = 0.0
    state: ChannelState = "good"
    #: When the reading last changed, and whether nearly every one did until then.
    changed_at: float = NEVER
    used_to_vary: bool = False
    #: The last reading marked it as failed.
    just_failed: bool = False
    #: What a laboratory found instead, in the same days.
    laboratory_value: float | None = None


class Latest(Struct, array_like=True, gc=False):
    """The sample that a series' condition is diagnosed from. A monitor's is smoothed."""

    at: float
    ppm: list[float]
    non_detects: dict[str, str] | None
    age_years: float | None
    failed: tuple[str, ...]


class Series(Struct, array_like=True, gc=False):
    """The samples of one source."""

    source: Source
    tracks: list[Track] = field(default_factory=lambda: [Track() for _ in FAULT_GASES])
    #: Findings on what is not one gas's level, such as a ratio or furfural, and their memory.
    checks: dict[str, OpenFinding] = field(default_factory=dict)
    memory: Memory = Memory()
    latest: Latest | None = None
    #: For IEEE's change and rate tests: a laboratory's samples, or a monitor's month by month.
    points: list[Point] = field(default_factory=list)
    #: Whether O2/N2 was over 0.2, for the newest points.
    breathing: list[bool] = field(default_factory=list)

    #: What vanished in the latest sample, with no treatment on record.
    losses: tuple[Loss, ...] = ()
    #: A laboratory's tracks as they were before its last sample, for each gas that dipped in it.
    before_dip: dict[int, Track] = field(default_factory=dict)

    # The rest is a monitor's.
    channels: list[ChannelRecord] = field(default_factory=list)
    #: The first smoothed reading of each of the last days.
    days: list[Point] = field(default_factory=list)
    #: For rates: the latest readings as they stood on each of the last days, and of the last weeks.
    rate_points: list[Point] = field(default_factory=list)
    #: The smoothed reading before the latest.
    before: Gases = ()
    #: The findings that one reading would open, until their gas is measured again.
    unconfirmed: tuple[OpenFinding, ...] = ()
    #: What the last reading's checks called for. The next reading must agree.
    checked_as: dict[str, Priority] = field(default_factory=dict)
    #: Its last usable reading, or its first if none was. None once it has been removed.
    seen_at: float | None = None


class Described(Struct, array_like=True, frozen=True, gc=False):
    """What the samples have said of the compartment. The unit's details fill the gaps."""

    compartment: Compartment = "main_tank"
    position: str | None = None
    fluid: Fluid | None = None
    tap_changer: TapChanger | None = None
    shared_oil: bool = False


class Record(Struct, array_like=True, gc=False):
    """What one compartment's samples and events have shown."""

    described: Described = Described()
    lab: Series | None = None
    monitor: Series | None = None

    def series(self) -> list[Series]:
        return [series for series in (self.lab, self.monitor) if series]


class Standing(Struct, array_like=True, gc=False):
    """The condition's priority, and the part of it that comes from IEEE status and not findings."""

    priority: Priority | None = None
    since: float = NEVER
    #: What the last sample of each source calls for with no finding: `none` or `watch`.
    lab: Priority | None = None
    monitor: Priority | None = None
    #: Whether the monitor's last reading called for `watch`, and when two running last did.
    just_raised: bool = True
    raised_at: float = NEVER


_ENCODER = msgspec.msgpack.Encoder()
_DECODER = msgspec.msgpack.Decoder(tuple[Record, Standing])


def read_state(state: bytes | None) -> tuple[Record, Standing]:
    return _DECODER.decode(state) if state else (Record(), Standing())


def freeze(record: Record) -> msgspec.Raw:
    """The record as it is now. Its standing is known only once the whole batch is judged."""
    return msgspec.Raw(_ENCODER.encode(record))


def write_state(record: Record | msgspec.Raw, standing: Standing) -> bytes:
    return _ENCODER.encode((record, standing))
