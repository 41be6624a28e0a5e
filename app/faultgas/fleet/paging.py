"""Lists in pages that stay in step while rows come and go."""

import base64
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, Generic, NotRequired, TypeVar

import orjson
import sqlalchemy as sa
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Notice

Item = TypeVar("Item")
Row = sa.Row[*tuple[Any, ...]]
Query = sa.Select[*tuple[Any, ...]]
Test = sa.ColumnElement[bool]

_LONG_PAGE = 2000


class Page(TypedDict, Generic[Item]):
    items: list[Item]
    #: Where the next page starts, if there is one.
    next: str | None
    total: int
    #: `asset_matched`, if the asset was named in another case or spacing.
    warnings: NotRequired[list[Notice]]


class Paging(BaseModel):
    limit: int = Field(default=50, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=10**9, description="How many items to skip.")
    after: str | None = Field(default=None, max_length=4096, description="Set in `next`.")


def read_page(
    connection: sa.Connection,
    query: Query,
    key: Sequence[sa.ColumnElement[object]],
    wanted: Paging,
    descending: bool = False,
) -> tuple[Sequence[Row], str | None]:
    """The rows, with `key` as further columns, and where the next page starts.

    `key` is what they are sorted by. It must be unique and never null.
    """
    query = query.add_columns(*(part.label(f"key_{n}") for n, part in enumerate(key)))
    query = query.order_by(*(part.desc() if descending else part for part in key))
    if wanted.after:
        position, last = sa.tuple_(*key), _read_cursor(wanted.after, key)
        query = query.where(position < last if descending else position > last)
    elif wanted.offset:
        query = query.offset(wanted.offset)
    rows = connection.execute(query.limit(wanted.limit + 1)).all()
    if len(rows) <= wanted.limit:
        return rows, None
    cursor = orjson.dumps(rows[-2][-len(key) :])
    return rows[:-1], base64.urlsafe_b64encode(cursor).decode()


def count(connection: sa.Connection, table: sa.Table, which: Sequence[Test]) -> int:
    query = sa.select(sa.func.count()).select_from(table).where(*which)
    return connection.execute(query).scalar_one()


def _read_cursor(text: str, key: Sequence[sa.ColumnElement[object]]) -> sa.Tuple:
    with suppress(ValueError, TypeError):
        values = orjson.loads(base64.urlsafe_b64decode(text))
        return sa.tuple_(*(_like(part, value) for part, value in zip(key, values, strict=True)))
    raise InvalidInputError.at("after", "after must be as `next` gave it")


def _like(part: sa.ColumnElement[object], value: object) -> sa.ColumnElement[object]:
    if isinstance(part.type, sa.Integer):
        if type(value) is int and abs(value) < 2**63:
            return sa.literal(value, sa.BigInteger)
    elif type(value) is part.type.python_type and "\0" not in str(value):
        return sa.literal(value)
    raise ValueError


def every_row(
    reading: Callable[[], AbstractContextManager[sa.Connection]],
    query: Query,
    key: Sequence[sa.ColumnElement[object]],
    start: Test,
) -> Iterator[Row]:
    """In the order of `key`, whose columns it must select. No connection is held between pages.

    `start` bounds the first page only, since SQLite might seek by it and scan up to a later one.
    """
    query = query.order_by(*key).limit(_LONG_PAGE)
    while True:
        with reading() as connection:
            rows = connection.execute(query.where(start)).all()
        yield from rows
        if len(rows) < _LONG_PAGE:
            return
        start = sa.tuple_(*key) > tuple(rows[-1]._mapping[part] for part in key)
