"""How an asset's priority moved in a period: the worst of its compartments' at each time."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from typing import Literal, NamedTuple

from faultgas.domain.diagnosis import Condition
from faultgas.domain.faults import PRIORITIES, Priority
from faultgas.domain.gas_keys import squeeze
from faultgas.domain.values import read_time
from faultgas.fleet.events import EventView
from faultgas.fleet.views import PriorityChange

#: `passing`: it was in alarm for a while, at a priority above both its first and its last.
Direction = Literal["worse", "passing", "better"]


def rank(priority: Priority | None) -> int:
    return -1 if priority is None else PRIORITIES.index(priority)


def place_of(thing: Condition | PriorityChange | EventView) -> tuple[str, str]:
    return thing["compartment"], squeeze(thing["position"] or "")


class Step(NamedTuple):
    at: datetime
    priority: Priority | None


class Movement(NamedTuple):
    first: Priority | None
    #: Oldest first.
    steps: Sequence[Step] = ()

    @property
    def last(self) -> Priority | None:
        return self.steps[-1].priority if self.steps else self.first

    @property
    def peak(self) -> Step | None:
        """The step to a priority above both the first and the last, if there is one."""
        highest = max(self.steps, key=lambda step: rank(step.priority), default=None)
        ends = max(rank(self.first), rank(self.last))
        return highest if highest and rank(highest.priority) > ends else None

    @property
    def direction(self) -> Direction | None:
        """A new unit that needs no action has not got worse."""
        if self.peak and rank(self.peak.priority) >= rank("investigate"):
            return "passing"
        if rank(self.last) > max(rank(self.first), rank("none")):
            return "worse"
        return "better" if rank(self.first) > rank(self.last) >= 0 else None


def movement(
    present: Iterable[Condition], changes: Iterable[PriorityChange], end: datetime
) -> Movement:
    """`changes` are all those since the period began, newest first. They are undone one by one."""
    priorities = {place_of(condition): condition["priority"] for condition in present}

    def worst() -> Priority | None:
        return max(priorities.values(), key=rank, default=None)

    steps = []
    for at, together in groupby(changes, key=lambda change: read_time(change["at"])):
        after = worst()
        priorities |= {place_of(change): change["before"] for change in together}
        if at < end and after != worst():
            steps.append(Step(at, after))
    return Movement(worst(), steps[::-1])
