"""Polls the monitors, each in a task of its own, and stores each new measurement."""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import starmap

from faultgas.domain.errors import FaultgasError, NotFoundError, UnavailableError
from faultgas.domain.gases import GASES
from faultgas.domain.samples import Sample
from faultgas.fleet.filters import SampleFilter
from faultgas.links.health import LinkMetrics
from faultgas.links.modbus_client import MonitorError, read_monitor
from faultgas.links.monitors import Monitor
from faultgas.links.tasks import together
from faultgas.services.container import Services

#: After this many failed polls in a row, a monitor is its asset's alarm.
FAILURES_FOR_ALARM = 3
#: Units behind one gateway share a serial line, so their polls start this far apart.
_STAGGER_SECONDS = 0.1

#: What tells one measurement from the next. Water does not: its sensor is read all the time.
_Measurement = tuple[object, ...]

log = logging.getLogger(__name__)


def _measurement(fields: Mapping[str, object]) -> _Measurement:
    return tuple(map(fields.get, ("id", *GASES)))


class Poller:
    def __init__(
        self, services: Services, metrics: LinkMetrics, monitors: Sequence[Monitor]
    ) -> None:
        self._services, self._metrics, self._monitors = services, metrics, monitors
        self._health = metrics.link("modbus_client", "The polling of monitors")
        self._count = metrics.outcomes("modbus_client", "stored", "unchanged", "failed", "unstored")

    async def run(self) -> None:
        self._health.up()
        try:
            await together(*starmap(self._poll, enumerate(self._monitors)))
        finally:
            self._health.stop()

    async def _poll(self, number: int, monitor: Monitor) -> None:
        delay = number * _STAGGER_SECONDS % monitor.interval_seconds
        health = self._metrics.monitor(monitor.asset, monitor.name)
        last: _Measurement | None = None
        failures = 0
        this = asyncio.current_task()
        # pymodbus waits with `wait_for`, which in Python 3.11 can swallow a cancellation.
        while this and not this.cancelling():
            await asyncio.sleep(delay)
            began = time.monotonic()
            problem = None
            try:
                last = await self._store(monitor, await read_monitor(monitor), last)
            except MonitorError as error:
                self._count["failed"].inc()
                problem = str(error)
            except Exception as error:  # The next poll finds the same measurement, and tries again.
                self._count["unstored"].inc()
                problem = f"The reading of the monitor at {monitor.name} cannot be stored."
                if isinstance(error, FaultgasError):
                    problem += f" {error}"
                elif not failures:
                    log.exception(problem)
            failures = failures + 1 if problem else 0
            health.down(problem) if problem else health.up()
            if not 0 < failures < FAILURES_FOR_ALARM:
                with suppress(UnavailableError):
                    await self._services.alarms.report_monitor(monitor.asset, monitor.name, problem)
            delay = began + monitor.interval_seconds - time.monotonic()

    async def _store(
        self, monitor: Monitor, sample: Sample, last: _Measurement | None
    ) -> _Measurement:
        measurement = _measurement(sample.fields())
        if measurement == (last or await self._last_stored(monitor.asset, sample)):
            self._count["unchanged"].inc()
        else:
            await self._services.fleet.post(monitor.asset, sample)
            self._count["stored"].inc()
        return measurement

    async def _last_stored(self, asset: str, like: Sample) -> _Measurement | None:
        """So that neither a restart nor a takeover stores a measurement twice."""
        newest = SampleFilter(
            compartment=like.compartment,
            position=like.position,
            source="monitor",
            order="newest",
            limit=1,
        )
        with suppress(NotFoundError):
            page = await self._services.fleet.read(lambda queries: queries.samples(asset, newest))
            for fields in page["items"]:
                return _measurement(fields)
        return None
