"""Reading the fleet. Conditions are stored, so no query here runs the model."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import cast, get_args

import orjson
import sqlalchemy as sa
from sqlalchemy import Connection

from faultgas.db.bulk import in_batches
from faultgas.db.schema import (
    assets,
    compartments,
    events,
    priority_changes,
    samples,
    ticks_now,
    to_ticks,
)
from faultgas.domain.diagnosis import Quality
from faultgas.domain.errors import NotFoundError
from faultgas.fleet import filters
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.events import EventView, StoredEvent
from faultgas.fleet.filters import AssetFilter, EventFilter, SampleFilter, TimelineFilter
from faultgas.fleet.ids import matched, not_found, stored_id
from faultgas.fleet.paging import Item, Page, Row, Test, count, read_page
from faultgas.fleet.records import SampleRow
from faultgas.fleet.standing import BY_URGENCY, present_conditions
from faultgas.fleet.store import Fleet
from faultgas.fleet.views import (
    AssetView,
    PriorityChange,
    StoredSample,
    Summary,
    Version,
    sample_view,
    time_text,
)

DUE_SOON = timedelta(days=30)

_NO_DETAILS = AssetDetails().model_dump()
_SHOWN = (
    sa.select(*assets.c["id", "demo", "oil_treated_at", "details"], compartments.c.condition)
    .outerjoin_from(assets, compartments, compartments.c.asset_id == assets.c.id)
    .where(assets.c.id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(assets.c.id, compartments.c.compartment, compartments.c.position)
)
_SAMPLE_KEY = list(samples.primary_key)[1:]
_SAMPLES = sa.select(samples, filters.SOURCE.label("either_source"))


def _stored_sample(row: Row) -> StoredSample:
    """Of a row of `_SAMPLES`."""
    width = len(SampleRow._fields)
    return sample_view(SampleRow._make(row[:width]), row[width])


class Queries:
    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet

    def asset(self, asset_id: str) -> AssetView:
        with self.fleet.reading() as connection:
            for view in self._views(connection, [stored_id(connection, asset_id)]):
                if warnings := matched(asset_id, view["id"]):
                    view["warnings"] = warnings
                return view
        raise not_found(asset_id)

    def assets(self, wanted: AssetFilter) -> Page[AssetView]:
        which = wanted.tests(*self._clock())
        query = sa.select(assets.c.id).where(*which)
        with self.fleet.reading() as connection:
            rows, after = read_page(connection, query, wanted.key(), wanted, wanted.order == "desc")
            items = self._views(connection, [row.id for row in rows])
            return Page(items=items, next=after, total=count(connection, assets, which))

    def every_asset(self, ids: Collection[str] | None = None) -> Iterator[AssetView]:
        """These assets in this order, or else all of them, worst first."""
        if ids is None:
            with self.fleet.reading() as connection:
                ids = connection.scalars(
                    sa.select(assets.c.id).order_by(*AssetFilter().key())
                ).all()
        for some in in_batches(list(ids), 200):
            with self.fleet.reading() as connection:
                views = self._views(connection, some)
            yield from views

    def versions(self) -> dict[str, Version]:
        now, stale_before = self._clock()
        late = filters.is_stale(stale_before), filters.is_overdue(now)
        query = sa.select(*assets.c["id", "created_at", "revision"], *late)
        with self.fleet.reading() as connection:
            return {row[0]: Version._make(row[1:]) for row in connection.execute(query).all()}

    def summary(self) -> Summary:
        now, stale_before = self._clock()
        kinds = sa.select(
            assets.c.urgency,
            filters.quality(stale_before).label("quality"),
            filters.is_overdue(now).label("overdue"),
            filters.is_overdue(now + to_ticks(DUE_SOON)).label("due"),
            assets.c.demo,
        ).subquery()
        with self.fleet.reading() as connection:
            rows = connection.execute(sa.select(kinds, sa.func.count()).group_by(*kinds.c)).all()
        summary = Summary(
            total=0,
            priority={priority or "unknown": 0 for priority in BY_URGENCY},
            quality=dict.fromkeys(get_args(Quality), 0),
            overdue=0,
            due_soon=0,
            demo=0,
        )
        for urgency, quality, overdue, due, demo, number in rows:
            summary["total"] += number
            summary["priority"][BY_URGENCY[urgency] or "unknown"] += number
            if quality:
                summary["quality"][quality] += number
            summary["overdue"] += number * overdue
            summary["due_soon"] += number * (due and not overdue)
            summary["demo"] += number * demo
        return summary

    def samples(self, asset_id: str, wanted: SampleFilter) -> Page[StoredSample]:
        with self.fleet.reading() as connection:
            name = stored_id(connection, asset_id)
            which = [samples.c.asset_id == name, *wanted.tests()]
            newest_first = wanted.order == "newest"
            query = _SAMPLES.where(*which)
            rows, after = read_page(connection, query, _SAMPLE_KEY, wanted, newest_first)
            total = count(connection, samples, which)
        return _page(list(map(_stored_sample, rows)), after, total, asset_id, name)

    def sample(self, row: SampleRow) -> StoredSample:
        """The sample that is now stored under a row's key."""
        which = (column == getattr(row, column.name) for column in samples.primary_key)
        with self.fleet.reading() as connection:
            found = connection.execute(_SAMPLES.where(*which)).first()
        if found is None:
            raise NotFoundError("The sample has just been deleted.")
        return _stored_sample(found)

    def events(self, wanted: EventFilter) -> Page[EventView]:
        with self.fleet.reading() as connection:
            name, which = _of_the_asset(connection, events, wanted.asset)
            which += wanted.tests()
            query, key = sa.select(events).where(*which), [events.c.at, events.c.id]
            rows, after = read_page(connection, query, key, wanted, descending=True)
            total = count(connection, events, which)
        items = [StoredEvent.from_row(row).view() for row in rows]
        return _page(items, after, total, wanted.asset, name)

    def changes(self, wanted: TimelineFilter) -> Page[PriorityChange]:
        table = priority_changes
        with self.fleet.reading() as connection:
            name, which = _of_the_asset(connection, table, wanted.asset)
            which += wanted.covering(table.c.at)
            key = list(table.c["at", "asset_id", "compartment", "position"])
            rows, after = read_page(connection, sa.select(table).where(*which), key, wanted, True)
            total = count(connection, table, which)
        items = [
            PriorityChange(
                asset=row.asset_id,
                compartment=row.compartment,
                position=row.position.upper() or None,
                at=time_text(row.at),
                before=row.before,
                after=row.after,
            )
            for row in rows
        ]
        return _page(items, after, total, wanted.asset, name)

    def priority_changes(
        self, start: datetime | None, end: datetime | None, asset: str | None = None
    ) -> list[PriorityChange]:
        """All of `changes`, newest first."""
        page = self.changes(wanted := TimelineFilter(start=start, end=end, asset=asset))
        found = page["items"]
        while page["next"]:
            page = self.changes(wanted.model_copy(update={"after": page["next"]}))
            found += page["items"]
        return found

    def _clock(self) -> tuple[int, int]:
        """Now, and the time since which a monitor must have been heard."""
        now = ticks_now()
        return now, now - to_ticks(self.fleet.stale_after)

    def _views(self, connection: Connection, ids: Sequence[str]) -> list[AssetView]:
        rows = defaultdict(list)
        for row in connection.execute(_SHOWN, {"ids": ids}).all():
            rows[row.id].append(row)
        views = []
        for name in filter(rows.__contains__, ids):
            demo, treated_at, details = rows[name][0][1:4]
            view = {"id": name, **_NO_DETAILS, **orjson.loads(details), "demo": demo}
            view["oil_treated_at"] = None if treated_at is None else time_text(treated_at)
            stored = [orjson.loads(row.condition) for row in rows[name] if row.condition]
            view["condition"], view["compartments"] = present_conditions(
                stored, view["in_service"], self.fleet.stale_after
            )
            views.append(cast(AssetView, view))
        return views


def _of_the_asset(
    connection: Connection, table: sa.Table, asset_id: str | None
) -> tuple[str | None, list[Test]]:
    name = None if asset_id is None else stored_id(connection, asset_id)
    return name, [] if name is None else [table.c.asset_id == name]


def _page(
    items: list[Item], after: str | None, total: int, given: str | None, stored: str | None
) -> Page[Item]:
    page = Page(items=items, next=after, total=total)
    if given and stored and given != stored:
        page["warnings"] = matched(given, stored)
    return page
