"""Where work runs: small requests together on the event loop, and long ones beside it."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import UnavailableError
from faultgas.domain.samples import Sample

Result = TypeVar("Result")

#: A client that sends or takes nothing for this long loses its request.
STALL_SECONDS = 60


class Coalescer:
    """Diagnoses the samples that are already waiting in one call. It never waits for more."""

    def __init__(self, diagnose: Callable[[list[Sample]], list[Diagnosis]]) -> None:
        self._diagnose = diagnose
        self._samples: list[Sample] = []
        self._diagnoses: list[Diagnosis] = []

    async def __call__(self, samples: list[Sample]) -> list[Diagnosis]:
        waiting, diagnoses = self._samples, self._diagnoses
        start = len(waiting)
        waiting += samples
        await asyncio.sleep(0)  # Every request that the loop has already read joins in.
        if waiting is self._samples:
            self._samples, self._diagnoses = [], []
            with suppress(Exception):
                diagnoses += self._diagnose(waiting)
        # If the shared call failed, each request tries alone, so only the culprit fails.
        return diagnoses[start : start + len(samples)] or self._diagnose(samples)


class Lane:
    """A few threads with a bounded queue. When the queue is full, work is refused."""

    def __init__(self, threads: int, queue: int) -> None:
        self._executor = ThreadPoolExecutor(threads)
        self._turns = asyncio.Semaphore(threads)
        self._room = queue

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if not self._room:
            raise UnavailableError("Too many long requests are waiting. Try again shortly.")
        self._room -= 1
        try:
            async with self._turns:
                yield
        finally:
            self._room += 1

    async def step(self, work: Callable[[], Result]) -> Result:
        """Run part of a job that holds a turn."""
        context = contextvars.copy_context()
        return await asyncio.get_running_loop().run_in_executor(self._executor, context.run, work)

    async def run(self, work: Callable[[], Result]) -> Result:
        async with self.turn():
            return await self.step(work)

    def close(self) -> None:
        self._executor.shutdown()


class JobResponse(Response):
    """Streams what a job yields. An error before the first piece is answered like any other."""

    def __init__(
        self,
        lane: Lane,
        pieces: Iterator[bytes],
        media_type: str = "application/json",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._lane, self._pieces = lane, pieces
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers(headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        def advance() -> bytes | None:
            return next(self._pieces, None)

        gone = asyncio.create_task(disconnect())
        try:
            async with self._lane.turn():
                piece = await self._lane.step(advance)
                await send(
                    {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                )
                while piece is not None and not gone.done():
                    async with asyncio.timeout(STALL_SECONDS):
                        await send({"type": "http.response.body", "body": piece, "more_body": True})
                    piece = await self._lane.step(advance)
                await send({"type": "http.response.body"})
        finally:
            gone.cancel()
