"""Loads just the stored samples and checkpoints that a change needs."""

from collections.abc import Collection, Iterable, Iterator

import sqlalchemy as sa

from faultgas.db.bulk import in_batches
from faultgas.db.schema import EARLIEST, checkpoints, events, samples
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft
from faultgas.fleet.events import Place, StoredEvent, read_events
from faultgas.fleet.records import SampleRow

#: The samples of assets with no more than this are loaded whole, and many assets' at once.
SMALL_ASSET = 256
#: A replay often ends soon, so pages start small.
FIRST_PAGE, LARGEST_PAGE = 160, 2560

_AT = samples.c.sampled_at


def _of_the_compartment(table: sa.Table) -> sa.ColumnElement[bool]:
    names = ("asset_id", "compartment", "position")
    return sa.and_(*(table.c[name] == sa.bindparam(name) for name in names))


# Posts that came after the draft was read are not its history: `Fleet` follows them afterwards.
_SAMPLES = sa.select(samples).where(
    _of_the_compartment(samples), samples.c.revision <= sa.bindparam("revision")
)
_PAGE = _SAMPLES.where(sa.bindparam("after") < _AT).order_by(_AT).limit(sa.bindparam("size"))
_AT_TIMES = _SAMPLES.where(_AT.in_(sa.bindparam("times", expanding=True)))
_CHECKPOINTS = sa.select(checkpoints.c.at, checkpoints.c.state).where(
    _of_the_compartment(checkpoints)
)
_CHECKPOINT_BEFORE = (
    _CHECKPOINTS.where(checkpoints.c.at < sa.bindparam("before"))
    .order_by(checkpoints.c.at.desc())
    .limit(1)
)
_CHECKPOINTS_BETWEEN = _CHECKPOINTS.where(
    checkpoints.c.at.between(sa.bindparam("first"), sa.bindparam("last"))
)


class History:
    """Every statement is short, because on SQLite a reader can hold up a commit."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._small: dict[str, dict[Place, list[SampleRow]]] = {}

    def load_events(self, drafts: Iterable[AssetDraft]) -> None:
        found = {draft.id: draft for draft in drafts if draft.events is None}
        for batch in in_batches(list(found)):
            lists: dict[str, list[StoredEvent]] = {name: [] for name in batch}
            for event in read_events(self._connection, events.c.asset_id.in_(batch)):
                lists[event.asset].append(event)
            for name, own in lists.items():
                found[name].events = own

    def load_small(self, drafts: Iterable[AssetDraft]) -> None:
        """Spare each of these assets a query of its own, if it has few samples."""
        wanted = {d.id: d for d in drafts if d.before and d.sample_count <= SMALL_ASSET}
        if wanted.keys() <= self._small.keys():
            return
        self._small = {name: {} for name in wanted}
        for batch in in_batches(list(wanted), 32):
            query = sa.select(samples).where(samples.c.asset_id.in_(batch))
            for row in self._rows(query.order_by(samples.c.asset_id, _AT), {}):
                if row.revision <= wanted[row.asset_id].revision:
                    place = row.compartment, row.position
                    self._small[row.asset_id].setdefault(place, []).append(row)

    def after(
        self, draft: AssetDraft, part: CompartmentDraft, after: int = EARLIEST
    ) -> Iterator[SampleRow]:
        """A compartment's samples later than a time, in order, read as they are asked for."""
        if (known := self._known(draft, part)) is not None:
            yield from (row for row in known if row.sampled_at > after)
            return
        size = FIRST_PAGE
        while True:
            page = self._rows(_PAGE, _named(draft, part) | {"after": after, "size": size})
            if len(page) < size:
                yield from page
                return
            after = page[-1].sampled_at - 1  # The page may have ended among samples of one time.
            yield from (row for row in page if row.sampled_at <= after)
            size = min(4 * size, LARGEST_PAGE)

    def at(
        self, draft: AssetDraft, part: CompartmentDraft, times: Collection[int]
    ) -> Iterator[SampleRow]:
        if (known := self._known(draft, part)) is not None:
            yield from (row for row in known if row.sampled_at in times)
            return
        for batch in in_batches(sorted(times)):
            yield from self._rows(_AT_TIMES, _named(draft, part) | {"times": batch})

    def checkpoint_before(
        self, draft: AssetDraft, part: CompartmentDraft, at: int
    ) -> tuple[int, bytes | None]:
        found = self._connection.execute(_CHECKPOINT_BEFORE, _named(draft, part) | {"before": at})
        row = found.first()
        return (row.at, row.state) if row else (EARLIEST, None)

    def checkpoints(
        self, draft: AssetDraft, part: CompartmentDraft, first: int, last: int
    ) -> dict[int, bytes]:
        span = {"first": first, "last": last}
        found = self._connection.execute(_CHECKPOINTS_BETWEEN, _named(draft, part) | span)
        return {row.at: row.state for row in found}

    def _known(self, draft: AssetDraft, part: CompartmentDraft) -> list[SampleRow] | None:
        if draft.before is None:
            return []
        return self._small[draft.id].get(part.place, []) if draft.id in self._small else None

    def _rows(self, query: sa.Executable, values: dict[str, object]) -> list[SampleRow]:
        return list(map(SampleRow._make, self._connection.execute(query, values).all()))


def _named(draft: AssetDraft, part: CompartmentDraft) -> dict[str, object]:
    compartment, position = part.place
    return {
        "asset_id": draft.id,
        "compartment": compartment,
        "position": position,
        "revision": draft.revision,
    }
