"""An asset in memory while it is being changed. Nothing here writes to the database."""

from bisect import insort
from collections.abc import Sequence
from datetime import timedelta
from typing import Self

import msgspec
import orjson
import sqlalchemy as sa
from msgspec import Struct, field

from faultgas.db.bulk import in_batches
from faultgas.db.schema import EARLIEST, LATEST, assets, compartments, ticks_now
from faultgas.diagnosis.course import Unit
from faultgas.diagnosis.sources import SPACING_SAMPLES, infer_source
from faultgas.domain.diagnosis import Condition
from faultgas.domain.faults import Priority
from faultgas.domain.values import Source
from faultgas.fleet.details import AssetDetails, stored_details
from faultgas.fleet.events import Place, StoredEvent
from faultgas.fleet.records import Key, SampleRecord, Stated
from faultgas.fleet.standing import Change, Standing


class Tally(Struct, array_like=True, gc=False):
    """What a post needs to know of a compartment's samples, so that it loads none of them."""

    count: int = 0
    #: The time of the latest sample, or of the latest event that bears on it.
    latest: int = EARLIEST
    #: How many of those have come since the last checkpoint.
    unkept: int = 0
    #: The sources that samples state, and the latest times of those that state none.
    stated: list[Source] = []
    unstated: list[int] = []

    def note(self, at: int, stated: Stated, excluded: bool) -> None:
        self.count += 1
        if excluded:
            return
        if not stated:
            insort(self.unstated, at)
            del self.unstated[:-SPACING_SAMPLES]
        elif stated not in self.stated:
            self.stated.append(stated)

    def inferred_source(self, *also: int) -> Source:
        return infer_source((at / 1e6 for at in (*self.unstated, *also)), self.stated)


_read_tally = msgspec.msgpack.Decoder(Tally).decode


class CompartmentDraft(Struct, gc=False):
    """One compartment of a draft: what is stored, what is to change, and what follows from it."""

    place: Place
    tally: Tally = field(default_factory=Tally)
    inferred_source: Source | None = None
    #: JSON.
    condition: bytes | None = None
    state: bytes | None = None
    #: Its count and latest time when it was read.
    as_read: tuple[int, int] = (0, EARLIEST)

    #: The samples to answer, in place of any stored under the same keys. The new ones are stored.
    records: dict[Key, SampleRecord] = {}
    removed: set[Key] = set()
    #: The first and last times at which its history changes.
    since: int = LATEST
    until: int = EARLIEST
    touched: bool = False

    #: After one time and up to another, the checkpoints and changes of priority are these.
    rewritten: tuple[int, int] | None = None
    checkpoints: list[tuple[int, bytes]] = []
    changes: dict[int, tuple[Priority | None, Priority | None]] = {}
    #: `condition`, if it has just been worked out.
    fresh: Condition | None = None

    def touch(self, since: int = LATEST, until: int = EARLIEST) -> None:
        """Have its condition worked out again, and its history followed again over these times."""
        self.touched = True
        self.since, self.until = min(self.since, since), max(self.until, until)

    def ask(self, record: SampleRecord) -> None:
        """Have a sample answered."""
        self.records[record.key] = record
        self.touch(record.at, record.at)

    def add(self, record: SampleRecord) -> None:
        self.ask(record)
        self.tally.note(record.at, record.stated, record.excluded)

    def remove(self, key: Key) -> None:
        self.removed.add(key)
        self.touch(key[0], key[0])

    def saved(self) -> "CompartmentDraft":
        """As it will be read once it is stored."""
        return CompartmentDraft(
            self.place, self.tally, self.inferred_source, self.condition, self.state
        )

    def source_of(self, record: SampleRecord) -> Source:
        return record.stated or self.inferred_source or self.tally.inferred_source(record.at)


class AssetDraft(Struct, gc=False):
    id: str
    demo: bool
    claim: str | None
    revision: int
    edition: int
    rules: str | None
    model_version: str | None
    oil_treated_at: int | None
    #: JSON.
    stored_details: str
    #: None if it is not stored yet.
    before: Standing | None
    after: Standing
    parts: dict[Place, CompartmentDraft] = {}
    #: None until they are needed. Those without an id are new.
    events: list[StoredEvent] | None = None
    removed_events: list[StoredEvent] = []
    #: A post leaves the edition as it is.
    next_edition: int | None = None
    changed: bool = False
    deleted: bool = False

    @classmethod
    def new(cls, asset_id: str, claim: str | None = None, demo: bool = False) -> Self:
        draft = cls(asset_id, demo, claim, 0, ticks_now(), None, None, None, "{}", None, Standing())
        draft.events, draft.changed = [], True
        return draft

    @property
    def details(self) -> AssetDetails:
        return stored_details(self.stored_details)[0]

    @property
    def unit(self) -> Unit:
        return stored_details(self.stored_details)[1]

    @property
    def sample_count(self) -> int:
        return sum(part.tally.count for part in self.parts.values())

    @property
    def touched(self) -> bool:
        return any(part.touched for part in self.parts.values())

    def part(self, place: Place) -> CompartmentDraft:
        return self.parts.get(place) or self.parts.setdefault(place, CompartmentDraft(place))

    def start_afresh(self) -> None:
        self.changed = True
        for part in self.parts.values():
            part.touch(EARLIEST, LATEST)

    def set_details(self, details: AssetDetails) -> None:
        unit, stored = self.unit, details.stored()
        self.changed |= stored != self.stored_details
        self.stored_details = stored
        if self.unit != unit:
            self.start_afresh()

    def add_event(self, event: StoredEvent) -> StoredEvent:
        """Returns the same event, or the one with its content that was there already."""
        assert self.events is not None
        for other in self.events:
            if event.what.repeats(other.what):
                return other
        self.events.append(event)
        self._follow_event(event)
        return event

    def remove_event(self, event: StoredEvent) -> None:
        assert self.events is not None
        self.events.remove(event)
        self.removed_events.append(event)
        self._follow_event(event)

    def _follow_event(self, event: StoredEvent) -> None:
        self.changed = True
        treatments = (e.what.at for e in self.events or () if e.what.treats_the_main_tank)
        self.oil_treated_at = max(treatments, default=None)
        for part in self.parts.values():
            if event.what.bears_on(part.place):
                for at, _ in event.what.effects():
                    part.touch(at, at)

    def settle(self) -> None:
        """Take the standing from the compartments' conditions."""
        conditions = []
        for _, part in sorted(self.parts.items()):
            if not part.tally.count:
                part.condition = None
            if part.condition:
                conditions.append(part.fresh or orjson.loads(part.condition))
            part.fresh = None  # Thousands of them would fill the memory.
        self.after = Standing.of(conditions, self.details.in_service)

    def change(self, stale_after: timedelta) -> Change:
        if self.deleted:
            return Change(self.id, self.demo, self.before, None, (), stale_after)
        stored = [part.condition for _, part in sorted(self.parts.items()) if part.condition]
        return Change(self.id, self.demo, self.before, self.after, stored, stale_after)


_OWN = ("id", "demo", "claim", "revision", "edition", "rules", "model_version", "oil_treated_at")
_OF_A_COMPARTMENT = ("compartment", "position", "tally", "inferred_source", "condition", "state")
_STANDING, _COMPARTMENT = len(_OWN) + 1, len(_OWN) + 1 + len(Standing._fields)
_VALUES: sa.BindParameter[list[str]] = sa.bindparam("values", expanding=True)
# One statement, so that an asset and its compartments are of the same moment.
_DRAFTS = sa.select(
    *assets.c[*_OWN, "details", *Standing._fields], *compartments.c[_OF_A_COMPARTMENT]
).outerjoin_from(assets, compartments, compartments.c.asset_id == assets.c.id)
_READ = {name: _DRAFTS.where(assets.c[name].in_(_VALUES)) for name in ("id", "folded")}
# Locking in one order, two writers cannot deadlock.
_LOCK = {
    name: sa.select(assets.c.id)
    .where(assets.c[name].in_(_VALUES))
    .order_by(assets.c.id)
    .with_for_update(key_share=True)
    for name in _READ
}


def read_drafts(
    connection: sa.Connection, column: str, values: Sequence[str], lock: bool = False
) -> dict[str, AssetDraft]:
    """The assets with these values of `id` or `folded`."""
    drafts: dict[str, AssetDraft] = {}
    for batch in in_batches(values):
        query = _READ[column]
        if lock and connection.dialect.name != "sqlite":  # There a writer has the whole file.
            # The rows joined to one that had to be waited for would be from before the wait.
            query, batch = _READ["id"], connection.scalars(_LOCK[column], {"values": batch}).all()
        for row in connection.execute(query, {"values": batch}).all():
            draft = drafts.get(row[0])
            if draft is None:
                standing = Standing(*row[_STANDING:_COMPARTMENT])
                draft = drafts[row[0]] = AssetDraft(*row[:_STANDING], standing, standing)  # type: ignore[call-arg]
            compartment, position, packed, source, condition, state = row[_COMPARTMENT:]
            if compartment is not None:
                place = compartment, position
                tally = _read_tally(packed)
                as_read = tally.count, tally.latest
                draft.parts[place] = CompartmentDraft(
                    place, tally, source, condition, state, as_read
                )
    return drafts
