"""The record of who changed what, and of the values before. It is only ever added to."""

from collections.abc import Iterable

import orjson
from msgspec import Struct
from sqlalchemy import Connection

from faultgas.db.access_tables import audit
from faultgas.db.bulk import Bulk
from faultgas.db.schema import ticks_now

_APPEND = Bulk.insert(audit, ("at", "actor", "action", "asset", "before", "after"))


class Entry(Struct, gc=False):
    actor: str
    #: Such as `asset.deleted`.
    action: str
    asset: str | None = None
    #: Anything that can be written as JSON.
    before: object = None
    after: object = None


def record(connection: Connection, entries: Iterable[Entry]) -> None:
    """Call it in the transaction that makes the change, so that neither is kept alone."""
    at = ticks_now()
    rows = [(at, e.actor, e.action, e.asset, _json(e.before), _json(e.after)) for e in entries]
    _APPEND.run(connection, rows)


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z).decode()
