"""A diagnosed file as columns: the user's own, and then the results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice, starmap
from operator import itemgetter

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import FAMILIES, FAULTS
from faultgas.tables.cells import Cell, Row
from faultgas.tables.results import Result, Results
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.streams import batched
from faultgas.tables.table import Table

_METHODS = ("duval_triangle_1", "duval_pentagon_1", "iec_ratios", "rogers")
_EQUIPMENT_METHODS = ("duval_triangle_2", "duval_triangle_3")
_OF_A_DIAGNOSIS = (
    *("priority", "fault", "family", "description", "reason", "advice"),
    *("severity", "quality", "resample_by", "uncertainty", "candidates", "status"),
    *(f"p_{fault}" for fault in FAULTS),
    *_METHODS,
    *_EQUIPMENT_METHODS,
    *("degree_of_polymerisation", "action", "warnings", "model_version"),
)
RESULT_COLUMNS = ("row", *_OF_A_DIAGNOSIS, "error", "skipped")
NUMBER_COLUMNS = frozenset(
    ("row", "severity", "uncertainty", "status", "degree_of_polymerisation")
) | {f"p_{fault}" for fault in FAULTS}

_take_methods = itemgetter(*_METHODS, *_EQUIPMENT_METHODS)
_take_message = itemgetter("message")
_NO_DIAGNOSIS = (None,) * len(_OF_A_DIAGNOSIS)

Columns = list[Sequence[Cell]]


class ResultTable:
    """Tables with other headers are lined up by header."""

    def __init__(self, file: SampleFile) -> None:
        self._keys = {table: _column_keys(table) for table in file.tables}
        self._merged = list(dict.fromkeys(key for own in self._keys.values() for key in own))
        self._with_sheet = len({table.sheet.name for table in file.tables}) > 1
        own = [header for header, _ in self._merged] + ["faultgas_sheet"] * self._with_sheet
        taken = {header.lower() for header in own}
        ours = [f"faultgas_{name}" if name.lower() in taken else name for name in RESULT_COLUMNS]
        self.headers = own + ours
        #: How many of the columns are the user's.
        self.own = len(own)

    def batches(self, results: Results) -> Iterator[Columns]:
        for batch in batched(starmap(self._cells, results)):
            own, ours = zip(*batch, strict=True)
            yield [*islice(zip(*own, strict=False), self.own), *zip(*ours, strict=True)]

    def mixed_dates(self, rows: Sequence[FileRow]) -> list[bool]:
        """Whether each of the user's columns has dates among other values."""
        columns = list(zip(*map(self._own_cells, rows), strict=False))[: self.own]
        kinds = (set(map(type, column)) for column in columns)
        return [bool(found & {date, datetime} and found & {str, float, int}) for found in kinds]

    def _cells(self, row: FileRow, result: Result) -> tuple[Row, tuple[Cell, ...]]:
        return self._own_cells(row), _result_cells(row, result)

    def _own_cells(self, row: FileRow) -> Row:
        if len(self._keys) == 1:
            return row.cells
        found = dict(zip(self._keys[row.table], row.cells, strict=False))
        return [*map(found.get, self._merged), row.table.sheet.name]


def _column_keys(table: Table) -> list[tuple[str, int]]:
    """Each header with how often it came before, since headers can repeat or be blank."""
    seen: Counter[str] = Counter()
    keys = []
    for header in table.headers:
        keys.append((header, seen[header]))
        seen[header] += 1
    return keys


def _result_cells(row: FileRow, result: Result) -> tuple[Cell, ...]:
    """In the order of RESULT_COLUMNS."""
    if isinstance(result, InvalidInputError):
        cause = (None, str(result)) if row.skipped or row.excluded else (str(result), None)
        return (row.number, *_NO_DIAGNOSIS, *cause)
    fault, verdict, paper, warnings = result.fault, result.verdict, result.paper, result.warnings
    return (
        row.number,
        result.priority,
        fault,
        FAMILIES[fault] if fault else None,
        result.description,
        result.reason,
        result.advice,
        result.severity,
        result.quality,
        result.resample_by,
        verdict.uncertainty,
        " ".join(verdict.candidates),
        result.level,
        *verdict.chances,
        *_take_methods(result.methods),
        paper["degree_of_polymerisation"] if paper else None,
        result.action,
        " ".join(map(_take_message, warnings)) if warnings else None,
        result.model_version,
        None,
        None,
    )
