"""The tables of named keys and of the audit. Times are ticks."""

from sqlalchemy import BigInteger, Column, Index, Integer, String, Table, Text

from faultgas.db.schema import metadata

#: SQLite numbers only a key that is declared INTEGER, which there has 64 bits too.
SERIAL = BigInteger().with_variant(Integer(), "sqlite")

named_keys = Table(
    "named_keys",
    metadata,
    # SHA-256, in hex.
    Column("digest", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("role", String, nullable=False),
    Column("added_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
)
_in_use = named_keys.c.revoked_at.is_(None)
Index(
    "named_keys_in_use",
    named_keys.c.name,
    unique=True,
    sqlite_where=_in_use,
    postgresql_where=_in_use,
)

# Triggers refuse to update or delete a row. `asset` is no foreign key, so as to outlive the asset.
audit = Table(
    "audit",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("actor", String, nullable=False),
    Column("action", String, nullable=False),
    Column("asset", String),
    # JSON.
    Column("before", Text, nullable=False),
    Column("after", Text, nullable=False),
    Index("audit_by_asset", "asset", "id"),
)
