"""The metrics that come from the database: conditions, alarms and their delivery."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import product
from typing import get_args

import sqlalchemy as sa
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from faultgas.alarms.alarm import KINDS
from faultgas.alarms.outbox import Outbox
from faultgas.alarms.queries import AlarmQueries
from faultgas.db.schema import assets, to_ticks
from faultgas.domain.diagnosis import Quality
from faultgas.domain.errors import UnavailableError
from faultgas.fleet.filters import quality
from faultgas.fleet.standing import BY_URGENCY
from faultgas.fleet.store import Fleet

#: Well within Prometheus's ten seconds, so that a frozen database does not fail the whole scrape.
_WAIT_SECONDS = 4

Labels = tuple[str | None, ...]


class FleetMetrics(Collector):
    """Every worker and replica gives the same. Assets that notify nobody are left out."""

    def __init__(self, fleet: Fleet, outbox: Outbox) -> None:
        self._fleet, self._outbox = fleet, outbox
        self._queries = AlarmQueries(fleet.database)
        self._thread = ThreadPoolExecutor(1)
        self._reading: Future[list[Metric]] | None = None

    def collect(self) -> Iterable[Metric]:
        if self._reading is None or self._reading.done():
            self._reading = self._thread.submit(lambda: list(self._read()))
        try:
            found = self._reading.result(_WAIT_SECONDS)
        except (UnavailableError, TimeoutError):
            found = []
        return [_gauge("database_up", "The database can be read.", "", {(): bool(found)}), *found]

    def _read(self) -> Iterator[Metric]:
        now, exists = datetime.now(UTC), self._fleet.database.exists()
        counts: dict[Labels, float] = dict.fromkeys(
            product(BY_URGENCY, (*get_args(Quality), None)), 0
        )
        counts |= self._count_assets(now) if exists else {}
        yield _gauge("assets", "Assets in service.", "priority quality", counts)

        standing = self._queries.outlines() if exists else []
        states: dict[Labels, float] = dict.fromkeys(
            product(KINDS, ("open", "acknowledged", "shelved")), 0
        )
        states |= Counter((alarm.kind, alarm.state) for alarm in standing)
        yield _gauge("alarms", "Alarms that are not closed.", "kind state", states)
        yield _gauge(
            "alarm",
            "An alarm that is not closed: 1 while its cause is there, and 0 once it has ended.",
            "asset kind priority state",
            {alarm[:4]: alarm.active for alarm in standing},
        )

        pending: dict[Labels, float] = {}
        waited: dict[Labels, float] = {}
        failing: dict[Labels, float] = {}
        for health in self._outbox.health():
            name = (health["name"],)
            pending[name], failing[name] = health["pending"], health["failing"]
            waited[name] = (now - (health["oldest_pending_at"] or now)).total_seconds()
        yield _gauge("messages_pending", "Messages not yet delivered.", "destination", pending)
        yield _gauge("message_wait_seconds", "Age of the oldest of them.", "destination", waited)
        yield _gauge("destination_failing", "A message is being retried.", "destination", failing)

    def _count_assets(self, now: datetime) -> dict[Labels, float]:
        shown = quality(to_ticks(now - self._fleet.stale_after)).label("quality")
        real = sa.select(assets.c.urgency, shown).where(~assets.c.demo, assets.c.in_service)
        each = real.subquery()
        counting = sa.select(each.c.urgency, each.c.quality, sa.func.count())
        with self._fleet.reading() as connection:
            rows = connection.execute(counting.group_by(*each.c)).all()
        return {(BY_URGENCY[urgency], found): count for urgency, found, count in rows}


def _gauge(name: str, meaning: str, labels: str, values: Mapping[Labels, float]) -> Metric:
    family = GaugeMetricFamily(f"faultgas_{name}", meaning, labels=labels.split())
    for key, value in values.items():
        family.add_metric([label or "unknown" for label in key], value)
    return family
