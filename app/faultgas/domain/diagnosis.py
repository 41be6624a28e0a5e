"""The shape of a diagnosis. These types are what the code builds and what OpenAPI publishes."""

from http import HTTPStatus
from typing import Literal, NotRequired, TypeVar

from typing_extensions import TypedDict

from faultgas.domain.compartments import Compartment
from faultgas.domain.errors import FieldError, InvalidInputError
from faultgas.domain.faults import Family, Fault, Priority
from faultgas.domain.methods import Methods
from faultgas.domain.paper import Paper
from faultgas.domain.samples import Notice
from faultgas.domain.values import Source

#: The tests of IEEE C57.104-2019, and the status that they give.
Test = Literal["level", "change", "rate"]
Level = Literal[1, 2, 3]

#: From best to worst. Only a condition can be stale.
Quality = Literal["good", "partial", "suspect", "stale"]
#: What a fault is named from: this sample, the new gas, or the sample that opened a finding.
Basis = Literal["totals", "increase", "earlier_sample"]
#: The rule that opened a finding, or the one that keeps it at `watch`.
FindingKind = Literal[
    "new_gas",
    "arc_in_shared_oil",
    "stray_gassing",
    "paper",
    "with_hydrogen",
    "fast_growth",
    "slow_growth",
    "level",
    "check",
    "treated",
    "accepted",
    "cleared",
]
ChannelState = Literal["good", "failed", "frozen", "missing", "at_odds"]


class Branch(TypedDict):
    """One source of evidence. `weight` is the mass it committed for this sample."""

    probabilities: dict[Fault, float]
    weight: float


class Reason(TypedDict):
    """A value over a limit of IEEE C57.104-2019, in ppm or, for a rate, in ppm a year."""

    gas: str
    test: Test
    value: float
    limit: float
    table: int


class SkippedTest(TypedDict):
    test: Test
    gases: list[str]
    reason: str


class DgaStatus(TypedDict):
    """IEEE C57.104-2019 status, as the standard gives it."""

    level: Level | None
    reasons: list[Reason]
    not_tested: list[SkippedTest]
    confirm_by_resampling: bool
    column: str | None
    action: str


class Totals(TypedDict):
    """The verdict on all the gas in the oil, old and new."""

    fault: Fault | None
    family: Family | None
    probabilities: dict[Fault, float]


class Increase(TypedDict):
    """The new gas that a fault is named from, in ppm."""

    since: str
    gases: dict[str, float]
    totals: Totals


class Diagnosis(TypedDict):
    """Alarm on `priority`. `uncertainty` is the fused mass committed to no single class."""

    id: str | int | None
    priority: Priority | None
    reason: str
    advice: str
    #: Orders the samples of one priority; higher is worse.
    severity: float
    quality: Quality
    #: The date by which the next laboratory sample is due.
    resample_by: str | None
    fault: Fault | None
    family: Family | None
    description: str
    rests_on: Basis
    increase: Increase | None
    family_probabilities: dict[Family, float]
    probabilities: dict[Fault, float]
    uncertainty: float
    conflict: float
    candidates: list[Fault]
    branches: dict[str, Branch]
    status: DgaStatus
    methods: Methods
    paper: Paper | None
    source: Source | None
    warnings: list[Notice]
    model_version: str


class Outline(TypedDict):
    """The part of a diagnosis that is stored with its sample."""

    priority: Priority | None
    fault: Fault | None
    status: int | None
    uncertainty: float
    model_version: str
    #: Absent from outlines stored in format 1.
    quality: NotRequired[Quality]


class Finding(TypedDict):
    """One gas of one compartment needs attention: since when, and why."""

    #: A gas, or another quantity such as `furfural`.
    gas: str
    source: Source
    priority: Priority
    kind: FindingKind
    since: str
    #: As last measured, and the level that it rose from.
    value: float
    baseline: float | None
    reason: str


class Channel(TypedDict):
    """One gas of a monitor."""

    state: ChannelState
    #: Its smoothed level; null while it cannot be used.
    value: float | None
    #: The rise, in ppm, that measurement error could explain.
    error: float
    #: In ppm a day, over `1d`, `7d` and `30d`; null without readings of that age.
    rates: dict[str, float | None]


class CompartmentOutline(TypedDict):
    """The part of a compartment's condition that its asset's condition lists."""

    compartment: Compartment
    position: str | None
    priority: Priority | None
    fault: Fault | None
    family: Family | None
    reason: str
    severity: float
    quality: Quality
    since: str
    as_of: str
    resample_by: str | None
    monitor_seen_at: str | None
    stale: bool
    overdue: bool


class Condition(Diagnosis):
    """The diagnosis that stands for a compartment, or for an asset: its worst compartment."""

    compartment: Compartment
    position: str | None
    #: The values that it rests on, smoothed if they are a monitor's, and their time.
    gases: dict[str, float | str]
    as_of: str
    #: The newest sample that had a signal.
    last_sampled_at: str | None
    #: When it reached this priority.
    since: str
    #: Worst first.
    findings: list[Finding]
    #: The monitor's last usable reading; null without a monitor.
    monitor_seen_at: str | None
    #: There is a monitor, and it has sent nothing usable lately.
    stale: bool
    #: `resample_by` has passed.
    overdue: bool
    channels: dict[str, Channel]
    #: Worst first.
    compartments: list[CompartmentOutline]


class ShortCondition(CompartmentOutline):
    """What alarms need of a condition. It is read in a third of the time."""

    advice: str
    warnings: list[Notice]
    last_sampled_at: str | None
    channels: dict[str, Channel]
    compartments: list[CompartmentOutline]


AnyCondition = TypeVar("AnyCondition", Condition, ShortCondition)


class Problem(TypedDict):
    """RFC 9457 problem details."""

    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[FieldError]]


class Failure(TypedDict):
    """What stands in a batch's results in place of a sample that could not be read."""

    id: str | int | None
    error: Problem


def problem(status: int, detail: str, errors: list[FieldError] | None = None) -> Problem:
    found = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail
    )
    if errors:
        found["errors"] = errors
    return found


def failure(sample_id: str | int | None, error: InvalidInputError) -> Failure:
    return {"id": sample_id, "error": problem(422, str(error), error.errors)}
