"""The fleet's points, and each asset's place among the Modbus registers."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain

import sqlalchemy as sa

from faultgas.alarms.queries import AlarmQueries
from faultgas.db.engine import Database
from faultgas.db.link_tables import modbus_blocks
from faultgas.db.schema import assets
from faultgas.domain.errors import UnavailableError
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
        self._caching = threading.Lock()
        self._followed: Mapping[str, AssetPoints] = {}

    async def points(self, asset_ids: Sequence[str] = ()) -> list[AssetPoints]:
        """Those of the assets named, or else of all, in the order of their ids."""

        def read() -> list[AssetPoints]:
            if not asset_ids:
                return sorted(self._with_alarms(self._every()))
            views = {view["id"]: view for view in map(self._fleet.asset, set(asset_ids))}
            return sorted(self._with_alarms(map(AssetPoints.of, views.values())))

        return await self._lanes.reads.run(read)

    def as_csv(self, points: Iterable[AssetPoints]) -> Pieces:
        now = time.time()
        rows = ((escape(one.asset), *one.values(now)) for one in points)
        return self._lanes.reads.stream(csv_rows(chain([COLUMNS], rows)))

    async def follow(self) -> AsyncIterator[Mapping[str, AssetPoints]]:
        """Every asset's points, again and again. Without the database, the last ones turn stale."""
        read_at = -float("inf")
        while True:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    self._followed = {one.asset: one for one in await self.points()}
                read_at = time.monotonic()
            except (UnavailableError, TimeoutError):
                if time.monotonic() - read_at >= PATIENCE_SECONDS:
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

    def _every(self) -> list[AssetPoints]:
        with self._caching:
            versions, cached = self._fleet.versions(), self._cached
            self._cached = {
                asset: entry for asset, entry in cached.items() if entry[0] == versions.get(asset)
            }
            if changed := versions.keys() - self._cached.keys():
                for view in self._fleet.every_asset(changed):
                    self._cached[view["id"]] = versions[view["id"]], AssetPoints.of(view)
            return [points for _, points in self._cached.values()]

    def _with_alarms(self, points: Iterable[AssetPoints]) -> Iterable[AssetPoints]:
        counts, unreachable = self._alarms.unacknowledged(), self._alarms.unreachable()
        for one in points:
            if count := counts.get(one.asset):
                one = one._replace(unacknowledged_alarms=count)
            yield one.as_stale() if one.asset in unreachable else one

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
