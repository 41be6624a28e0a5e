"""Posts that are waiting share one transaction, one engine call and one wait for the disk."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from faultgas.domain.errors import UnavailableError
from faultgas.fleet.intake import Post, Posted
from faultgas.services.scheduling import MOST_TOGETHER, Lane, let_others_join

Outcome = Posted | Exception | None


class _Waiting(NamedTuple):
    post: Post
    answer: asyncio.Future[Posted | None]
    deadline: float


class PostQueue:
    """It sets no timer: the posts that come during one transaction make the next."""

    def __init__(
        self, store: Callable[[Sequence[Post]], Sequence[Outcome]], room: int, patience: float
    ) -> None:
        self._store, self._room, self._patience = store, room, patience
        self._waiting: deque[_Waiting] = deque()
        self._lane = Lane(threads=1, queue=1)
        self._writer: asyncio.Task[None] | None = None

    async def store(self, post: Post) -> Posted | None:
        if len(self._waiting) >= self._room:
            raise UnavailableError("Too many samples are waiting to be stored. Try again shortly.")
        answer: asyncio.Future[Posted | None] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(post, answer, time.monotonic() + self._patience))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return await answer

    async def _write(self) -> None:
        while self._waiting:
            await let_others_join(self._waiting)
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), MOST_TOGETHER))]
            outcomes = await self._lane.run(partial(self._together, [w.post for w in batch]))
            for waiting, outcome in zip(batch, outcomes, strict=True):
                _answer(waiting, outcome)
            # Else a post behind a stuck database would wait once for each transaction before it.
            while self._waiting and self._waiting[0].deadline < time.monotonic():
                busy = UnavailableError("The database is busy. Try again shortly.")
                _answer(self._waiting.popleft(), busy)

    def _together(self, posts: Sequence[Post]) -> Sequence[Outcome]:
        try:
            return self._store(posts)
        except UnavailableError as error:
            return [UnavailableError(str(error)) for _ in posts]
        except Exception as error:
            if len(posts) == 1:
                return [error]
        # Each tries alone, so that only the culprit fails.
        return [outcome for post in posts for outcome in self._together([post])]


def _answer(waiting: _Waiting, outcome: Outcome) -> None:
    if waiting.answer.cancelled():
        return
    if isinstance(outcome, Exception):
        waiting.answer.set_exception(outcome)
    else:
        waiting.answer.set_result(outcome)
