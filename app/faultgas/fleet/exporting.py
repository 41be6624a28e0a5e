"""The fleet as a CSV that imports to the same fleet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import orjson
import sqlalchemy as sa

from faultgas.db.bulk import in_batches
from faultgas.db.schema import assets, events, samples
from faultgas.fleet.columns import (
    CORRECTION_COLUMNS,
    DETAIL_COLUMNS,
    EVENT_COLUMNS,
    FURTHER_COLUMNS,
    HEADER,
    OUTLINE_COLUMNS,
    SAMPLE_COLUMNS,
)
from faultgas.fleet.events import Occurrence, read_events
from faultgas.fleet.filters import SOURCE, Period
from faultgas.fleet.ids import stored_id
from faultgas.fleet.paging import Row, every_row
from faultgas.fleet.store import Fleet
from faultgas.fleet.views import time_text
from faultgas.tables.plain_text import escape

Cells = list[object]

_SAMPLES = sa.select(
    *samples.primary_key,
    SOURCE.label("either_source"),
    *samples.c["reading", "diagnosis", "excluded", "note", "first_reported"],
)
_NO_SAMPLE: Cells = [None] * (len(SAMPLE_COLUMNS) + len(OUTLINE_COLUMNS))
_NOTHING_FURTHER: Cells = [None] * (len(FURTHER_COLUMNS) + len(CORRECTION_COLUMNS))
_NO_EVENT: Cells = [None] * len(EVENT_COLUMNS)


def export_rows(fleet: Fleet, asset_id: str | None, period: Period) -> Iterator[Sequence[object]]:
    """A header; then for each asset a row for each sample and event, or one if it has none.

    Each page is a query of its own, so a slow download holds neither a lock nor a connection. The
    made-up demonstration fleet is left out.
    """
    query = sa.select(*assets.c["id", "details", "oil_treated_at"]).where(~assets.c.demo)
    with fleet.reading() as connection:
        if asset_id is not None:
            query = query.where(assets.c.id == stored_id(connection, asset_id))
        found = connection.execute(query.order_by(assets.c.id)).all()
    yield HEADER
    for some in in_batches(found, 200):
        ids = [asset.id for asset in some]
        happened = defaultdict(list)
        with fleet.reading() as connection:
            which = events.c.asset_id.in_(ids), *period.covering(events.c.at)
            for event in read_events(connection, *which):
                happened[event.asset].append(event.what)
        stored = _SAMPLES.where(*period.covering(samples.c.sampled_at))
        stored = stored.where(samples.c.asset_id <= ids[-1])
        start = samples.c.asset_id >= ids[0]
        rows = every_row(fleet.reading, stored, list(samples.primary_key), start)
        row = next(rows, None)
        for name, text, treated_at in some:
            own, details, empty = escape(name), _details(text, treated_at), True
            while row and row[0] <= name:
                if row[0] == name:
                    yield _sample_cells(own, row, details)
                    empty = False
                row = next(rows, None)
            for what in happened[name]:
                if what != Occurrence("oil_treatment", treated_at):  # The details say as much.
                    cells = _as_text(what.written().values())
                    yield [own, *_NO_SAMPLE, *details, *_NOTHING_FURTHER, *cells]
                    empty = False
            if empty:
                yield [own, *_NO_SAMPLE, *details, *_NOTHING_FURTHER, *_NO_EVENT]


def _details(text: str, treated_at: int | None) -> Cells:
    details = {"in_service": True} | orjson.loads(text)
    details["oil_treated_at"] = None if treated_at is None else time_text(treated_at)
    if "limits" in details:
        details["limits"] = orjson.dumps(details["limits"]).decode()
    return _as_text(map(details.get, DETAIL_COLUMNS.values()))


def _sample_cells(asset: str, row: Row, details: Cells) -> Cells:
    _, at, _, _, _, source, reading, outline, excluded, note, first = row
    fields = orjson.loads(reading)
    if str in map(type, fields.values()):
        fields = dict(zip(fields, _as_text(fields.values()), strict=True))
    fields["sampled_at"], fields["source"] = time_text(at), source
    return [
        asset,
        *map(fields.get, SAMPLE_COLUMNS),
        *map(orjson.loads(outline or "{}").get, OUTLINE_COLUMNS.values()),
        *details,
        *map(fields.get, FURTHER_COLUMNS),
        *(excluded or None, note and escape(note), first),
        *_NO_EVENT,
    ]


def _as_text(values: Iterable[object]) -> Cells:
    return [escape(value) if type(value) is str else value for value in values]
