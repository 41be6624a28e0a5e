"""Reading the audit."""

from datetime import datetime

import orjson
from pydantic import JsonValue
from typing_extensions import TypedDict

from faultgas.db.access_tables import audit
from faultgas.db.engine import Database
from faultgas.db.schema import from_ticks
from faultgas.fleet.fields import Line
from faultgas.fleet.filters import Period
from faultgas.fleet.ids import meant_among_stored
from faultgas.fleet.paging import Page, Paging, count, read_page
from faultgas.services.scheduling import Lanes


class AuditEntry(TypedDict):
    id: int
    at: datetime
    actor: str
    action: str
    asset: str | None
    before: JsonValue
    after: JsonValue


class AuditFilter(Paging, Period):
    asset: Line | None = None
    actor: Line | None = None
    action: Line | None = None


class AuditService:
    def __init__(self, database: Database, lanes: Lanes) -> None:
        self._database, self._lanes = database, lanes

    async def entries(self, wanted: AuditFilter) -> Page[AuditEntry]:
        """Newest first."""
        return await self._lanes.reads.run(lambda: self._read(wanted))

    def _read(self, wanted: AuditFilter) -> Page[AuditEntry]:
        which = wanted.covering(audit.c.at)
        if wanted.actor:
            which.append(audit.c.actor == wanted.actor)
        if wanted.action:
            which.append(audit.c.action == wanted.action)
        with self._database.reading() as connection:
            if wanted.asset:
                which.append(audit.c.asset == meant_among_stored(connection, wanted.asset))
            query = audit.select().where(*which)
            rows, after = read_page(connection, query, [audit.c.id], wanted, descending=True)
            total = count(connection, audit, which)
        entries = [
            AuditEntry(
                id=row.id,
                at=from_ticks(row.at),
                actor=row.actor,
                action=row.action,
                asset=row.asset,
                before=orjson.loads(row.before),
                after=orjson.loads(row.after),
            )
            for row in rows
        ]
        return Page(items=entries, next=after, total=total)
