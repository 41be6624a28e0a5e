import asyncio
import threading

import pytest

from faultgas.domain.errors import UnavailableError
from faultgas.services.scheduling import Coalescer, Lane


def test_waiting_requests_share_one_call_and_a_failure_is_only_the_culprits():
    calls = []

    def invert(numbers):
        calls.append(list(numbers))
        return [1 / number for number in numbers]

    async def ask(*requests):
        coalescer = Coalescer(invert)
        return await asyncio.gather(*map(coalescer, requests), return_exceptions=True)

    assert asyncio.run(ask([1], [2, 4], [5])) == [[1], [0.5, 0.25], [0.2]]
    assert calls == [[1, 2, 4, 5]]
    first, culprit, last = asyncio.run(ask([1], [0], [5]))
    assert (first, type(culprit), last) == ([1], ZeroDivisionError, [0.2])


def test_a_request_that_is_a_few_turns_behind_joins_the_same_call():
    calls = []

    async def ask():
        coalescer = Coalescer(lambda items: calls.append(list(items)) or items)

        async def after(turns):
            for _ in range(turns):
                await asyncio.sleep(0)
            return await coalescer([turns])

        return await asyncio.gather(*map(after, (0, 3, 6, 30)))

    assert asyncio.run(ask()) == [[0], [3], [6], [30]]
    assert calls == [[0, 3, 6], [30]]


def test_requests_are_answered_though_the_first_of_them_is_cancelled():
    async def ask():
        coalescer = Coalescer(list)
        first, second = (asyncio.create_task(coalescer([n])) for n in (1, 2))
        await asyncio.sleep(0)
        first.cancel()
        return await asyncio.wait_for(second, 30), await coalescer([3])

    assert asyncio.run(ask()) == ([2], [3])


def test_work_that_waits_too_long_for_its_turn_is_refused_and_the_lane_recovers():
    release = threading.Event()

    async def crowd():
        lane = Lane(threads=1, queue=5, patience=0.05)
        stuck = asyncio.create_task(lane.run(lambda: release.wait(30)))
        await asyncio.sleep(0)
        with pytest.raises(UnavailableError):
            await lane.run(lambda: "refused")
        release.set()
        await stuck
        return await lane.run(lambda: "done")

    assert asyncio.run(crowd()) == "done"
