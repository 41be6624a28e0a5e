"""Database format 3: alarms and their messages, leases, named keys and the audit."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _add_keys()
    _add_audit()
    _add_alarms()
    _add_delivery()


def _unique_while_null(name: str, table: str, columns: list[str], null: str) -> None:
    where = sa.text(f"{null} IS NULL")
    op.create_index(name, table, columns, unique=True, sqlite_where=where, postgresql_where=where)


def _add_keys() -> None:
    op.create_table(
        "named_keys",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("added_at", sa.BigInteger, nullable=False),
        sa.Column("revoked_at", sa.BigInteger),
    )
    _unique_while_null("named_keys_in_use", "named_keys", ["name"], "revoked_at")


def _add_audit() -> None:
    op.create_table(
        "audit",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("actor", sa.String, nullable=False),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("asset", sa.String),
        sa.Column("before", sa.Text, nullable=False),
        sa.Column("after", sa.Text, nullable=False),
    )
    op.create_index("audit_by_asset", "audit", ["asset", "id"])
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER audit_refuses_{change} BEFORE {change} ON audit "
                "BEGIN SELECT RAISE(ABORT, 'The audit is append-only.'); END"
            )
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION faultgas_refuse_change() RETURNS trigger "
            "LANGUAGE plpgsql AS $$ BEGIN RAISE EXCEPTION 'The audit is append-only.' "
            "USING ERRCODE = 'integrity_constraint_violation'; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_refuses_change BEFORE UPDATE OR DELETE ON audit "
            "FOR EACH ROW EXECUTE FUNCTION faultgas_refuse_change()"
        )


def _add_alarms() -> None:
    op.create_table(
        "alarms",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column("asset", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("urgency", sa.SmallInteger, nullable=False),
        sa.Column("fault", sa.String),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("acknowledged", sa.Boolean, nullable=False),
        sa.Column("silent", sa.Boolean, nullable=False),
        sa.Column("raised_at", sa.BigInteger, nullable=False),
        sa.Column("shelved_until", sa.BigInteger),
        sa.Column("held_until", sa.BigInteger),
        sa.Column("closed_at", sa.BigInteger),
    )
    op.create_index("alarms_by_asset", "alarms", ["asset", "kind", "id"])
    _unique_while_null("alarms_standing", "alarms", ["asset", "kind"], "closed_at")
    op.create_table(
        "monitor_outages",
        sa.Column("asset", sa.String, primary_key=True),
        sa.Column("monitor", sa.String, primary_key=True),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("reported_at", sa.BigInteger, nullable=False),
    )


def _add_delivery() -> None:
    op.create_table(
        "destinations",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("configured_at", sa.BigInteger, nullable=False),
        sa.Column("delivered_at", sa.BigInteger),
        sa.Column("failed_at", sa.BigInteger),
        sa.Column("error", sa.Text),
    )
    op.create_table(
        "outbox",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column("destination", sa.String, nullable=False),
        sa.Column("asset", sa.String, nullable=False),
        sa.Column("urgency", sa.SmallInteger, nullable=False),
        sa.Column("message_id", sa.String, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("queued_at", sa.BigInteger, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due_at", sa.BigInteger, nullable=False),
    )
    op.create_index("outbox_by_asset", "outbox", ["destination", "asset", "id", "urgency"])
    op.create_table(
        "leases",
        sa.Column("task", sa.String, primary_key=True),
        sa.Column("holder", sa.String, nullable=False),
        sa.Column("expires_at", sa.BigInteger, nullable=False),
    )
