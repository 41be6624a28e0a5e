"""The fleet's points, and each asset's place among the Modbus registers."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain

import sqlalchemy as sa

from faultgas.alarms.queries import AlarmQueries
from faultgas.db.engine import Database
from faultgas.db.link_tables import modbus_blocks
from faultgas.db.schema import assets, ticks_now, to_ticks
from faultgas.domain.errors import UnavailableError
from faultgas.fleet.filters import is_overdue, is_stale
from faultgas.fleet.queries import Queries
from faultgas.reports.points import COLUMNS, AssetPoints
from faultgas.services.scheduling import Lanes, Pieces
from faultgas.tables.plain_text import escape
from faultgas.tables.streams import csv_rows

#: How often a link looks for changes.
FOLLOW_SECONDS = 0.5
#: The last points stand for this long while the database does not answer.
PATIENCE_SECONDS = 5


class PointService:
    def __init__(
        self, database: Database, fleet: Queries, alarms: AlarmQueries, lanes: Lanes
    ) -> None:
        self._database, self._fleet, self._alarms, self._lanes = database, fleet, alarms, lanes
        # Reading every condition takes a second in a large fleet, so only changed ones are read.
        self._cached: dict[str, tuple[Hashable, AssetPoints]] = {}
        self._state: object = None
        self._whole: Mapping[str, AssetPoints] = {}
        self._caching = threading.Lock()
        self._followed: Mapping[str, AssetPoints] = {}
        self._read_at = -float("inf")

    async def points(self, asset_ids: Sequence[str] = ()) -> list[AssetPoints]:
        """Those of the assets named, or else of all, in the order of their ids."""

        def read() -> list[AssetPoints]:
            if not asset_ids:
                return list(self._every().values())
            views = {view["id"]: view for view in map(self._fleet.asset, set(asset_ids))}
            named = (AssetPoints.of(views[asset]) for asset in sorted(views))
            alarms = self._alarms.unacknowledged(views), self._alarms.unreachable()
            return list(_with_alarms(named, *alarms).values())

        return await self._lanes.reads.run(read)

    def as_csv(self, points: Iterable[AssetPoints]) -> Pieces:
        now = time.time()
        rows = ((escape(one.asset), *one.values(now)) for one in points)
        return self._lanes.reads.stream(csv_rows(chain([COLUMNS], rows)))

    async def follow(self) -> AsyncIterator[Mapping[str, AssetPoints]]:
        """Every asset's points, again and again. Without the database, the last ones turn stale."""
        while True:
            try:
                # The other link may just have read them.
                if time.monotonic() - self._read_at >= FOLLOW_SECONDS:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        self._followed = await self._lanes.reads.run(self._every)
                    self._read_at = time.monotonic()
            except (UnavailableError, TimeoutError):
                if time.monotonic() - self._read_at >= PATIENCE_SECONDS:
                    self._followed = {
                        asset: one.as_unattended() for asset, one in self._followed.items()
                    }
            yield self._followed
            await asyncio.sleep(FOLLOW_SECONDS)

    async def blocks(self) -> dict[str, int]:
        """The number of each asset's block of registers, deleted assets included.

        An asset without one gets the next, oldest asset first, and keeps it for ever.
        """
        return await self._lanes.writes.run(self._blocks)

    def _every(self) -> Mapping[str, AssetPoints]:
        with self._caching:
            state = self._digest(), self._alarms.unacknowledged(), self._alarms.unreachable()
            if state != self._state:
                self._reload()
                ordered = (self._cached[asset][1] for asset in sorted(self._cached))
                self._whole, self._state = _with_alarms(ordered, *state[1:]), state
            return self._whole

    def _digest(self) -> Hashable:
        """One row that differs whenever any asset's version does, so a quiet fleet costs little."""
        now = ticks_now()
        late = is_stale(now - to_ticks(self._fleet.fleet.stale_after)), is_overdue(now)
        query = sa.select(
            sa.func.count(),
            sa.func.sum(assets.c.revision),
            sa.func.sum(assets.c.created_at % 2**30),
            *(sa.func.count().filter(test) for test in late),
        )
        with self._database.reading() as connection:
            return tuple(connection.execute(query).one())

    def _reload(self) -> None:
        versions, cached = self._fleet.versions(), self._cached
        self._cached = {
            asset: entry for asset, entry in cached.items() if entry[0] == versions.get(asset)
        }
        if changed := versions.keys() - self._cached.keys():
            for view in self._fleet.every_asset(changed):
                self._cached[view["id"]] = versions[view["id"]], AssetPoints.of(view)

    def _blocks(self) -> dict[str, int]:
        stored = sa.select(modbus_blocks.c.asset, modbus_blocks.c.number)
        new = (
            sa.select(assets.c.id)
            .where(~sa.exists().where(modbus_blocks.c.asset == assets.c.id))
            .order_by(assets.c.created_at, assets.c.id)
        )
        while True:
            with self._database.reading() as connection:
                missing = connection.scalars(new).all()
                blocks = dict(connection.execute(stored).all())
            if not (missing := [asset for asset in missing if asset not in blocks]):
                return blocks
            first = max(blocks.values(), default=-1) + 1
            rows = [{"asset": asset, "number": n} for n, asset in enumerate(missing, first)]
            # If another replica was quicker, its numbers stand.
            with suppress(sa.exc.IntegrityError), self._database.writing() as connection:
                connection.execute(modbus_blocks.insert(), rows)


def _with_alarms(
    points: Iterable[AssetPoints], open_alarms: Mapping[str, int], unreachable: Collection[str]
) -> dict[str, AssetPoints]:
    found = {}
    for one in points:
        if count := open_alarms.get(one.asset):
            one = one._replace(unacknowledged_alarms=count)
        found[one.asset] = one.as_stale() if one.asset in unreachable else one
    return found
