"""The table of Modbus addresses."""

from sqlalchemy import Column, Integer, Table

from faultgas.db.schema import NAME, metadata

#: A row outlives its asset, so that a master never reads one transformer as another.
modbus_blocks = Table(
    "modbus_blocks",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("asset", NAME, nullable=False, unique=True),
)
