"""Where work runs: small requests together on the event loop, and long ones in threads."""

import asyncio
import contextvars
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Generic, TypeVar

from faultgas.domain.errors import UnavailableError
from faultgas.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

#: A long answer, piece by piece. Whoever stops early closes it.
Pieces = AsyncGenerator[bytes, None]

#: More would gain nothing, and would keep the first of them waiting.
MOST_TOGETHER = 128
#: Turns of the event loop from an answer's being sent to its client's next request's joining.
_QUIET_TURNS = 4

_QUEUE_TOO_LONG = "Too many requests are waiting. Try again shortly."


async def let_others_join(waiting: Sized) -> None:
    """Let the loop send the last answers and read what has come, for as long as work joins."""
    quiet_turns = 0
    while quiet_turns < _QUIET_TURNS and len(waiting) < MOST_TOGETHER:
        before = len(waiting)
        await asyncio.sleep(0)
        quiet_turns = quiet_turns + 1 if len(waiting) == before else 0


class Coalescer(Generic[Item, Result]):
    """Works on the items that have already come in one call. It sets no timer for more."""

    def __init__(self, work: Callable[[list[Item]], list[Result]]) -> None:
        self._work = work
        self._gathering: tuple[list[Item], list[Result], asyncio.Event] | None = None

    async def __call__(self, items: list[Item]) -> list[Result]:
        is_first = self._gathering is None
        waiting, results, done = self._gathering = self._gathering or ([], [], asyncio.Event())
        start = len(waiting)
        waiting += items
        if is_first:
            try:
                await let_others_join(waiting)
                with suppress(Exception):
                    results += self._work(waiting)
            finally:
                self._gathering = None
                done.set()
        else:
            await done.wait()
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
