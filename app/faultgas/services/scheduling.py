"""Where work runs: small requests together on the event loop, and long ones in threads."""

import asyncio
import contextvars
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Generic, TypeVar

from faultgas.domain.errors import UnavailableError
from faultgas.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

#: A long answer, piece by piece. Whoever stops early closes it.
Pieces = AsyncGenerator[bytes, None]

_QUEUE_TOO_LONG = "Too many requests are waiting. Try again shortly."


class Coalescer(Generic[Item, Result]):
    """Works on the items that are already waiting in one call. It never waits for more."""

    def __init__(self, work: Callable[[list[Item]], list[Result]]) -> None:
        self._work = work
        self._items: list[Item] = []
        self._results: list[Result] = []

    async def __call__(self, items: list[Item]) -> list[Result]:
        waiting, results = self._items, self._results
        start = len(waiting)
        waiting += items
        await asyncio.sleep(0)  # Every request that the loop has already read joins in.
        if waiting is self._items:
            self._items, self._results = [], []
            with suppress(Exception):
                results += self._work(waiting)
        # If the shared call failed, each request tries alone, so only the culprit fails.
        return results[start : start + len(items)] or self._work(items)


class Lane:
    """A few threads with a bounded queue. When the queue is full, work is refused.

    `at_once` jobs are under way together, by default one for each thread. More suits jobs that
    hold little memory and spend their time waiting for a client. Work that has waited
    `patience` seconds for its turn is refused too.
    """

    def __init__(
        self, threads: int, queue: int, at_once: int | None = None, patience: float | None = None
    ) -> None:
        self._executor = ThreadPoolExecutor(threads)
        self._turns = asyncio.Semaphore(at_once or threads)
        self._room, self._patience = queue, patience

    async def run(self, work: Callable[[], Result]) -> Result:
        async with self._turn():
            return await self._step(work)

    async def stream(self, pieces: Iterator[bytes]) -> Pieces:
        """Each piece is made in a thread, once the one before it has been taken."""
        async with self._turn():
            while (piece := await self._step(lambda: next(pieces, None))) is not None:
                yield piece

    def close(self) -> None:
        self._executor.shutdown()

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        if not self._room:
            raise UnavailableError(_QUEUE_TOO_LONG)
        self._room -= 1
        try:
            await self._wait_for_turn()
            try:
                yield
            finally:
                self._turns.release()
        finally:
            self._room += 1

    async def _wait_for_turn(self) -> None:
        try:
            async with asyncio.timeout(self._patience if self._turns.locked() else None):
                await self._turns.acquire()
        except TimeoutError:
            raise UnavailableError(_QUEUE_TOO_LONG) from None

    async def _step(self, work: Callable[[], Result]) -> Result:
        context = contextvars.copy_context()
        return await asyncio.get_running_loop().run_in_executor(self._executor, context.run, work)


class Lanes:
    """Kept apart, so that a long file holds up no query, and a lost database no diagnosis."""

    def __init__(self, settings: Settings) -> None:
        max_jobs, wait = settings.max_jobs, settings.database_wait_seconds
        #: Large batches and files.
        self.jobs = Lane(threads=2, queue=max_jobs)
        #: Imports and other long changes to the fleet.
        self.fleet_jobs = Lane(threads=1, queue=max_jobs)
        #: Exports, which go at the pace of their clients.
        self.downloads = Lane(threads=1, queue=max_jobs, at_once=max_jobs)
        self.reads = Lane(threads=4, queue=settings.max_requests // 4 + 1, patience=wait)
        self.writes = Lane(threads=4, queue=settings.max_requests // 4 + 1, patience=wait)

    def close(self) -> None:
        for lane in (self.jobs, self.fleet_jobs, self.downloads, self.reads, self.writes):
            lane.close()
