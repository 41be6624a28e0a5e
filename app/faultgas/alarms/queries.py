"""Reading alarms."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import Field

from faultgas.alarms.alarm import STATES, Alarm, Kind, State, no_such_alarm
from faultgas.alarms.records import RECORDS, as_record, outage_stands
from faultgas.db.alarm_tables import STANDING, alarms, monitor_outages
from faultgas.db.engine import Database
from faultgas.db.schema import to_ticks
from faultgas.domain.faults import Priority
from faultgas.fleet.fields import Line
from faultgas.fleet.filters import Period
from faultgas.fleet.ids import meant_among_stored
from faultgas.fleet.paging import Page, Paging, Test, count, read_page
from faultgas.fleet.standing import BY_URGENCY, URGENCY


class AlarmFilter(Paging, Period):
    """`start` and `end` go by `raised_at`."""

    asset: Line | None = None
    state: list[State] = Field(default=[], description="By default, all.")
    kind: list[Kind] = Field(default=[])
    priority: list[Priority] = Field(default=[])
    active: bool | None = None


class Outline(NamedTuple):
    """A standing alarm, as far as metrics need it."""

    asset: str
    kind: Kind
    priority: Priority | None
    state: State
    active: bool


class AlarmQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def alarm(self, alarm_id: int) -> Alarm:
        if found := self._listed(alarms.c.id == alarm_id):
            return found[0]
        raise no_such_alarm(alarm_id)

    def alarms(self, wanted: AlarmFilter) -> Page[Alarm]:
        now = datetime.now(UTC)
        which = wanted.covering(alarms.c.raised_at)
        if wanted.state:
            which.append(_state(now).in_([STATES.index(state) for state in wanted.state]))
            which += [] if "closed" in wanted.state else [STANDING]  # This has an index.
        if wanted.kind:
            which.append(alarms.c.kind.in_(set(wanted.kind)))
        if wanted.priority:
            which.append(alarms.c.urgency.in_({URGENCY[name] for name in wanted.priority}))
        if wanted.active is not None:
            which.append(alarms.c.active == wanted.active)
        with self._database.reading() as connection:
            if wanted.asset:
                which.append(alarms.c.asset == meant_among_stored(connection, wanted.asset))
            rows, after = read_page(connection, RECORDS.where(*which), _order(now), wanted)
            total = count(connection, alarms, which)
        return Page(items=[as_record(row).view(now) for row in rows], next=after, total=total)

    def standing(self, asset: str | None = None) -> list[Alarm]:
        """Those that are not closed."""
        return self._listed(STANDING, *_of(asset))

    def during(self, start: datetime, end: datetime, asset: str | None = None) -> list[Alarm]:
        """Those that stood at any time in the period."""
        lasted = STANDING | (alarms.c.closed_at >= to_ticks(start))
        return self._listed(alarms.c.raised_at < to_ticks(end), lasted, *_of(asset))

    def unacknowledged(self, assets: Collection[str] | None = None) -> dict[str, int]:
        """How many open alarms each asset has, if it has any."""
        waiting = STANDING, _state(datetime.now(UTC)) == STATES.index("open")
        query = sa.select(alarms.c.asset, sa.func.count()).where(*waiting).group_by(alarms.c.asset)
        if assets is not None and len(assets) <= 100:
            query = query.where(alarms.c.asset.in_(list(assets)))
        with self._database.reading() as connection:
            counts = dict(connection.execute(query).all())
        return counts if assets is None else {a: counts[a] for a in assets if a in counts}

    def unreachable(self) -> set[str]:
        """The assets with a monitor that its link cannot read."""
        query = sa.select(monitor_outages.c.asset).where(outage_stands(datetime.now(UTC)))
        with self._database.reading() as connection:
            return set(connection.scalars(query))

    def outlines(self) -> list[Outline]:
        """The standing alarms that are not silent."""
        state = _state(datetime.now(UTC))
        query = sa.select(alarms.c.asset, alarms.c.kind, alarms.c.urgency, state, alarms.c.active)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(STANDING, ~alarms.c.silent)).all()
        return [
            Outline(asset, kind, BY_URGENCY[urgency], STATES[state], active)
            for asset, kind, urgency, state, active in rows
        ]

    def _listed(self, *which: Test) -> list[Alarm]:
        now = datetime.now(UTC)
        with self._database.reading() as connection:
            rows = connection.execute(RECORDS.where(*which).order_by(*_order(now))).all()
        return [as_record(row).view(now) for row in rows]


def _of(asset: str | None) -> list[Test]:
    return [] if asset is None else [alarms.c.asset == asset]


def _state(now: datetime) -> sa.ColumnElement[int]:
    """`AlarmRecord.state` in SQL, as a place in STATES."""
    return sa.case(
        (~STANDING, STATES.index("closed")),
        (alarms.c.shelved_until > to_ticks(now), STATES.index("shelved")),
        (alarms.c.acknowledged, STATES.index("acknowledged")),
        else_=STATES.index("open"),
    )


def _order(now: datetime) -> list[sa.ColumnElement[Any]]:
    """By state, then worst first unless it is closed, then newest first."""
    return [_state(now), sa.case((STANDING, alarms.c.urgency), else_=0), -alarms.c.id]
