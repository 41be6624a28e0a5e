"""The stored fleet."""

from datetime import datetime, timedelta
from typing import Any

from faultgas.db.engine import Database
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.samples import Source, parse_sample
from faultgas.fleet.assets import AssetDetails
from faultgas.fleet.queries import AssetFilter, Page, Queries, SampleFilter
from faultgas.fleet.store import Fleet
from faultgas.fleet.transfer import ImportReport, export_rows, import_rows
from faultgas.fleet.trend import Trend, asset_trend
from faultgas.services.metrics import Metrics
from faultgas.services.scheduling import Lanes, Pieces
from faultgas.settings import Settings
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.streams import csv_rows


class FleetService:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        diagnoser: Diagnoser,
        metrics: Metrics,
        lanes: Lanes,
    ) -> None:
        self._fleet = Fleet(database, diagnoser)
        self._queries = Queries(database, timedelta(hours=settings.stale_after_hours))
        self._metrics, self._lanes = metrics, lanes

    async def assets(self, wanted: AssetFilter) -> Page:
        return await self._lanes.reads.run(lambda: self._queries.assets(wanted))

    async def asset(self, asset_id: str) -> dict[str, Any]:
        return await self._lanes.reads.run(lambda: self._queries.asset(asset_id))

    async def samples(self, asset_id: str, wanted: SampleFilter) -> Page:
        return await self._lanes.reads.run(lambda: self._queries.samples(asset_id, wanted))

    async def trend(self, asset_id: str) -> Trend:
        return await self._lanes.reads.run(lambda: asset_trend(self._queries, asset_id))

    async def put_asset(self, asset_id: str, details: AssetDetails) -> dict[str, Any]:
        await self._lanes.writes.run(lambda: self._fleet.put_asset(asset_id, details))
        return await self.asset(asset_id)

    async def delete_asset(self, asset_id: str) -> None:
        await self._lanes.writes.run(lambda: self._fleet.delete_asset(asset_id))

    async def add_sample(self, asset_id: str, fields: object) -> tuple[Diagnosis, bool]:
        sample = parse_sample(fields)
        diagnosis, stored = await self._lanes.writes.run(
            lambda: self._fleet.add_sample(asset_id, sample)
        )
        self._metrics.count_diagnoses([diagnosis] * stored)
        return diagnosis, stored

    async def delete_sample(self, asset_id: str, at: datetime, source: Source | None) -> None:
        await self._lanes.writes.run(lambda: self._fleet.delete_sample(asset_id, at, source))

    async def import_file(self, data: bytes, options: ReadOptions) -> ImportReport:
        return await self._lanes.fleet_jobs.run(
            lambda: import_rows(self._fleet, read_file(data, options), bool(options.asset))
        )

    def export(self, asset_id: str | None, wanted: SampleFilter) -> Pieces:
        rows = export_rows(self._fleet, self._queries, asset_id, wanted)
        return self._lanes.downloads.stream(csv_rows(rows))

    async def recompute(self) -> int:
        return await self._lanes.fleet_jobs.run(self._fleet.recompute)

    async def add_demonstration(self) -> None:
        await self._lanes.writes.run(self._fleet.add_demonstration)

    async def remove_demonstration(self) -> None:
        await self._lanes.writes.run(self._fleet.remove_demonstration)
