"""What no request brings about: a monitor falls silent, a sample falls due, a shelving ends.

The sweep compares the present with the alarms, and does not wait for a moment to pass. So it also
finds what happened while the service was down, or before there were alarms.

An asset that is late, and has changed since the last look, may be catching up on old samples. It is
left until it comes to rest: an on-delay, without which every backlog would raise passing alarms.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import sqlalchemy as sa
from msgspec import Struct

from faultgas.alarms import records
from faultgas.alarms.store import Alarms
from faultgas.db.alarm_tables import STANDING, alarms, monitor_outages
from faultgas.db.schema import assets, to_ticks
from faultgas.fleet.filters import is_overdue, is_stale
from faultgas.fleet.standing import URGENCY
from faultgas.fleet.store import Fleet

#: Assets in one transaction: few enough that a post hardly notices the wait.
_AT_ONCE = 100
#: The on-delay lasts for at most this many looks.
_MOST_LOOKS = 150


class _Seen(Struct, frozen=True, gc=False):
    #: Only a late asset's.
    revision: int | None
    model_version: str | None
    signs: Sequence[object]


class Sweep:
    def __init__(self, fleet: Fleet, store: Alarms) -> None:
        self._fleet, self._store = fleet, store
        #: How each asset that may need an alarm, or has one, stood when it was last reviewed.
        self._reviewed: dict[str, _Seen] = {}
        self._waiting: list[tuple[str, _Seen]] = []
        #: Each late asset's revision at the last look, and for how many looks it has changed.
        self._late: dict[str, tuple[int, int]] = {}

    def look(self) -> None:
        """Find the assets to review, and end the shelvings and off-delays that are due."""
        now = datetime.now(UTC)
        ticks = to_ticks(now)
        cut_off = sa.select(monitor_outages.c.asset).where(records.outage_stands(now))
        late = is_stale(ticks - to_ticks(self._fleet.stale_after)), is_overdue(ticks)
        signs = (
            assets.c.urgency <= URGENCY["investigate"],
            sa.func.coalesce(assets.c.quality, "") == "suspect",
            *late,
            assets.c.id.in_(cut_off),
            assets.c.id.in_(sa.select(alarms.c.asset).where(STANDING, alarms.c.active)),
        )
        revision = sa.case((sa.or_(*late), assets.c.revision))
        troubled = sa.select(assets.c.id, revision, assets.c.model_version, *signs[:-1])
        troubled = troubled.where(sa.or_(*signs))
        timed = (alarms.c.shelved_until <= ticks) | (alarms.c.held_until <= ticks)
        with self._fleet.reading() as connection:
            rows = connection.execute(troubled.order_by(assets.c.urgency)).all()
            due = connection.scalars(
                sa.select(alarms.c.id).where(STANDING, timed).limit(10 * _AT_ONCE)
            ).all()
        present = {row[0]: _Seen(row[1], row[2], row[3:]) for row in rows}
        self._pass_over_recomputing(present)
        for asset in self._moving(present):
            del present[asset]
        before = self._reviewed
        self._reviewed = {name: seen for name, seen in present.items() if before.get(name) == seen}
        self._waiting = [item for item in present.items() if item[0] not in self._reviewed]
        if due:
            self._store.pass_time(due)

    def review_some(self) -> bool:
        """False once none is left. The most urgent go first."""
        some, self._waiting = dict(self._waiting[:_AT_ONCE]), self._waiting[_AT_ONCE:]
        if some:
            self._store.review(some)
            self._reviewed |= some
        return bool(self._waiting)

    def _pass_over_recomputing(self, present: Mapping[str, _Seen]) -> None:
        """One change that brought another model can neither have ended a lateness nor begun one."""
        for asset, now in present.items():
            then = self._reviewed.get(asset)
            if not then or then.model_version == now.model_version or then.signs != now.signs:
                continue
            if now.revision is None:
                self._reviewed[asset] = now
            elif now.revision - 1 == then.revision:
                self._reviewed[asset], self._late[asset] = now, (now.revision, 0)

    def _moving(self, present: Mapping[str, _Seen]) -> set[str]:
        before, self._late = self._late, {}
        for asset, seen in present.items():
            if (revision := seen.revision) is not None:
                last, looks = before.get(asset, (None, 0))
                self._late[asset] = revision, 0 if revision == last else (looks + 1) % _MOST_LOOKS
        return {asset for asset, (_, looks) in self._late.items() if looks}
