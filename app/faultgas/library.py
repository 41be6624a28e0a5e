"""The Python API. It needs no server, no database and no torch.

The answers are those of the HTTP routes, as plain dictionaries that the caller may change.
The FAULTGAS_* settings for the model, the limits and the size of input apply.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TypeVar, Unpack

import msgspec
import numpy as np
from typing_extensions import TypedDict

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.loading import configured_diagnoser
from faultgas.domain.diagnosis import Diagnosis, Failure
from faultgas.domain.samples import parse_sample
from faultgas.domain.values import Source
from faultgas.services.batches import diagnose_each
from faultgas.settings import Settings
from faultgas.tables.options import DateOrder, DecimalMark, FurfuralUnit, GasUnit, ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.results import FileResponse, as_json, diagnose_rows
from faultgas.tables.summary import summary

_Answer = TypeVar("_Answer")


class FileOptions(TypedDict, total=False):
    """What a file itself does not say. `docs/files.md` explains each."""

    asset: str
    source: Source
    map: Sequence[str]
    dates: DateOrder
    decimal: DecimalMark
    encoding: str
    sheet: str
    unit: GasUnit
    furfural_unit: FurfuralUnit
    fluid: Sequence[str]
    compartment: Sequence[str]


def diagnose(sample: Mapping[str, object]) -> Diagnosis:
    """Diagnose gases in ppm, under the keys that `POST /v1/diagnose` takes.

    Raises InvalidInputError, whose `errors` name each wrong field.

    >>> found = diagnose({"h2": 420, "ch4": 95, "c2h6": 18, "c2h4": 140, "c2h2": 260})
    >>> found["priority"], found["family"]
    ('urgent', 'discharge')
    """
    settings, diagnoser = _loaded()
    return _own(diagnoser.diagnose([parse_sample(_as_json(sample), settings.max_history)])[0])


def diagnose_many(samples: Iterable[Mapping[str, object]]) -> list[Diagnosis | Failure]:
    """Diagnose unrelated samples, in order, many times faster than one by one.

    A bad sample gives `{"id", "error"}` in its place.

    >>> ["error" in found for found in diagnose_many([{"c2h2": 9}, {"c2h2": -9}])]
    [False, True]
    """
    settings, diagnoser = _loaded()
    found = diagnose_each(map(_as_json, samples), diagnoser.diagnose, settings.max_history)
    return list(map(_own, found))


def diagnose_file(path: str | PathLike[str], **options: Unpack[FileOptions]) -> FileResponse:
    """Diagnose each row of a file, with the earlier rows of its asset as history.

    A bad row has an `error`. Where the whole file is in doubt, InvalidInputError names the option
    that settles it.
    """
    settings, diagnoser = _loaded()
    limits = settings.model_dump(include={"max_rows", "max_unpacked_bytes"})
    file = read_file(Path(path).read_bytes(), ReadOptions(**options, **limits))
    results = diagnose_rows(file, diagnoser)
    return {**summary(file), "results": [_own(as_json(row, result)) for row, result in results]}


@cache
def _loaded() -> tuple[Settings, Diagnoser]:
    settings = Settings()
    return settings, configured_diagnoser(settings)[0]


def _own(answer: _Answer) -> _Answer:
    """A deep copy, since the diagnoser's answers share their parts."""
    copy: _Answer = msgspec.to_builtins(answer)
    return copy


def _as_json(value: object) -> object:
    """Any mapping, numpy's numbers and dates, as the plain types that JSON would have given."""
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, np.number):
        return value.item()
    return value.isoformat() if isinstance(value, date) else value
