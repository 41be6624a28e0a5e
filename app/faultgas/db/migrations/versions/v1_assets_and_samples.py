"""Database format 1: assets and their samples."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    name = sa.String().with_variant(sa.String(collation="C"), "postgresql")
    op.create_table(
        "assets",
        sa.Column("id", name, primary_key=True),
        sa.Column("demo", sa.Boolean, nullable=False),
        sa.Column("urgency", sa.SmallInteger, nullable=False),
        sa.Column("fault", sa.String),
        sa.Column("model_version", sa.String),
        sa.Column("monitor_seen_at", sa.BigInteger),
        sa.Column("search", sa.Text, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("condition", sa.Text),
        sa.Column("series", sa.Text, nullable=False),
    )
    op.create_index("assets_by_urgency", "assets", ["urgency", "id"])
    op.create_table(
        "samples",
        sa.Column(
            "asset_id", name, sa.ForeignKey("assets.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("source", name, primary_key=True),
        sa.Column("sampled_at", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("source_given", sa.Boolean, nullable=False),
        sa.Column("usable", sa.Boolean, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("diagnosis", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("samples_by_time", "samples", ["asset_id", "sampled_at", "source"])
    op.create_index("samples_by_declaration", "samples", ["asset_id", "source_given", "sampled_at"])
