"""Runs the parts of a link side by side."""

import asyncio
from collections.abc import Coroutine


async def together(*parts: Coroutine[object, object, None]) -> None:
    """When one ends or fails, or the caller is cancelled, the rest are cancelled and waited for.

    Before Python 3.13, a TaskGroup whose part fails can swallow its caller's cancellation, or leave
    the caller marked as cancelled. A link would then outlive its lease, or not start again.
    """
    tasks = list(map(asyncio.create_task, parts))
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
