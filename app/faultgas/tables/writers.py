"""A diagnosed file as JSON, or as CSV or XLSX with the user's own columns kept."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import BinaryIO

from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import FAULTS
from faultgas.tables.layout import Table
from faultgas.tables.plain_text import escape
from faultgas.tables.reader import Reading
from faultgas.tables.results import Results, as_json, summary
from faultgas.tables.sheets import Cell, Row
from faultgas.tables.streams import csv_rows, json_results

_METHODS = ("duval_triangle_1", "duval_pentagon_1", "iec_ratios", "rogers")
RESULT_COLUMNS = (
    *("row", "priority", "fault", "family", "description", "uncertainty", "candidates", "status"),
    *(f"p_{fault}" for fault in FAULTS),
    *_METHODS,
    *("action", "warnings", "model_version", "error"),
)


def json_pieces(reading: Reading, results: Results) -> Iterator[bytes]:
    return json_results(starmap(as_json, results), summary(reading))


def csv_pieces(reading: Reading, results: Results) -> Iterator[bytes]:
    return csv_rows(
        [*[escape(cell) if isinstance(cell, str) else cell for cell in own], *ours]
        for own, ours in _rows(reading, results)
    )


def write_workbook(reading: Reading, results: Results, target: BinaryIO) -> None:
    from openpyxl import Workbook  # Slow to import, so only workbooks pay for it.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Diagnoses")
    sheet.freeze_panes = "A2"

    def stored(value: Cell) -> Cell:
        if not isinstance(value, str):
            return value
        if value.isascii() and value.replace(".", "", 1).isdigit() and _is_safe_number(value):
            return float(value)
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type = "s"  # Otherwise text that starts with = is stored as a formula.
        return cell

    for own, ours in _rows(reading, results):
        sheet.append([*map(stored, own), *ours])
    book.save(target)


def _is_safe_number(text: str) -> bool:
    """Whether text is the same number in every locale, with no zero or digit to lose."""
    return len(text) < 12 and text[-4:-3] != "." and f"{float(text):.12g}" == text


def _rows(reading: Reading, results: Results) -> Iterator[tuple[Row, Sequence[object]]]:
    """The header and then each row, as the user's cells and ours."""
    keys = {id(table): _column_keys(table) for table in reading.tables}
    merged = list(dict.fromkeys(key for own in keys.values() for key in own))
    headers = [header for header, _ in merged]
    sheets = len({table.sheet.name for table in reading.tables}) > 1
    taken = {header.lower() for header in headers}
    ours = [f"faultgas_{name}" if name.lower() in taken else name for name in RESULT_COLUMNS]
    yield [*headers, *(["faultgas_sheet"] * sheets)], ours

    for entry, result in results:
        table = entry.table
        cells = entry.cells[: len(table.headers)]
        if len(reading.tables) > 1:
            found = dict(zip(keys[id(table)], cells, strict=True))
            cells = [*map(found.get, merged), *([table.sheet.name] * sheets)]
        yield cells, (entry.number, *_result_cells(result))


def _column_keys(table: Table) -> list[tuple[str, int]]:
    """Each header with how often it came before, since headers can repeat or be blank."""
    seen: Counter[str] = Counter()
    keys = []
    for header in table.headers:
        keys.append((header, seen[header]))
        seen[header] += 1
    return keys


def _result_cells(result: Diagnosis | InvalidInputError) -> Sequence[object]:
    if isinstance(result, InvalidInputError):
        return [*[None] * (len(RESULT_COLUMNS) - 2), escape(str(result))]
    status, warnings = result["status"], result["warnings"]
    return (
        result["priority"],
        result["fault"],
        result["family"],
        result["description"],
        result["uncertainty"],
        " ".join(result["candidates"]),
        status["level"],
        *result["probabilities"].values(),
        *map(result["methods"].get, _METHODS),
        status["action"],
        " ".join([warning["message"] for warning in warnings]) if warnings else None,
        result["model_version"],
        None,
    )
