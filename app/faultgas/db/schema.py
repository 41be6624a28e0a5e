"""The tables. Any change here needs a migration in `migrations/versions`."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    MetaData,
    SmallInteger,
    String,
    Table,
    Text,
)

metadata = MetaData()

# Both databases then sort names the same way.
_NAME = String().with_variant(String(collation="C"), "postgresql")

assets = Table(
    "assets",
    metadata,
    Column("id", _NAME, primary_key=True),
    Column("demo", Boolean, nullable=False),
    # Derived from `details` and `condition`, for sorting and filtering.
    Column("urgency", SmallInteger, nullable=False),
    Column("fault", String),
    Column("model_version", String),
    Column("monitor_seen_at", BigInteger),
    Column("search", Text, nullable=False),
    # JSON. `series` holds what the next condition is worked out from; the samples can rebuild it.
    Column("details", Text, nullable=False),
    Column("condition", Text),
    Column("series", Text, nullable=False),
    Index("assets_by_urgency", "urgency", "id"),
)

samples = Table(
    "samples",
    metadata,
    Column("asset_id", _NAME, ForeignKey("assets.id", ondelete="CASCADE"), primary_key=True),
    Column("source", _NAME, primary_key=True),
    Column("sampled_at", BigInteger, primary_key=True, autoincrement=False),
    Column("source_given", Boolean, nullable=False),
    # It has signal and is within the scope of the limits, so it can be history.
    Column("usable", Boolean, nullable=False),
    # JSON: the values as reported, and the outline of the diagnosis given when they were stored.
    Column("reading", Text, nullable=False),
    Column("diagnosis", Text, nullable=False),
    Index("samples_by_time", "asset_id", "sampled_at", "source"),
    Index("samples_by_declaration", "asset_id", "source_given", "sampled_at"),
    sqlite_with_rowid=False,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
#: Before and after any time that can be stored.
EARLIEST, LATEST = -(2**62), 2**62


def to_ticks(time: datetime | timedelta) -> int:
    """Times are stored as microseconds since 1970 in UTC, which every database keeps exactly."""
    return (time - _EPOCH if isinstance(time, datetime) else time) // _MICROSECOND


def from_ticks(ticks: int) -> datetime:
    return _EPOCH + ticks * _MICROSECOND
