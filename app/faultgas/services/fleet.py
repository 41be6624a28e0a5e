"""The stored fleet."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from datetime import timedelta
from functools import partial

from typing_extensions import TypedDict

from faultgas.db.engine import Database
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.samples import Sample, parse_sample
from faultgas.fleet import changes, demo
from faultgas.fleet.changes import Correction, WhichSample
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.edit import Edit
from faultgas.fleet.events import EventView, NewEvent
from faultgas.fleet.exporting import export_rows
from faultgas.fleet.file_contents import check_importable
from faultgas.fleet.filters import Period
from faultgas.fleet.ids import matched
from faultgas.fleet.importing import ImportReport, import_file
from faultgas.fleet.intake import Post, Posted, add_samples, add_slowly
from faultgas.fleet.past_imports import undo_import
from faultgas.fleet.queries import Queries
from faultgas.fleet.store import MAX_IMPORTED_ASSETS, Fleet, Result
from faultgas.fleet.views import AssetView, StoredSample
from faultgas.services.fleet_posts import PostQueue
from faultgas.services.metrics import Metrics
from faultgas.services.scheduling import Lanes, Pieces
from faultgas.settings import Settings
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.streams import csv_rows

PROGRESS_SECONDS = 0.25


class ImportProgress(TypedDict):
    """In rows of the file."""

    done: int
    total: int


class FleetService:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        diagnoser: Diagnoser,
        metrics: Metrics,
        lanes: Lanes,
    ) -> None:
        stale_after = timedelta(hours=settings.stale_after_hours)
        most_assets = max(MAX_IMPORTED_ASSETS, settings.max_rows // 10)
        self.store = Fleet(database, diagnoser, stale_after, most_assets)
        self.queries = Queries(self.store)
        self._metrics, self._lanes = metrics, lanes
        self._posts = PostQueue(
            partial(add_samples, self.store),
            room=settings.max_requests // 4 + 1,
            patience=settings.database_wait_seconds,
        )

    async def read(self, query: Callable[[Queries], Result]) -> Result:
        return await self._lanes.reads.run(partial(query, self.queries))

    async def add_sample(self, asset_id: str, fields: object) -> Posted:
        return await self.post(asset_id, parse_sample(fields))

    async def post(self, asset_id: str, sample: Sample) -> Posted:
        """Store a sample with the others that are waiting. It returns once they are on disk."""
        post = Post.of(asset_id, sample)
        posted = await self._posts.store(post)
        if posted is None:
            posted = await self._lanes.writes.run(partial(add_slowly, self.store, post))
        if posted.stored:
            self._metrics.count_diagnosis(posted.diagnosis)
        return posted

    async def ensure_asset(self, asset_id: str, actor: str) -> str:
        return await self._change(actor, partial(changes.ensure_asset, asset_id))

    async def put_asset(
        self, asset_id: str, details: AssetDetails, actor: str, only_new: bool = False
    ) -> AssetView:
        await self._change(actor, partial(changes.put_asset, asset_id, details, only_new))
        return await self.read(lambda queries: queries.asset(asset_id))

    async def patch_asset(self, asset_id: str, details: AssetDetails, actor: str) -> AssetView:
        await self._change(actor, partial(changes.patch_asset, asset_id, details))
        return await self.read(lambda queries: queries.asset(asset_id))

    async def delete_asset(self, asset_id: str, actor: str) -> None:
        await self._change(actor, partial(changes.delete_asset, asset_id))

    async def correct_sample(
        self, asset_id: str, which: WhichSample, correction: Correction, actor: str
    ) -> StoredSample:
        row = await self._change(
            actor, partial(changes.correct_sample, asset_id, which, correction)
        )
        sample = await self.read(lambda queries: queries.sample(row))
        if warnings := matched(asset_id, row.asset_id):
            sample["warnings"] = warnings
        return sample

    async def delete_sample(self, asset_id: str, which: WhichSample, actor: str) -> None:
        await self._change(actor, partial(changes.delete_sample, asset_id, which))

    async def add_event(self, new: NewEvent, actor: str) -> tuple[EventView, bool]:
        """The event, and whether it was new."""
        event, added = await self._change(actor, partial(changes.add_event, new))
        view = event.view()
        if warnings := matched(new.asset, event.asset):
            view["warnings"] = warnings
        return view, added

    async def delete_event(self, event_id: int, actor: str) -> None:
        await self._change(actor, partial(changes.delete_event, event_id))

    async def import_file(
        self, data: bytes, options: ReadOptions, actor: str, name: str | None, preview: bool
    ) -> ImportReport:
        lane = self._lanes.jobs if preview else self._lanes.fleet_jobs
        store = partial(import_file, self.store, use_up=True)
        return await lane.run(lambda: store(read_file(data, options), actor, name, preview))

    async def import_with_progress(
        self, data: bytes, options: ReadOptions, actor: str, name: str | None
    ) -> AsyncGenerator[ImportProgress | ImportReport, None]:
        """The report comes last. The import goes on even if nobody listens."""
        progress, read = ImportProgress(done=0, total=0), asyncio.Event()
        loop = asyncio.get_running_loop()

        def count(rows: int) -> None:
            progress["done"] = min(progress["done"] + rows, progress["total"])

        def work() -> ImportReport:
            file = read_file(data, options)
            check_importable(file, self.store.max_imported_assets)
            progress["total"] = len(file.rows)
            loop.call_soon_threadsafe(read.set)
            return import_file(self.store, file, actor, name, progress=count, use_up=True)

        job = asyncio.create_task(self._lanes.fleet_jobs.run(work))
        job.add_done_callback(lambda _: read.set())
        await read.wait()
        while progress["total"] and not job.done():
            yield progress.copy()
            await asyncio.wait([job], timeout=PROGRESS_SECONDS)
        yield await job

    async def undo_import(self, import_id: int, actor: str) -> None:
        work = partial(undo_import, import_id)
        await self._lanes.fleet_jobs.run(lambda: self.store.change(actor, work))

    def export(self, asset_id: str | None, period: Period) -> Pieces:
        return self._lanes.downloads.stream(csv_rows(export_rows(self.store, asset_id, period)))

    async def recompute(self) -> int:
        return await self._lanes.fleet_jobs.run(self.store.recompute)

    async def add_demonstration(self, actor: str) -> None:
        await self.remove_demonstration(actor)
        await self._change(actor, demo.add_demonstration)

    async def remove_demonstration(self, actor: str) -> None:
        await self._change(actor, demo.remove_demonstration)

    async def _change(self, actor: str, work: Callable[[Edit], Result]) -> Result:
        return await self._lanes.writes.run(lambda: self.store.change(actor, work))
