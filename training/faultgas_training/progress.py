"""Progress bars, on standard error so that a report can be piped."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")


@contextmanager
def bar(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances the bar."""
    with Progress(console=Console(stderr=True), refresh_per_second=1) as progress:
        yield partial(progress.advance, progress.add_task(title, total=total))


def tracked(items: Collection[Item], title: str) -> Iterable[Item]:
    with bar(title, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
