"""Statements that write many rows at once.

`executemany` runs a statement for each row, and waits for Python's interpreter lock after each.
These pass all the rows to one statement, or put them in a temporary table beforehand, so that a
transaction holds its locks only for as long as the database itself needs.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self, TypeVar

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql

Item = TypeVar("Item")
Values = Sequence[tuple[object, ...]]

#: Fewer rows than this are written as quickly as a temporary table is made.
WORTH_STAGING = 5000


def in_batches(items: Sequence[Item], size: int = 500) -> Iterator[Sequence[Item]]:
    """Few enough for one statement each."""
    return (items[start : start + size] for start in range(0, len(items), size))


def _listed(columns: Sequence[str], form: str = '"{0}"') -> str:
    return ", ".join(map(form.format, columns))


@dataclass(frozen=True, eq=False)
class Bulk:
    """SQL in which `{given}` stands for the rows, as a table of `column1`, `column2` and so on."""

    sql: str
    table: Table
    #: The columns of `table` whose types the rows' values have.
    columns: Sequence[str]

    @classmethod
    def insert(cls, table: Table, columns: Sequence[str], update: Sequence[str] = ()) -> Self:
        """With `update`, a row that is there already takes the new values of those columns."""
        sql = f"INSERT INTO {table.name} ({_listed(columns)}) SELECT * FROM {{given}} WHERE true"
        if update:
            changes = _listed(update, '"{0}" = excluded."{0}"')
            sql += f" ON CONFLICT ({_listed(_key(table))}) DO UPDATE SET {changes}"
        return cls(sql, table, columns)

    @classmethod
    def delete(cls, table: Table, equal: Sequence[str], within: str | None = None) -> Self:
        """With `within`, each row ends in a range of that column, which includes only its end."""
        return cls._on_rows(f"DELETE FROM {table.name}", table, equal, within)

    @classmethod
    def set_null(cls, table: Table, column: str) -> Self:
        """In the rows whose keys are given."""
        return cls._on_rows(f'UPDATE {table.name} SET "{column}" = NULL', table, _key(table), None)

    @classmethod
    def _on_rows(cls, verb: str, table: Table, equal: Sequence[str], within: str | None) -> Self:
        tests = [f'old."{name}" = given.column{n}' for n, name in enumerate(equal, 1)]
        if within:
            tests.append(f'old."{within}" > given.column{len(equal) + 1}')
            tests.append(f'old."{within}" <= given.column{len(equal) + 2}')
        key = _key(table)
        old = _listed(key, 'old."{0}"')
        # SQLite takes the tables of a CROSS JOIN in the order written.
        found = f"SELECT {old} FROM {{given}} CROSS JOIN {table.name} AS old"
        found += f" WHERE {' AND '.join(tests)}"
        sql = f"{verb} WHERE ({_listed(key)}) IN ({found})"
        return cls(sql, table, [*equal, *([within] * 2 if within else [])])

    def run(self, connection: Connection, values: Values) -> None:
        sqlite = connection.dialect.name == "sqlite"
        # The time that SQLite takes to prepare a statement grows faster than its rows.
        for rows in in_batches(values, 128 if sqlite else 500):
            if sqlite:
                row = f"({','.join('?' * len(self.columns))})"
                given = f"(VALUES {','.join([row] * len(rows))}) AS given"
                parameters = tuple(chain.from_iterable(rows))
            else:
                given, parameters = self._unnest, tuple(map(list, zip(*rows, strict=True)))
            connection.exec_driver_sql(self.sql.format(given=given), parameters)

    @cached_property
    def types(self) -> list[str]:
        """As PostgreSQL names them."""
        dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
        named = (self.table.c[name].type.compile(dialect) for name in self.columns)
        return [name.partition(" COLLATE")[0] for name in named]

    @cached_property
    def _unnest(self) -> str:
        names = ", ".join(f"column{n + 1}" for n in range(len(self.columns)))
        return f"unnest({_listed(self.types, '%b::{0}[]')}) AS given({names})"


def _key(table: Table) -> list[str]:
    return [column.name for column in table.primary_key]


class Writes:
    """Statements with their rows, to be run in order."""

    def __init__(self, writes: Sequence[tuple[Bulk, Values]]) -> None:
        self._writes = list(writes)
        self._staged: dict[int, str] = {}

    @contextmanager
    def staged(self, connection: Connection) -> Iterator[None]:
        """Hand the database the rows now, before the transaction that will `run` them.

        The connection must not be used after the block.
        """
        try:
            for index, (bulk, values) in enumerate(self._writes):
                if len(values) >= WORTH_STAGING:
                    name = self._staged[index] = f"staged_{index}"
                    # SQLite needs no types, and would take BYTEA for a kind of number.
                    typed = connection.dialect.name != "sqlite"
                    columns = (f"column{n} {kind * typed}" for n, kind in enumerate(bulk.types, 1))
                    connection.exec_driver_sql(f"CREATE TEMP TABLE {name} ({', '.join(columns)})")
                    fill = f"INSERT INTO {name} SELECT * FROM {{given}}"
                    Bulk(fill, bulk.table, bulk.columns).run(connection, values)
                    self._writes[index] = bulk, ()
            connection.commit()
            yield
        finally:
            if self._staged:  # SQLite would keep the memory of a table that was only dropped.
                connection.invalidate()

    def run(self, connection: Connection) -> None:
        for index, (bulk, values) in enumerate(self._writes):
            if index in self._staged:
                connection.exec_driver_sql(bulk.sql.format(given=f"{self._staged[index]} AS given"))
            else:
                bulk.run(connection, values)
