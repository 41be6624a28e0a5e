"""What a list can be asked for, and the SQL for it."""

from typing import Annotated, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from faultgas.db.schema import assets, compartments, events, samples, to_ticks
from faultgas.diagnosis.course import EventKind
from faultgas.domain.diagnosis import Quality
from faultgas.domain.faults import Fault, Priority
from faultgas.domain.gas_keys import squeeze
from faultgas.domain.values import Source
from faultgas.fleet.fields import CompartmentWord, Position, Time
from faultgas.fleet.paging import Paging, Test
from faultgas.fleet.standing import URGENCY

#: A sample's source: as it states it, or as its compartment's spacing suggests.
SOURCE = sa.case(
    (samples.c.source != "", samples.c.source),
    else_=sa.func.coalesce(
        sa.select(compartments.c.inferred_source)
        .where(
            *(compartments.c[n] == samples.c[n] for n in ("asset_id", "compartment", "position"))
        )
        .correlate(samples)
        .scalar_subquery(),
        "lab",
    ),
)


def is_stale(stale_before: int) -> Test:
    return sa.func.coalesce(assets.c.monitor_seen_at, stale_before) < stale_before


def is_overdue(at: int) -> Test:
    return sa.func.coalesce(assets.c.overdue_at, at + 1) <= at


def quality(stale_before: int) -> sa.ColumnElement[str]:
    return sa.case((is_stale(stale_before), "stale"), else_=assets.c.quality)


class Period(BaseModel):
    start: Time | None = Field(default=None, description="The earliest time, included.")
    end: Time | None = Field(default=None, description="The latest time, not included.")

    def covering(self, at: sa.ColumnElement[int]) -> list[Test]:
        return [
            *([at >= to_ticks(self.start)] if self.start else []),
            *([at < to_ticks(self.end)] if self.end else []),
        ]


class AssetFilter(Paging):
    priority: list[Priority | Literal["unknown"]] = Field(default=[])
    fault: list[Fault] = Field(default=[])
    quality: list[Quality] = Field(default=[])
    q: str = Field(
        default="", pattern=r"^[^\x00]*$", description="Part of the id, name, location or serial."
    )
    stale: bool | None = None
    overdue: bool | None = None
    due_before: Time | None = Field(default=None, description="`resample_by` is before this date.")
    in_service: bool | None = None
    demo: bool | None = None
    sort: Literal["priority", "id", "location", "since", "last_sampled_at", "resample_by"] = Field(
        default="priority", description="By priority, the worst is first, and then by severity."
    )
    order: Literal["asc", "desc"] = "asc"

    def tests(self, now: int, stale_before: int) -> list[Test]:
        column, which = assets.c, list[Test]()
        if self.priority:
            wanted = {URGENCY[None if name == "unknown" else name] for name in self.priority}
            which.append(column.urgency.in_(wanted))
        if self.fault:
            which.append(column.fault.in_(set(self.fault)))
        if self.quality:
            which.append(quality(stale_before).in_(set(self.quality)))
        if self.q:
            which.append(column.search.contains(self.q.casefold(), autoescape=True))
        if self.due_before:
            which.append(is_overdue(to_ticks(self.due_before)))
        for holds, test in (
            (self.stale, is_stale(stale_before)),
            (self.overdue, is_overdue(now)),
            (self.in_service, column.in_service),
            (self.demo, column.demo),
        ):
            if holds is not None:
                which.append(test if holds else ~test)
        return which

    def key(self) -> list[sa.ColumnElement[object]]:
        """Assets that lack the value come last, in either order."""
        column = assets.c
        if self.sort == "id":
            return [column.id]
        if self.sort == "priority":
            lacking, values = column.urgency == URGENCY[None], [column.urgency, -column.severity]
        else:
            value = column["overdue_at" if self.sort == "resample_by" else self.sort]
            blank = "" if self.sort == "location" else 0
            lacking, values = value.is_(None), [sa.func.coalesce(value, blank)]
        return [sa.case((lacking, 1 if self.order == "asc" else -1), else_=0), *values, column.id]


class SampleFilter(Period, Paging):
    source: Source | None = None
    compartment: CompartmentWord | None = None
    position: Position = None
    excluded: bool | None = None
    order: Literal["oldest", "newest"] = "oldest"
    limit: Annotated[int, Field(ge=1, le=10_000)] = 1000

    def tests(self) -> list[Test]:
        column, which = samples.c, self.covering(samples.c.sampled_at)
        if self.source:
            which.append(SOURCE.in_([self.source]))
        if self.compartment:
            which.append(column.compartment == self.compartment)
        if self.position:
            which.append(column.position == squeeze(self.position))
        if self.excluded is not None:
            which.append(column.excluded == self.excluded)
        return which


class TimelineFilter(Period, Paging):
    """Newest first."""

    asset: str | None = None
    limit: Annotated[int, Field(ge=1, le=10_000)] = 1000


class EventFilter(TimelineFilter):
    kind: list[EventKind] = []

    def tests(self) -> list[Test]:
        kinds = [events.c.kind.in_(set(self.kind))] if self.kind else []
        return self.covering(events.c.at) + kinds
