"""Background tasks, each run by one process among all workers and replicas."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress

from faultgas.db.engine import Database
from faultgas.db.leases import Leases
from faultgas.domain.errors import UnavailableError
from faultgas.services.scheduling import Lane

Task = Callable[[], Awaitable[None]]

#: A holder that is killed is replaced within this, and one more renewal.
LEASE_SECONDS = 10.0
RENEWALS_A_LEASE = 4
_LONGEST_PAUSE = 30.0

_log = logging.getLogger(__name__)


class Background:
    def __init__(self, database: Database, lease_seconds: float = LEASE_SECONDS) -> None:
        self._database, self._leases = database, Leases(database)
        self._lease_seconds = lease_seconds
        self._tasks: dict[str, Task] = {}
        self._held: dict[str, asyncio.Task[None]] = {}
        self._stopping: set[asyncio.Task[None]] = set()
        self._makes_database = self._claimed = False
        # A thread of its own, so that a queue of requests does not cost the lease.
        self._lane = Lane(threads=1, queue=2)

    def register(self, name: str, task: Task, makes_database: bool = True) -> None:
        """Run `task` while this process holds its lease, and again whenever it ends.

        Without `makes_database`, it waits until something else has needed the database.
        """
        self._tasks[name] = task
        self._makes_database |= makes_database

    def holds(self, name: str) -> bool:
        return name in self._held

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        renewing = asyncio.create_task(_persist("leases", self._renew))
        try:
            yield
        finally:
            renewing.cancel()
            self._stop(self._held)
            await asyncio.wait([renewing, *self._stopping])
            if self._claimed:  # The next holder need not wait for the leases to lapse.
                with suppress(UnavailableError):
                    await self._lane.run(self._leases.release)
            self._lane.close()

    async def _renew(self) -> None:
        while not (self._makes_database or self._database.exists()):
            await asyncio.sleep(0.25)
        loop = asyncio.get_running_loop()
        lapse: asyncio.TimerHandle | None = None
        while True:
            asked_at = loop.time()
            with suppress(UnavailableError):
                held = await self._lane.run(self._claim)
                if lapse:
                    lapse.cancel()
                # Unless it is renewed by then, another process may have taken over.
                lapse = loop.call_at(asked_at + self._lease_seconds, self._stop, self._held)
                self._stop(self._held.keys() - held)
                for name in held - self._held.keys():
                    _log.info("This process takes on the background task %r.", name)
                    self._held[name] = asyncio.create_task(_persist(name, self._tasks[name]))
            await asyncio.sleep(self._lease_seconds / RENEWALS_A_LEASE)

    def _claim(self) -> set[str]:
        self._claimed = False
        held = self._leases.claim(list(self._tasks), self._lease_seconds)
        self._claimed = bool(held)
        return held

    def _stop(self, names: Iterable[str]) -> None:
        for name in list(names):
            task = self._held.pop(name)
            self._stopping.add(task)
            task.add_done_callback(self._stopping.discard)
            task.cancel()


async def _persist(name: str, task: Task) -> None:
    loop, pause = asyncio.get_running_loop(), 0.5
    this = asyncio.current_task()
    # A library may turn a cancellation into an error of its own.
    while this and not this.cancelling():
        started = loop.time()
        try:
            await task()
        except UnavailableError as error:
            _log.debug("The background task %r waits for the database: %s", name, error)
            pause = 0.5
        except Exception:
            _log.exception("The background task %r failed, and will start again.", name)
        if not this.cancelling():
            pause = 1 if loop.time() - started > _LONGEST_PAUSE else min(2 * pause, _LONGEST_PAUSE)
            await asyncio.sleep(pause)
