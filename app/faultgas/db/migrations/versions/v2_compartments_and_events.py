"""Database format 2: compartments followed apart, events, corrections and imports.

Conditions are left blank here, and `Fleet.catch_up` works them out before any is read.
"""

import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
import orjson
import sqlalchemy as sa
from alembic import op

from faultgas.domain.compartments import compartment_named, position_named
from faultgas.domain.fluids import fluid_named
from faultgas.domain.gas_keys import squeeze
from faultgas.domain.names import fold

revision = "2"
down_revision = "1"

_Type = sa.types.TypeEngine[Any] | type[sa.types.TypeEngine[Any]]
_NAME = sa.String().with_variant(sa.String(collation="C"), "postgresql")
#: So many samples that state no source have shown which it is, and keep it.
_SETTLED = 20


def upgrade() -> None:
    # PostgreSQL names a table's key after it, and the new tables need those names.
    for table in ("samples", "assets"):
        op.rename_table(table, f"{table}_1")
        if op.get_bind().dialect.name == "postgresql":
            op.execute(f"ALTER INDEX {table}_pkey RENAME TO {table}_1_pkey")
    tables = _create_tables()
    _copy_assets(tables["assets"], tables["events"])
    _copy_samples(tables["samples"])
    _tally_compartments(tables["compartments"])
    op.drop_table("samples_1")
    op.drop_table("assets_1")


def _create_tables() -> dict[str, sa.Table]:
    def key(name: str, kind: _Type = _NAME) -> sa.Column[Any]:
        return sa.Column(name, kind, primary_key=True, autoincrement=False)

    def columns(kind: _Type, *names: str, nullable: bool = True) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=nullable) for name in names]

    def required(kind: _Type, *names: str) -> list[sa.Column[Any]]:
        return columns(kind, *names, nullable=False)

    def place() -> list[sa.Column[Any]]:
        return [key("asset_id"), key("compartment"), key("position")]

    big = sa.BigInteger()
    tables = [
        op.create_table(
            "assets",
            key("id"),
            *required(sa.Boolean, "demo"),
            *required(big, "created_at"),
            *required(_NAME, "folded"),
            *columns(_NAME, "claim"),
            *required(big, "revision", "edition"),
            *columns(sa.String, "rules", "model_version"),
            *required(sa.SmallInteger, "urgency"),
            *required(sa.Double, "severity"),
            *columns(sa.String, "fault", "quality"),
            *columns(big, "since", "last_sampled_at", "monitor_seen_at", "overdue_at"),
            *required(big, "gist"),
            *required(sa.Boolean, "in_service"),
            *columns(big, "oil_treated_at"),
            *columns(_NAME, "location"),
            *required(sa.Text, "search", "details"),
        ),
        op.create_table(
            "compartments",
            *place(),
            *columns(sa.String, "inferred_source"),
            *required(sa.LargeBinary, "tally"),
            *columns(sa.LargeBinary, "condition", "state"),
        ),
        op.create_table(
            "samples",
            *(key("asset_id"), key("sampled_at", big)),
            *(key("compartment"), key("position"), key("source")),
            *required(big, "revision"),
            *columns(big, "import_id"),
            *required(sa.Boolean, "excluded"),
            *columns(sa.Text, "note"),
            *required(sa.Text, "reading"),
            *columns(sa.Text, "first_reported", "diagnosis"),
            sqlite_with_rowid=False,
        ),
        op.create_table(
            "events",
            sa.Column("id", sa.Integer, primary_key=True),
            *required(_NAME, "asset_id"),
            *required(sa.String, "kind"),
            *required(big, "at"),
            *required(_NAME, "compartment"),
            *columns(_NAME, "position"),
            *columns(sa.String, "fault"),
            *required(sa.Text, "text"),
            *columns(big, "accepts_up_to", "accepts_monitor_up_to"),
            *columns(sa.Text, "actor"),
            *columns(big, "import_id"),
            sqlite_autoincrement=True,
        ),
        op.create_table(
            "checkpoints", *place(), key("at", big), *required(sa.LargeBinary, "state")
        ),
        op.create_table(
            "priority_changes",
            *place(),
            key("at", big),
            *columns(sa.String, "before", "after"),
            sqlite_with_rowid=False,
        ),
        op.create_table(
            "imports",
            key("id", big),
            *required(sa.Text, "actor"),
            *columns(sa.Text, "name"),
            *required(sa.Integer, "stored", "assets"),
        ),
        op.create_table(
            "imported_assets",
            *(key("asset_id"), key("import_id", big)),
            *required(sa.Boolean, "created"),
            *required(sa.Text, "details"),
            sqlite_with_rowid=False,
        ),
    ]
    op.create_index("assets_by_folded_id", "assets", ["folded"])
    op.create_index("assets_by_claim", "assets", ["claim"], unique=True)
    op.create_index("events_by_asset", "events", ["asset_id", "at"])
    op.create_index("priority_changes_by_time", "priority_changes", ["at"])
    return {table.name: table for table in tables}


def _copy_assets(assets: sa.Table, events: sa.Table) -> None:
    connection, now = op.get_bind(), time.time_ns() // 1000
    old = sa.text("SELECT id, demo, search, details FROM assets_1 ORDER BY id")
    new_assets, new_events = [], []
    for name, demo, search, text in connection.execute(old).all():
        details = orjson.loads(text)
        event = {"asset_id": name, "compartment": "main_tank"}
        treated_at = details.pop("oil_treated_at", None)
        if treated_at is not None:
            since_1970 = datetime.fromisoformat(treated_at) - datetime(1970, 1, 1, tzinfo=UTC)
            treated_at = since_1970 // timedelta(microseconds=1)
            new_events.append(event | {"kind": "oil_treatment", "at": treated_at, "text": ""})
        if note := _close_the_fluid(details):
            new_events.append(event | {"kind": "note", "at": now, "text": note})
        if details.get("fluid") == "mineral":
            del details["fluid"]
        new_assets.append(
            {"id": name, "demo": bool(demo), "created_at": now, "folded": fold(name)}
            | {"revision": 0, "edition": now, "urgency": 4, "severity": 0.0, "gist": 0}
            | {"in_service": True, "oil_treated_at": treated_at, "search": search}
            | {"location": details.get("location", "").casefold() or None}
            | {"details": orjson.dumps(details).decode()}
        )
    op.bulk_insert(assets, new_assets)
    op.bulk_insert(events, new_events)


def _close_the_fluid(fields: dict[str, object]) -> str | None:
    """Turn a fluid in free text into one of the choices. Returns a note if it is unknown."""
    if "fluid" not in fields:
        return None
    word = str(fields["fluid"]).replace("_", " ")
    fluid = fluid_named(word)
    fields["fluid"] = fluid or "other"
    return None if fluid else f"The fluid was given as {word!r}."


def _copy_samples(samples: sa.Table) -> None:
    connection = op.get_bind()
    # A few samples that stated no source go on following their spacing.
    unsettled = f"""SELECT asset_id FROM samples_1 WHERE NOT source_given GROUP BY asset_id
        HAVING count(*) < {_SETTLED} AND count(DISTINCT source) = 1"""
    op.execute(
        f"""INSERT INTO samples (asset_id, sampled_at, compartment, position, source, revision,
            excluded, reading, diagnosis)
        SELECT asset_id, sampled_at, 'main_tank', '',
            CASE WHEN NOT source_given AND asset_id IN ({unsettled}) THEN '' ELSE source END,
            0, false, reading, diagnosis
        FROM samples_1"""
    )
    key = samples.c["asset_id", "sampled_at", "source"]
    in_words = samples.c.reading.contains('"fluid":') | samples.c.reading.contains('"compartment":')
    found = connection.execute(sa.select(*key, samples.c.reading).where(in_words)).all()
    same = (column == sa.bindparam(f"old_{column.name}") for column in key)
    changes = [_in_closed_sets(r.asset_id, r.sampled_at, r.source, r.reading) for r in found]
    if changes:
        connection.execute(samples.update().where(*same), changes)


def _in_closed_sets(asset_id: str, at: int, source: str, reading: str) -> dict[str, object]:
    fields = orjson.loads(reading)
    note = _close_the_fluid(fields)
    word = fields.pop("compartment", "main_tank").replace("_", " ")
    compartment = compartment_named(word)
    # An unknown word becomes the position, so that its samples still form a series of their own.
    position = position_named(word) if compartment else word
    if position:
        fields["position"] = position = "".join(filter(str.isprintable, position)).strip()
    if compartment != "main_tank":
        fields["compartment"] = compartment or "other"
    return {
        "old_asset_id": asset_id,
        "old_sampled_at": at,
        "old_source": source,
        "compartment": compartment or "other",
        "position": squeeze(position or ""),
        "note": note,
        "reading": orjson.dumps(fields).decode(),
    }


def _tally_compartments(compartments: sa.Table) -> None:
    connection, place = op.get_bind(), "asset_id, compartment, position"
    unstated = defaultdict(list)
    query = f"SELECT {place}, sampled_at FROM samples WHERE source = '' ORDER BY sampled_at"
    for *key, at in connection.execute(sa.text(query)).all():
        unstated[*key].append(at)
    query = f"""SELECT {place}, count(*), max(sampled_at), min(nullif(source, '')), max(source)
        FROM samples GROUP BY {place}"""
    rows = []
    for *key, count, latest, first, last in connection.execute(sa.text(query)).all():
        tally = [count, latest, 0, sorted(filter(None, {first, last})), unstated[*key]]
        row = dict(zip(place.split(", "), key, strict=True))
        rows.append(row | {"tally": msgspec.msgpack.encode(tally)})
    op.bulk_insert(compartments, rows)
