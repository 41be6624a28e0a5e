"""What the engine is given for one compartment, and what it gives back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from faultgas.domain.compartments import TapChanger
from faultgas.domain.diagnosis import Condition
from faultgas.domain.faults import Priority
from faultgas.domain.fluids import Fluid
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.standards.overrides import AssetLimits

EventKind = Literal["oil_treatment", "repair", "inspection", "baseline", "note", "monitor_removed"]
#: After these the oil's gas is no guide to what it held before.
TREATMENTS: tuple[EventKind, ...] = ("oil_treatment", "repair")

Answer = TypeVar("Answer")


@dataclass(frozen=True, slots=True)
class Unit:
    """A transformer's details. They stand where its samples state none."""

    year_built: int | None = None
    fluid: Fluid = "mineral"
    tap_changer: TapChanger | None = None
    shared_oil: bool = False
    limits: AssetLimits | None = None

    def age_of(self, sample: Sample) -> float | None:
        """In years, when the sample was taken."""
        if sample.age_years is not None or not self.year_built or sample.sampled_at is None:
            return sample.age_years
        mid_year = datetime(self.year_built, 7, 1, tzinfo=UTC)
        return max(0.0, (sample.sampled_at - mid_year).days / 365.25)


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    at: datetime
    #: The one source whose samples it is about; None for both.
    source: Source | None = None


class Course(Struct, gc=False):
    """One compartment's next samples and events, laboratory and monitor together."""

    unit: Unit
    #: From an earlier Progress; None at the start.
    state: bytes | None
    #: Sorted by `in_order`, and later than all that the state has seen. A sample has its time and
    #: its source.
    items: Sequence[Sample | Event]
    #: The indices of the samples to answer; None for all.
    answer: Collection[int] | None = None
    #: The indices of the items after which to keep the state.
    keep: Collection[int] = ()


class Change(NamedTuple):
    """The item at `item` moved the condition's priority."""

    item: int
    before: Priority | None
    after: Priority | None


class Progress(Struct, Generic[Answer], gc=False):
    state: bytes
    answers: list[Answer]
    #: None until there has been a sample.
    condition: Condition | None
    checkpoints: list[bytes]
    changes: list[Change]


def in_order(item: Sample | Event) -> tuple[float, int]:
    """The key to sort by.

    Dates often have no time. A sample dated as a treatment is taken to follow it, and a baseline
    accepts the sample of its own date.
    """
    if isinstance(item, Event):
        return item.at.timestamp(), 0 if item.kind in TREATMENTS else 3
    assert item.sampled_at is not None
    return item.sampled_at.timestamp(), 2 if item.source == "monitor" else 1
