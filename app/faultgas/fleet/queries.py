"""Reading the fleet. Conditions are stored, so no query here runs the model."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

import orjson
import sqlalchemy as sa
from pydantic import BaseModel, BeforeValidator, Field
from typing_extensions import TypedDict

from faultgas.db.engine import Database
from faultgas.db.schema import assets, from_ticks, samples, to_ticks
from faultgas.domain.faults import Fault, Priority
from faultgas.domain.samples import Source, read_time, write_time
from faultgas.fleet.assets import URGENCY, AssetDetails, check_id, not_found
from faultgas.fleet.condition import Condition
from faultgas.fleet.intake import Outline

Time = Annotated[datetime, BeforeValidator(read_time)]

_NO_DETAILS = AssetDetails().model_dump()
_SHOWN = sa.select(*assets.c["id", "demo", "urgency", "monitor_seen_at", "details", "condition"])


class AssetView(AssetDetails):
    id: str
    demo: bool
    condition: Condition | None


class StoredSample(BaseModel, extra="allow"):
    """The sample's fields as they were reported, and what was answered then."""

    sampled_at: str
    source: Source
    diagnosis: Outline


class AssetFilter(BaseModel):
    priority: list[Priority] = []
    fault: list[Fault] = []
    q: str = Field(
        default="", pattern=r"^[^\x00]*$", description="Part of the id, name or location."
    )
    stale: bool | None = None
    demo: bool | None = None
    limit: int = Field(default=50, ge=1, le=1000)
    after: str | None = Field(
        default=None, pattern=r"^[0-9]:[^\x00]*$", description="Set in `next`."
    )


class SampleFilter(BaseModel):
    start: Time | None = Field(default=None, description="The earliest time, included.")
    end: Time | None = Field(default=None, description="The latest time, not included.")
    source: Source | None = None
    order: Literal["oldest", "newest"] = "oldest"
    limit: int = Field(default=1000, ge=1, le=10_000)
    after: str | None = Field(
        default=None, pattern=r"^-?[0-9]{1,18}:(lab|monitor)$", description="Set in `next`."
    )

    def conditions(self) -> list[sa.ColumnElement[bool]]:
        at = samples.c.sampled_at
        return [
            *([at >= to_ticks(self.start)] if self.start else []),
            *([at < to_ticks(self.end)] if self.end else []),
            *([samples.c.source == self.source] if self.source else []),
        ]


class Page(TypedDict):
    items: list[dict[str, Any]]
    #: Where the next page starts, if there is one.
    next: str | None
    total: int


class Queries:
    def __init__(self, database: Database, stale_after: timedelta) -> None:
        self._database, self._stale_after = database, stale_after

    def asset(self, asset_id: str) -> dict[str, Any]:
        check_id(asset_id)
        with self._database.reading() as connection:
            row = connection.execute(_SHOWN.where(assets.c.id == asset_id)).first()
        if row is None:
            raise not_found(asset_id)
        return _view(row, self._stale_before())

    def assets(self, wanted: AssetFilter) -> Page:
        """The most urgent first, and then by id."""
        column, stale_before = assets.c, self._stale_before()
        which: list[sa.ColumnElement[bool]] = []
        if wanted.priority:
            which.append(column.urgency.in_({URGENCY[name] for name in wanted.priority}))
        if wanted.fault:
            which.append(column.fault.in_(set(wanted.fault)))
        if wanted.q:
            which.append(column.search.contains(wanted.q.casefold(), autoescape=True))
        if wanted.stale is not None:
            stale = sa.func.coalesce(column.monitor_seen_at, stale_before) < stale_before
            which.append(stale if wanted.stale else ~stale)
        if wanted.demo is not None:
            which.append(column.demo == wanted.demo)
        query = _SHOWN.where(*which).order_by(column.urgency, column.id)
        if wanted.after:
            query = query.where(
                sa.tuple_(column.urgency, column.id) > (int(wanted.after[0]), wanted.after[2:])
            )
        rows, more, total = self._page(query, assets, which, wanted.limit)
        after = f"{rows[-1].urgency}:{rows[-1].id}" if more else None
        return Page(items=[_view(row, stale_before) for row in rows], next=after, total=total)

    def samples(self, asset_id: str, wanted: SampleFilter, count: bool = True) -> Page:
        """`count=False` spares the count of a long series, and leaves `total` at 0."""
        which = [samples.c.asset_id == check_id(asset_id), *wanted.conditions()]
        key, forwards = samples.c["sampled_at", "source"], wanted.order == "oldest"
        query = sa.select(*key, samples.c.reading, samples.c.diagnosis).where(*which)
        query = query.order_by(*(part if forwards else part.desc() for part in key))
        if wanted.after:
            ticks, _, source = wanted.after.partition(":")
            position, last = sa.tuple_(*key), (int(ticks), source)
            query = query.where(position > last if forwards else position < last)
        rows, more, total = self._page(query, samples if count else None, which, wanted.limit)
        if count and not total:
            self.asset(asset_id)  # An unknown asset is a 404, not an empty list.
        items = [
            {"sampled_at": write_time(from_ticks(at)), "source": source}
            | orjson.loads(reading)
            | {"diagnosis": orjson.loads(diagnosis)}
            for at, source, reading, diagnosis in rows
        ]
        return Page(items=items, next=f"{rows[-1][0]}:{rows[-1][1]}" if more else None, total=total)

    def _page(
        self, query: Any, table: sa.Table | None, which: list[sa.ColumnElement[bool]], limit: int
    ) -> tuple[Sequence[Any], bool, int]:
        with self._database.reading() as connection:
            rows = connection.execute(query.limit(limit + 1)).all()
            total = 0
            if table is not None:
                count = sa.select(sa.func.count()).select_from(table).where(*which)
                total = connection.execute(count).scalar_one()
        return rows[:limit], len(rows) > limit, total

    def _stale_before(self) -> int:
        return to_ticks(datetime.now(UTC) - self._stale_after)


def _view(row: Any, stale_before: int) -> dict[str, Any]:
    condition = row.condition and orjson.loads(row.condition)
    if condition:
        condition["stale"] = row.monitor_seen_at is not None and row.monitor_seen_at < stale_before
    details = _NO_DETAILS | orjson.loads(row.details)
    return {"id": row.id, **details, "demo": row.demo, "condition": condition}
