"""Reading and writing alarms' rows."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection

from faultgas.alarms.alarm import AlarmRecord, read_record
from faultgas.db.alarm_tables import STANDING, alarms, monitor_outages
from faultgas.db.bulk import Bulk, in_batches
from faultgas.db.schema import to_ticks
from faultgas.fleet.paging import Row, Test
from faultgas.fleet.standing import URGENCY

RECORDS = sa.select(alarms.c.id, alarms.c.record)

#: An outage that its link has not reported again for this long is over: the link is gone.
_OUTAGE_LASTS = timedelta(days=1)
_INSERT = Bulk.insert(alarms, alarms.c.keys()[1:])
_UPDATE = Bulk.insert(alarms, alarms.c.keys(), update=alarms.c.keys()[1:])


def as_record(row: Row) -> AlarmRecord:
    record = read_record(row.record)
    record.id = row.id
    return record


def locked(connection: Connection, *which: Test) -> list[AlarmRecord]:
    query = RECORDS.where(*which).order_by(alarms.c.id).with_for_update()
    return list(map(as_record, connection.execute(query)))


def last_closed(connection: Connection, assets: Collection[str]) -> Iterator[AlarmRecord]:
    """The newest closed alarm of each kind."""
    for some in among(alarms.c.asset, assets):
        newest = sa.select(sa.func.max(alarms.c.id)).where(some, ~STANDING)
        newest = newest.group_by(alarms.c.asset, alarms.c.kind)
        yield from map(as_record, connection.execute(RECORDS.where(alarms.c.id.in_(newest))).all())


def outage_stands(now: datetime) -> Test:
    return monitor_outages.c.reported_at > to_ticks(now - _OUTAGE_LASTS)


def among(column: sa.ColumnElement[str], assets: Collection[str]) -> Iterator[Test]:
    return (column.in_(some) for some in in_batches(sorted(assets)))


def save(connection: Connection, records: Sequence[AlarmRecord]) -> None:
    """New records get their ids."""
    _UPDATE.run(connection, [(record.id, *_columns(record)) for record in records if record.id])
    if new := {(record.asset, record.kind): record for record in records if not record.id}:
        last = connection.scalar(sa.select(sa.func.max(alarms.c.id))) or 0
        _INSERT.run(connection, list(map(_columns, new.values())))
        added = sa.select(alarms.c.id, alarms.c.asset, alarms.c.kind).where(alarms.c.id > last)
        # Another transaction may have added those of other assets meanwhile.
        for number, asset, kind in connection.execute(added).all():
            if record := new.get((asset, kind)):
                record.id = number


def _columns(record: AlarmRecord) -> tuple[object, ...]:
    """In the table's order, after the id."""
    return (
        record.asset,
        record.kind,
        msgspec.json.encode(record).decode(),
        URGENCY[record.headline.priority],
        record.headline.fault,
        record.present is not None,
        record.acknowledged_at is not None,
        record.silent,
        to_ticks(record.raised_at),
        _ticks(record.shelved_until),
        _ticks(record.held_until),
        _ticks(record.closed_at),
    )


def _ticks(time: datetime | None) -> int | None:
    return None if time is None else to_ticks(time)
