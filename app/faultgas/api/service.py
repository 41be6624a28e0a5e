"""Everything that the routes work with, built once for each process."""

from datetime import timedelta

from starlette.requests import Request

from faultgas.api.metrics import Metrics
from faultgas.api.scheduling import Coalescer, Lane
from faultgas.db.engine import Database
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.samples import Sample
from faultgas.fleet.queries import Queries
from faultgas.fleet.store import Fleet
from faultgas.settings import Settings


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.diagnoser, self.manifest = load_diagnoser(settings.model_dir)
        self.metrics = Metrics(self.manifest.version)
        self.diagnoser.model.branches.on_run = self.metrics.count_branch
        self.diagnose_soon = Coalescer(self.diagnose)
        self.database = Database(settings)
        self.fleet = Fleet(self.database, self.diagnoser)
        self.queries = Queries(self.database, timedelta(hours=settings.stale_after_hours))
        # Separate lanes: a long file holds up no query, and a lost database no diagnosis.
        self.jobs = Lane(threads=2, queue=settings.max_jobs)
        self.fleet_jobs = Lane(threads=1, queue=settings.max_jobs)
        self.reads = Lane(threads=4, queue=settings.max_requests // 4 + 1)
        self.writes = Lane(threads=4, queue=settings.max_requests // 4 + 1)

    def diagnose(self, samples: list[Sample]) -> list[Diagnosis]:
        diagnoses = self.diagnoser.diagnose(samples)
        self.metrics.count_diagnoses(diagnoses)
        return diagnoses

    def close(self) -> None:
        for lane in (self.jobs, self.fleet_jobs, self.reads, self.writes):
            lane.close()
        self.database.close()


def service_of(request: Request) -> Service:
    service: Service = request.scope["service"]
    return service
