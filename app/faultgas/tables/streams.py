"""Long JSON and CSV answers in pieces, so that none is ever held whole."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

import orjson

Item = TypeVar("Item")

PIECE = 256


def batched(items: Iterable[Item], size: int = PIECE) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def json_results(results: Iterable[object], beside: Mapping[str, object]) -> Iterator[bytes]:
    """An object of `beside` and a list of `results`."""
    lead = orjson.dumps({**beside, "results": []})[:-2]
    comma = b""
    # Each result is freed as soon as it is written, while it is still in the processor's cache.
    for batch in batched(map(orjson.dumps, results)):
        yield b"".join((lead, comma, b",".join(batch)))
        lead, comma = b"", b","
    yield lead + b"]}"


def csv_rows(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    for batch in batched(rows):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue().encode(errors="replace")
