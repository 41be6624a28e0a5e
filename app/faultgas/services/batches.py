"""Many samples at once, where a bad one spoils no other."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from faultgas.diagnosis.diagnoser import CHUNK
from faultgas.domain.diagnosis import Failure, failure
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Sample, parse_sample
from faultgas.domain.values import read_id
from faultgas.tables.streams import batched

Answer = TypeVar("Answer")


class Batch:
    """Samples that have been checked, each bad one replaced by its Failure."""

    def __init__(self, items: Iterable[object], max_history: int) -> None:
        self._parsed = [_parse(item, max_history) for item in items]
        self.samples = [item for item in self._parsed if isinstance(item, Sample)]

    def results(self, diagnoses: Iterable[Answer]) -> list[Answer | Failure]:
        """The diagnoses of `samples`, with the failures back in their places."""
        rest = iter(diagnoses)
        return [next(rest) if isinstance(item, Sample) else item for item in self._parsed]


def diagnose_each(
    items: Iterable[object], diagnose: Callable[[list[Sample]], list[Answer]], max_history: int
) -> Iterator[Answer | Failure]:
    for some in batched(items, CHUNK):
        batch = Batch(some, max_history)
        yield from batch.results(diagnose(batch.samples))


def _parse(item: object, max_history: int) -> Sample | Failure:
    try:
        return parse_sample(item, max_history)
    except InvalidInputError as error:
        return failure(_id_of(item), error)


def _id_of(item: object) -> str | int | None:
    for key, value in item.items() if isinstance(item, dict) else ():
        if key.lower() == "id":
            with contextlib.suppress(ValueError):
                return read_id(value)
    return None
