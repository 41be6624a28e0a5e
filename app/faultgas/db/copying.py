"""Copies every row from one database to another of the same format, of either kind."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy import Connection

from faultgas.db.formats import VERSION_TABLE
from faultgas.domain.errors import UnavailableError

_ROWS_AT_ONCE = 2000
#: Rows that a service writes just by running. They are no user's data.
_HOUSEKEEPING = frozenset([VERSION_TABLE, "leases"])


def tables_of(connection: Connection) -> list[str]:
    """Each after those that it refers to."""
    found = sa.inspect(connection).get_sorted_table_and_fkc_names()
    return [name for name, _ in found if name and name != VERSION_TABLE]


def count_rows(connection: Connection) -> dict[str, int]:
    return {name: _count(connection, name) for name in tables_of(connection)}


def has_data(connection: Connection) -> bool:
    names = set(tables_of(connection)) - _HOUSEKEEPING
    return any(connection.scalar(sa.select(sa.exists().select_from(sa.table(n)))) for n in names)


def copy_rows(source: Connection, target: Connection, names: Sequence[str]) -> None:
    """Into tables that a migration has just made."""
    for name in names:
        table = sa.Table(name, sa.MetaData(), autoload_with=target, resolve_fks=False)
        if _count(target, name):
            target.execute(table.delete())
        rows = source.execute(sa.select(table), execution_options={"yield_per": _ROWS_AT_ONCE})
        for batch in rows.partitions():
            target.execute(table.insert(), [row._asdict() for row in batch])
        if _count(target, name) != _count(source, name):
            raise UnavailableError(f"The copy of the table {name} is not whole.")
        _continue_numbering(target, table)


def _count(connection: Connection, name: str) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(sa.table(name))).scalar_one()


def _continue_numbering(target: Connection, table: sa.Table) -> None:
    """SQLite numbers new rows after the copied ones. PostgreSQL would begin again at 1."""
    column = table.autoincrement_column
    if column is not None and target.dialect.name == "postgresql":
        sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
        target.execute(sa.select(sa.func.setval(sequence, sa.func.max(column))))
