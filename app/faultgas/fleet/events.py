"""What was done to a transformer, or found in it, and when."""

from dataclasses import dataclass
from typing import NamedTuple, NotRequired, Self, cast

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from faultgas.db.schema import events, from_ticks, to_ticks
from faultgas.diagnosis.course import EventKind
from faultgas.domain.compartments import Compartment
from faultgas.domain.faults import Fault
from faultgas.domain.gas_keys import squeeze
from faultgas.domain.samples import Notice
from faultgas.domain.values import Source, write_time
from faultgas.fleet.fields import CompartmentWord, Paragraph, PastTime, Position

#: A compartment, and its position in one spelling.
Place = tuple[Compartment, str]
#: The field of an event that bounds what a baseline accepts of each source.
ACCEPTS_UP_TO: dict[Source, str] = {"lab": "accepts_up_to", "monitor": "accepts_monitor_up_to"}


class Occurrence(NamedTuple):
    """An event's own content. Two with the same are one event, so a client can always retry."""

    kind: EventKind
    at: int
    compartment: Compartment = "main_tank"
    position: str | None = None
    fault: Fault | None = None
    text: str = ""
    #: Where a baseline takes effect before `at`: the newest laboratory sample, and the newest
    #: reading, that its author could see.
    accepts_up_to: int | None = None
    accepts_monitor_up_to: int | None = None

    def effects(self) -> list[tuple[int, Source | None]]:
        """When it takes effect, and on which source. None stands for both."""
        lab, monitor = self.accepts_up_to or self.at, self.accepts_monitor_up_to or self.at
        return [(lab, None)] if lab == monitor else [(lab, "lab"), (monitor, "monitor")]

    def repeats(self, other: "Occurrence") -> bool:
        unbounded = dict.fromkeys(ACCEPTS_UP_TO.values())
        return self._replace(**unbounded) == other._replace(**unbounded)  # type: ignore[arg-type]

    def written(self) -> dict[str, object]:
        """Its fields, with times as text."""
        fields = self._asdict()
        for name in ("at", *ACCEPTS_UP_TO.values()):
            if fields[name] is not None:
                fields[name] = write_time(from_ticks(fields[name]))
        return fields

    def is_about(self, place: Place) -> bool:
        here = self.position is None or squeeze(self.position) == place[1]
        return here and self.compartment == place[0]

    def bears_on(self, place: Place) -> bool:
        """Whether the findings of that compartment depend on it."""
        return self.kind not in ("note", "inspection") and self.is_about(place)

    @property
    def treats_the_main_tank(self) -> bool:
        return self.kind == "oil_treatment" and self.compartment == "main_tank"


class NewEvent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    asset: str
    kind: EventKind
    at: PastTime
    text: Paragraph = ""
    fault: Fault | None = Field(default=None, description="What an inspection or a repair found.")
    compartment: CompartmentWord = "main_tank"
    position: Position = Field(default=None, description="Without it, every position.")

    @model_validator(mode="after")
    def _only_what_was_seen(self) -> Self:
        if self.fault and self.kind not in ("inspection", "repair"):
            raise ValueError("only an inspection or a repair has a fault")
        return self

    def occurrence(self) -> Occurrence:
        at = to_ticks(self.at)
        return Occurrence(self.kind, at, self.compartment, self.position, self.fault, self.text)


class EventView(TypedDict):
    id: int | None
    asset: str
    kind: EventKind
    at: str
    text: str
    fault: Fault | None
    compartment: Compartment
    position: str | None
    #: For a baseline that accepts no later laboratory sample, or reading, although `at` is later.
    accepts_up_to: str | None
    accepts_monitor_up_to: str | None
    #: Who recorded it.
    actor: str | None
    #: `asset_matched`, if the asset was named in another case or spacing.
    warnings: NotRequired[list[Notice]]


@dataclass(slots=True)
class StoredEvent:
    asset: str
    what: Occurrence
    actor: str | None
    import_id: int | None = None
    #: None until it is stored.
    id: int | None = None

    @classmethod
    def from_row(cls, row: sa.Row[*tuple[object, ...]]) -> Self:
        what = Occurrence._make(getattr(row, name) for name in Occurrence._fields)
        return cls(row.asset_id, what, row.actor, row.import_id, row.id)

    def view(self) -> EventView:
        view = {"id": self.id, "asset": self.asset, **self.what.written(), "actor": self.actor}
        return cast(EventView, view)


def read_events(connection: sa.Connection, *which: sa.ColumnElement[bool]) -> list[StoredEvent]:
    """By asset, and then oldest first."""
    query = sa.select(events).where(*which).order_by(events.c.asset_id, events.c.at, events.c.id)
    return list(map(StoredEvent.from_row, connection.execute(query)))
