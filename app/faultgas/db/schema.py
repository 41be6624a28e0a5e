"""The fleet's tables. Any change here needs a migration in `migrations/versions`.

`assets`, `samples` and `events` hold what users gave. The rest is worked out from them.
"""

from datetime import UTC, datetime, timedelta
from time import time_ns

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    String,
    Table,
    Text,
)

metadata = MetaData()

#: Both databases then sort names the same way.
NAME = String().with_variant(String(collation="C"), "postgresql")

# Rows are narrow, and no index covers a column that a post changes: sorting thousands of assets
# costs less than keeping an index in order at every reading.
assets = Table(
    "assets",
    metadata,
    Column("id", NAME, primary_key=True),
    Column("demo", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    # The id without case or spacing. `claim` repeats it on an asset that a sample created, so that
    # two writers cannot create two spellings at once.
    Column("folded", NAME, nullable=False),
    Column("claim", NAME),
    # `revision` counts every change. `edition` is new after each one that is not a post.
    Column("revision", BigInteger, nullable=False),
    Column("edition", BigInteger, nullable=False),
    # What the compartments' states and conditions were worked out with.
    Column("rules", String),
    Column("model_version", String),
    # From the condition, for sorting and filtering.
    Column("urgency", SmallInteger, nullable=False),
    Column("severity", Double, nullable=False),
    Column("fault", String),
    Column("quality", String),
    Column("since", BigInteger),
    Column("last_sampled_at", BigInteger),
    Column("monitor_seen_at", BigInteger),
    Column("overdue_at", BigInteger),
    Column("gist", BigInteger, nullable=False),
    # From the details and the events.
    Column("in_service", Boolean, nullable=False),
    Column("oil_treated_at", BigInteger),
    Column("location", NAME),
    Column("search", Text, nullable=False),
    # JSON.
    Column("details", Text, nullable=False),
    Index("assets_by_folded_id", "folded"),
    Index("assets_by_claim", "claim", unique=True),
)


def _of_a_compartment() -> list[Column[str]]:
    """No foreign key: checking one for each row would keep an import's locks twice as long."""
    return [
        Column(name, NAME, primary_key=True) for name in ("asset_id", "compartment", "position")
    ]


compartments = Table(
    "compartments",
    metadata,
    *_of_a_compartment(),
    # The source of the samples that state none.
    Column("inferred_source", String),
    # MessagePack, `drafts.Tally`.
    Column("tally", LargeBinary, nullable=False),
    # JSON, and the findings engine's own format.
    Column("condition", LargeBinary),
    Column("state", LargeBinary),
)

samples = Table(
    "samples",
    metadata,
    Column("asset_id", NAME, primary_key=True),
    Column("sampled_at", BigInteger, primary_key=True, autoincrement=False),
    Column("compartment", NAME, primary_key=True),
    Column("position", NAME, primary_key=True),
    # Empty if the sample states none.
    Column("source", NAME, primary_key=True),
    # The asset's revision that stored it.
    Column("revision", BigInteger, nullable=False),
    Column("import_id", BigInteger),
    Column("excluded", Boolean, nullable=False),
    Column("note", Text),
    # JSON: the values, those that a correction replaced, and the outline of their diagnosis.
    Column("reading", Text, nullable=False),
    Column("first_reported", Text),
    Column("diagnosis", Text),
    sqlite_with_rowid=False,
)

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("asset_id", NAME, nullable=False),
    Column("kind", String, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("compartment", NAME, nullable=False),
    Column("position", NAME),
    Column("fault", String),
    Column("text", Text, nullable=False),
    Column("accepts_up_to", BigInteger),
    Column("accepts_monitor_up_to", BigInteger),
    Column("actor", Text),
    Column("import_id", BigInteger),
    Index("events_by_asset", "asset_id", "at"),
    sqlite_autoincrement=True,
)

#: A compartment's state after everything up to and including `at`.
checkpoints = Table(
    "checkpoints",
    metadata,
    *_of_a_compartment(),
    Column("at", BigInteger, primary_key=True, autoincrement=False),
    Column("state", LargeBinary, nullable=False),
)

priority_changes = Table(
    "priority_changes",
    metadata,
    *_of_a_compartment(),
    Column("at", BigInteger, primary_key=True, autoincrement=False),
    Column("before", String),
    Column("after", String),
    Index("priority_changes_by_time", "at"),
    sqlite_with_rowid=False,
)

imports = Table(
    "imports",
    metadata,
    # The time at which it began, since its rows need the id before anything is locked.
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("actor", Text, nullable=False),
    Column("name", Text),
    Column("stored", Integer, nullable=False),
    Column("assets", Integer, nullable=False),
)

imported_assets = Table(
    "imported_assets",
    metadata,
    Column("asset_id", NAME, primary_key=True),
    Column("import_id", BigInteger, primary_key=True, autoincrement=False),
    Column("created", Boolean, nullable=False),
    # JSON: the details that the import filled in.
    Column("details", Text, nullable=False),
    sqlite_with_rowid=False,
)

#: Their rows go when their asset does.
OF_AN_ASSET = (compartments, samples, events, checkpoints, priority_changes, imported_assets)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
#: Before and after any time that can be stored.
EARLIEST, LATEST = -(2**62), 2**62


def to_ticks(time: datetime | timedelta) -> int:
    """Times are stored as microseconds since 1970 in UTC, which every database keeps exactly."""
    return (time - _EPOCH if isinstance(time, datetime) else time) // _MICROSECOND


def from_ticks(ticks: int) -> datetime:
    return _EPOCH + ticks * _MICROSECOND


def ticks_now() -> int:
    return time_ns() // 1000
