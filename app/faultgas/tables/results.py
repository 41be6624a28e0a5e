"""A file's rows with their diagnoses, and what the API and the command say about the file."""

from collections.abc import Iterator
from typing import NotRequired

from typing_extensions import TypedDict

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.diagnosis import Diagnosis, Failure, failure
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Sample
from faultgas.tables.reader import Entry, Reading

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


class Column(TypedDict):
    """A column of the file, and the field that it was read as; null if it was not used."""

    sheet: str | None
    column: int
    header: str
    field: str | None


class FileSummary(TypedDict):
    columns: list[Column]
    skipped_rows: int
    notes: list[str]


class FileResponse(FileSummary):
    results: list[DiagnosedRow | FailedRow]


def diagnose_rows(reading: Reading, diagnoser: Diagnoser, branches: bool = True) -> Results:
    diagnoses = diagnoser.diagnose_series(*reading.series(), branches=branches)
    for entry in reading.entries:
        yield entry, next(diagnoses) if isinstance(entry.sample, Sample) else entry.sample


def summary(reading: Reading) -> FileSummary:
    columns: list[Column] = []
    for table in reading.tables:
        fields = {index: name for name, index in table.columns.items()}
        columns += [
            Column(sheet=table.sheet.name, column=index + 1, header=header, field=fields.get(index))
            for index, header in enumerate(table.headers)
            if header or index in fields
        ]
    notes = list(dict.fromkeys(reading.notes))
    return FileSummary(columns=columns, skipped_rows=len(reading.skipped), notes=notes)


def as_json(entry: Entry, result: Diagnosis | InvalidInputError) -> DiagnosedRow | FailedRow:
    place = Place(row=entry.number, asset=entry.asset)
    if entry.table.sheet.name is not None:
        place["sheet"] = entry.table.sheet.name
    if isinstance(result, InvalidInputError):
        return {**place, **failure(entry.text(entry.table.columns.get("id")) or None, result)}
    assert isinstance(entry.sample, Sample)
    return {**place, "sample": entry.sample.fields(), **result}
