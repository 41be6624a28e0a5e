"""The tables of alarms, their outgoing messages, and the leases on background work.

Times are ticks. No `asset` is a foreign key, because an asset's alarms outlive it.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    SmallInteger,
    String,
    Table,
    Text,
)

from faultgas.db.access_tables import SERIAL
from faultgas.db.schema import metadata

alarms = Table(
    "alarms",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("asset", String, nullable=False),
    Column("kind", String, nullable=False),
    # JSON: the whole of an `AlarmRecord`. The other columns repeat it, for sorting and filtering.
    Column("record", Text, nullable=False),
    Column("urgency", SmallInteger, nullable=False),
    Column("fault", String),
    Column("active", Boolean, nullable=False),
    Column("acknowledged", Boolean, nullable=False),
    Column("silent", Boolean, nullable=False),
    Column("raised_at", BigInteger, nullable=False),
    Column("shelved_until", BigInteger),
    Column("held_until", BigInteger),
    Column("closed_at", BigInteger),
    Index("alarms_by_asset", "asset", "kind", "id"),
)
STANDING = alarms.c.closed_at.is_(None)
Index(
    "alarms_standing",
    alarms.c.asset,
    alarms.c.kind,
    unique=True,
    sqlite_where=STANDING,
    postgresql_where=STANDING,
)

#: The monitors that a link cannot read.
monitor_outages = Table(
    "monitor_outages",
    metadata,
    Column("asset", String, primary_key=True),
    Column("monitor", String, primary_key=True),
    Column("problem", Text, nullable=False),
    Column("reported_at", BigInteger, nullable=False),
)

destinations = Table(
    "destinations",
    metadata,
    # Its kind and a digest of its URL. The URL itself, which may hold a secret, is never stored.
    Column("key", String, primary_key=True),
    Column("configured_at", BigInteger, nullable=False),
    Column("delivered_at", BigInteger),
    Column("failed_at", BigInteger),
    Column("error", Text),
)

#: A row for each message and destination, until it is delivered.
outbox = Table(
    "outbox",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("destination", String, nullable=False),
    Column("asset", String, nullable=False),
    Column("urgency", SmallInteger, nullable=False),
    Column("message_id", String, nullable=False),
    Column("body", Text, nullable=False),
    Column("queued_at", BigInteger, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", BigInteger, nullable=False),
    Index("outbox_by_asset", "destination", "asset", "id", "urgency"),
)

leases = Table(
    "leases",
    metadata,
    Column("task", String, primary_key=True),
    Column("holder", String, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)
