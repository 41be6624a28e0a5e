"""Database format 4: each asset's place among the Modbus registers."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    name = sa.String().with_variant(sa.String(collation="C"), "postgresql")
    op.create_table(
        "modbus_blocks",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("asset", name, nullable=False, unique=True),
    )
