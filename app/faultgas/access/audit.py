"""The record of who changed what, and of the values before. It is only ever added to."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

import orjson
from sqlalchemy import Connection

from faultgas.db.access_tables import audit
from faultgas.db.schema import to_ticks


class Entry(NamedTuple):
    actor: str
    #: Such as `asset.deleted`.
    action: str
    asset: str | None = None
    #: Anything that can be written as JSON.
    before: object = None
    after: object = None


def record(connection: Connection, entries: Iterable[Entry]) -> None:
    """Call it in the transaction that makes the change, so that neither is kept alone."""
    at = to_ticks(datetime.now(UTC))
    rows = [
        entry._asdict() | {"at": at, "before": _json(entry.before), "after": _json(entry.after)}
        for entry in entries
    ]
    if rows:
        connection.execute(audit.insert(), rows)


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z).decode()
