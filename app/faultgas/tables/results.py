"""A file's rows with their diagnoses, and their JSON."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NotRequired, cast

from typing_extensions import TypedDict

from faultgas.diagnosis.brief import Brief, whole_diagnosis
from faultgas.diagnosis.course import Unit
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.compartments import tap_changer_named
from faultgas.domain.diagnosis import Diagnosis, Problem, problem
from faultgas.domain.errors import InvalidInputError, NotFoundError
from faultgas.domain.faults import Fault, Priority
from faultgas.domain.fluids import fluid_named
from faultgas.domain.samples import Sample
from faultgas.tables.messages import FileError, Message
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.summary import FileSummary

Result = Brief | InvalidInputError
Results = Iterator[tuple[FileRow, Result]]

_EXCLUDED = InvalidInputError("the file marks the sample as excluded")


class Place(TypedDict):
    #: On a certificate, the number of the sample's column.
    row: int
    sheet: NotRequired[str]
    asset: str | None


class ReadRow(Place):
    #: As it was read, in the form that POST /v1/diagnose takes.
    sample: dict[str, float | int | str]


class DiagnosedRow(Diagnosis, ReadRow):
    pass


class OutlinedRow(ReadRow):
    priority: Priority | None
    severity: float
    quality: str
    fault: Fault | None
    description: str
    reason: str


class RowProblem(Problem):
    #: Where an option settles it.
    message: NotRequired[Message]


class FailedRow(Place):
    id: str | None
    #: The row is no mistake: it has no values, sums up the others, or is marked as excluded.
    skipped: bool
    error: RowProblem


class FileResponse(FileSummary):
    results: list[DiagnosedRow | OutlinedRow | FailedRow]


def diagnose_rows(
    file: SampleFile,
    diagnoser: Diagnoser,
    whole: bool = True,
    rows: Sequence[FileRow] | None = None,
) -> Results:
    """Every row in order, or only `rows`. An excluded one is neither judged nor history.

    Only `as_json` needs the `whole` diagnoses.
    """
    rows = file.rows if rows is None else rows
    samples: list[Sample] = []
    assets: list[Hashable] = []
    for row in rows:
        if isinstance(row.sample, Sample) and not row.excluded:
            samples.append(row.sample)
            assets.append(row.asset)
    units: dict[Hashable, Unit] = {asset: _unit(said) for asset, said in file.details.items()}
    briefs = diagnoser.diagnose_series(samples, assets, units, whole)
    for row in rows:
        if isinstance(row.sample, Sample):
            yield row, _EXCLUDED if row.excluded else next(briefs)
        else:
            yield row, row.sample


def _unit(details: dict[str, str]) -> Unit:
    """What an import would store of a transformer, so that both judge it alike."""
    return Unit(
        year_built=int(details["year_built"]) if "year_built" in details else None,
        fluid=fluid_named(details.get("fluid", "")) or "mineral",
        tap_changer=tap_changer_named(details.get("tap_changer", "")),
    )


def diagnose_row(file: SampleFile, diagnoser: Diagnoser, number: int, sheet: str | None) -> Results:
    """One row, with the rest of its asset's rows as history."""
    found = (r for r in file.rows if r.number == number and sheet in (None, r.table.sheet.name))
    wanted = next(found, None)
    if wanted is None:
        raise NotFoundError(f"The file has no row {number}.")
    related = [r for r in file.rows if r is wanted or (r.asset and r.asset == wanted.asset)]
    yield next(pair for pair in diagnose_rows(file, diagnoser, rows=related) if pair[0] is wanted)


def _place(row: FileRow) -> Place:
    sheet = row.table.sheet.name
    if sheet is None:
        return {"row": row.number, "asset": row.asset}
    return {"row": row.number, "sheet": sheet, "asset": row.asset}


def _failed(row: FileRow, error: InvalidInputError) -> FailedRow:
    cause = cast(RowProblem, problem(422, str(error), error.errors))
    if isinstance(error, FileError):
        cause["message"] = error.message
    skipped = row.skipped or row.excluded
    return {**_place(row), "id": row.text("id") or None, "skipped": skipped, "error": cause}


def as_json(row: FileRow, result: Result) -> DiagnosedRow | FailedRow:
    if isinstance(result, InvalidInputError):
        return _failed(row, result)
    assert isinstance(row.sample, Sample)
    return {**_place(row), "sample": row.sample.fields(), **whole_diagnosis(result)}


def as_outline(row: FileRow, result: Result) -> OutlinedRow | FailedRow:
    """A tenth of the size, for a list of rows."""
    if isinstance(result, InvalidInputError):
        return _failed(row, result)
    assert isinstance(row.sample, Sample)
    return {
        **_place(row),
        "sample": row.sample.fields(),
        "priority": result.priority,
        "severity": result.severity,
        "quality": result.quality,
        "fault": result.fault,
        "description": result.description,
        "reason": result.reason,
    }
