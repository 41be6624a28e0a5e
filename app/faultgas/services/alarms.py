"""Alarms: raised by the fleet's changes and by the sweep, and answered by people."""

import asyncio
from collections.abc import Sequence
from time import monotonic

from faultgas.alarms.alarm import Alarm
from faultgas.alarms.outbox import Outbox
from faultgas.alarms.queries import AlarmFilter, AlarmQueries
from faultgas.alarms.requests import Seen, Shelving
from faultgas.alarms.store import Alarms
from faultgas.alarms.sweep import Sweep
from faultgas.fleet.changes import ensure_asset
from faultgas.fleet.paging import Page
from faultgas.fleet.store import Fleet
from faultgas.services.background import Background
from faultgas.services.scheduling import Lanes

SWEEP_SECONDS = 2
#: This often the sweep forgets what it has reviewed, and so reviews every alarm again.
_AFRESH_SECONDS = 3600
#: A monitor's outage is written again this often while it is the same.
_REPORT_SECONDS = 600


class AlarmService:
    def __init__(self, fleet: Fleet, outbox: Outbox, background: Background, lanes: Lanes) -> None:
        self._fleet, self._outbox, self._lanes = fleet, outbox, lanes
        self._store = Alarms(fleet, outbox)
        self.queries = AlarmQueries(fleet.database)
        self._reported: dict[tuple[str, str], tuple[str | None, float]] = {}
        fleet.watchers.append(self._store.watch)
        background.register("sweep", self._keep_sweeping, makes_database=False)

    async def alarms(self, wanted: AlarmFilter) -> Page[Alarm]:
        return await self._lanes.reads.run(lambda: self.queries.alarms(wanted))

    async def alarm(self, alarm_id: int) -> Alarm:
        return await self._lanes.reads.run(lambda: self.queries.alarm(alarm_id))

    async def acknowledge(self, seen: Sequence[Seen], note: str | None, actor: str) -> list[Alarm]:
        return await self._lanes.writes.run(lambda: self._store.acknowledge(seen, note, actor))

    async def shelve(self, alarm_id: int, shelving: Shelving, actor: str) -> Alarm:
        return await self._lanes.writes.run(lambda: self._store.shelve(alarm_id, shelving, actor))

    async def report_monitor(self, asset: str, monitor: str, problem: str | None) -> None:
        """Say that a link cannot read a monitor, or with None that it can. Repeats cost nothing."""
        last, again_at = self._reported.get((asset, monitor), (None, 0.0))
        if problem == last and monotonic() < again_at:
            return

        def report() -> None:
            stored = self._fleet.change("faultgas", lambda edit: ensure_asset(asset, edit))
            self._store.report_monitor(stored, monitor, problem)

        await self._lanes.writes.run(report)
        self._reported[asset, monitor] = problem, monotonic() + _REPORT_SECONDS

    async def _keep_sweeping(self) -> None:
        while True:
            await self._lanes.writes.run(self._outbox.forget_the_gone)
            sweep, until = Sweep(self._fleet, self._store), monotonic() + _AFRESH_SECONDS
            while monotonic() < until:
                await self._lanes.writes.run(sweep.look)
                while await self._lanes.writes.run(sweep.review_some):
                    pass
                await asyncio.sleep(SWEEP_SECONDS)
