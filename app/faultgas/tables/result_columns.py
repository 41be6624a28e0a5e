"""A diagnosed file as columns: the user's own, and then the results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from operator import itemgetter

from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import FAULTS
from faultgas.tables.cells import Cell, Row
from faultgas.tables.results import Result, Results
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.streams import batched
from faultgas.tables.table import Table

_AS_THEY_ARE = (
    *("priority", "fault", "family", "description", "reason", "advice"),
    *("severity", "quality", "resample_by", "uncertainty"),
)
_METHODS = ("duval_triangle_1", "duval_pentagon_1", "iec_ratios", "rogers")
_EQUIPMENT_METHODS = ("duval_triangle_2", "duval_triangle_3")
_OF_A_DIAGNOSIS = (
    *_AS_THEY_ARE,
    *("candidates", "status"),
    *(f"p_{fault}" for fault in FAULTS),
    *_METHODS,
    *_EQUIPMENT_METHODS,
    *("degree_of_polymerisation", "action", "warnings", "model_version"),
)
RESULT_COLUMNS = ("row", *_OF_A_DIAGNOSIS, "error", "skipped")
NUMBER_COLUMNS = frozenset(
    ("row", "severity", "uncertainty", "status", "degree_of_polymerisation")
) | {f"p_{fault}" for fault in FAULTS}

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
        for batch in batched(results):
            rows, found = zip(*batch, strict=True)
            own = list(zip(*map(self._own_cells, rows), strict=False))[: self.own]
            yield [*own, [row.number for row in rows], *_result_columns(rows, found)]

    def mixed_dates(self, rows: Sequence[FileRow]) -> list[bool]:
        """Whether each of the user's columns has dates among other values."""
        columns = list(zip(*map(self._own_cells, rows), strict=False))[: self.own]
        kinds = (set(map(type, column)) for column in columns)
        return [bool(found & {date, datetime} and found & {str, float, int}) for found in kinds]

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


def _result_columns(rows: Sequence[FileRow], results: Sequence[Result]) -> Columns:
    diagnoses = [result for result in results if not isinstance(result, InvalidInputError)]
    columns = _diagnosis_columns(diagnoses) if diagnoses else [()] * len(_OF_A_DIAGNOSIS)
    errors: list[Cell] = [None] * len(rows)
    skipped = errors.copy()
    if len(diagnoses) == len(rows):
        return [*columns, errors, skipped]
    with_gaps = [list(column) for column in columns]
    for at, (row, result) in enumerate(zip(rows, results, strict=True)):
        if isinstance(result, InvalidInputError):
            (skipped if row.skipped or row.excluded else errors)[at] = str(result)
            for column in with_gaps:
                column.insert(at, None)
    return [*with_gaps, errors, skipped]


def _diagnosis_columns(found: list[Diagnosis]) -> Columns:
    statuses = [diagnosis["status"] for diagnosis in found]
    methods = [diagnosis["methods"] for diagnosis in found]
    return [
        *zip(*map(itemgetter(*_AS_THEY_ARE), found), strict=True),
        [" ".join(diagnosis["candidates"]) for diagnosis in found],
        [status["level"] for status in statuses],
        *zip(*[diagnosis["probabilities"].values() for diagnosis in found], strict=True),
        *zip(*map(itemgetter(*_METHODS, *_EQUIPMENT_METHODS), methods), strict=True),
        [d["paper"]["degree_of_polymerisation"] if d["paper"] else None for d in found],
        [status["action"] for status in statuses],
        [" ".join([w["message"] for w in d["warnings"]]) if d["warnings"] else None for d in found],
        [diagnosis["model_version"] for diagnosis in found],
    ]
