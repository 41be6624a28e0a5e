"""A file's rows with their diagnoses, and what the API and the command say about the file."""

from collections.abc import Iterator
from typing import NotRequired

from typing_extensions import TypedDict

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.diagnosis import Diagnosis, Failure, failure
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Sample
from faultgas.tables.messages import Column as Column
from faultgas.tables.reader import Entry, Reading
from faultgas.tables.summary import FileSummary
from faultgas.tables.summary import summary as summary

Results = Iterator[tuple[Entry, Diagnosis | InvalidInputError]]


class Place(TypedDict):
    row: int
    sheet: NotRequired[str]
    asset: str | None


class DiagnosedRow(Diagnosis, Place):
    #: As it was read, in the form that POST /v1/diagnose takes.
    sample: dict[str, float | int | str]


class FailedRow(Failure, Place):
    pass


class FileResponse(FileSummary):
    results: list[DiagnosedRow | FailedRow]


def diagnose_rows(reading: Reading, diagnoser: Diagnoser, branches: bool = True) -> Results:
    read = [(e.sample, e.asset) for e in reading.rows if isinstance(e.sample, Sample)]
    diagnoses = diagnoser.diagnose_series(
        [s for s, _ in read], [a for _, a in read], branches=branches
    )
    for entry in reading.entries:
        yield entry, next(diagnoses) if isinstance(entry.sample, Sample) else entry.sample


def as_json(entry: Entry, result: Diagnosis | InvalidInputError) -> DiagnosedRow | FailedRow:
    place = Place(row=entry.number, asset=entry.asset)
    if entry.table.sheet.name is not None:
        place["sheet"] = entry.table.sheet.name
    if isinstance(result, InvalidInputError):
        return {**place, **failure(entry.text(entry.table.columns.get("id")) or None, result)}
    assert isinstance(entry.sample, Sample)
    return {**place, "sample": entry.sample.fields(), **result}
