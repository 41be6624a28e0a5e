"""Tells which way a sheet is laid out."""

from collections import Counter

from faultgas.domain.gases import FAULT_GASES
from faultgas.tables.cells import HEADER_SEARCH_ROWS, MAX_COLUMNS, Cell, Sheet
from faultgas.tables.fields import Mapping, spelling
from faultgas.tables.headers import gas_named, header_score
from faultgas.tables.layouts.across import (
    by_position,
    first_header,
    heads_numbers,
    tables_across,
)
from faultgas.tables.layouts.certificate import tables_down
from faultgas.tables.layouts.long import table_of_results
from faultgas.tables.table import Table


def find_tables(sheet: Sheet, mapping: Mapping) -> list[Table]:
    header = first_header(sheet, mapping)
    if header is None or not heads_numbers(sheet, header):
        at, gas_rows, gases = _gas_column(sheet, mapping)
        if gases > max(1, 0 if header is None else header_score(sheet.rows[header], mapping)):
            long = table_of_results(sheet, at, gas_rows, mapping)
            return [long] if long else tables_down(sheet, at, gas_rows)
    if header is not None:
        return tables_across(sheet, header, mapping)
    positioned = any(key[0] == "#" and field in FAULT_GASES for key, field in mapping.items())
    return [by_position(sheet, mapping)] if positioned and sheet.rows else []


def _gas_column(sheet: Sheet, mapping: Mapping) -> tuple[int, list[int], int]:
    """The column that names gases most often, the rows in which it does, and how many differ."""
    mapped = {spelling(key): field for key, field in mapping.items() if field in FAULT_GASES}

    def gas(cell: Cell) -> str | None:
        if not isinstance(cell, str):
            return None
        return gas_named(cell) or (mapped.get(spelling(cell)) if mapped else None)

    opening = (row[:MAX_COLUMNS] for row in sheet.rows[:HEADER_SEARCH_ROWS])
    hits = Counter(at for row in opening for at, cell in enumerate(row) if gas(cell))
    if not hits:
        return 0, [], 0
    at = min(hits, key=lambda column: (-hits[column], column))
    named = {i: found for i, row in enumerate(sheet.rows) if row[at:] and (found := gas(row[at]))}
    return at, list(named), len(set(named.values()) & set(FAULT_GASES))
