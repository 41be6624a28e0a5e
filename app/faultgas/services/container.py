"""The services of one process, built once from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from faultgas.db.engine import Database
from faultgas.diagnosis.loading import configured_diagnoser
from faultgas.services.alarms import AlarmService
from faultgas.services.audit import AuditService
from faultgas.services.background import Background
from faultgas.services.delivery import DeliveryService
from faultgas.services.diagnosis import DiagnosisService
from faultgas.services.files import FileService
from faultgas.services.fleet import FleetService
from faultgas.services.fleet_metrics import FleetMetrics
from faultgas.services.keys import KeyService
from faultgas.services.metrics import Metrics
from faultgas.services.points import PointService
from faultgas.services.reports import ReportService
from faultgas.services.scheduling import Lanes
from faultgas.settings import Settings


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.diagnoser, manifest = configured_diagnoser(settings)
        self.metrics = Metrics(manifest.version)
        self.diagnoser.model.branches.on_run = self.metrics.count_branch
        self.database = Database(settings)
        self.lanes = Lanes(settings)

        shared = self.metrics, self.lanes
        self.keys = KeyService(settings, self.database)
        self.diagnosis = DiagnosisService(settings, self.diagnoser, manifest, *shared)
        self.files = FileService(self.diagnoser, *shared)
        self.fleet = FleetService(settings, self.database, self.diagnoser, *shared)
        self.audit = AuditService(self.database, self.lanes)
        self.background = Background(self.database)
        self.delivery = DeliveryService(settings, self.database, self.background, self.lanes)
        fleet, outbox = self.fleet.store, self.delivery.outbox
        self.alarms = AlarmService(fleet, outbox, self.background, self.lanes)
        self.metrics.add_shared(FleetMetrics(fleet, outbox))
        readers = self.fleet.queries, self.alarms.queries, self.lanes
        self.points = PointService(self.database, *readers)
        self.reports = ReportService(*readers)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """The life of a serving process. A command needs only `close`."""
        try:
            async with self.background.running():
                yield
        finally:
            self.close()

    def close(self) -> None:
        self.keys.close()
        self.lanes.close()
        self.database.close()
