"""The usual layout: a header with the gases across it, past any titles, and anew further down."""

from faultgas.domain.errors import TooLargeError
from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.tables.cells import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    Row,
    Sheet,
    check_cells,
    text_of,
)
from faultgas.tables.fields import Mapping, mapped_keys
from faultgas.tables.headers import gas_named, header_score
from faultgas.tables.layouts.shifts import mark_shifted_rows
from faultgas.tables.layouts.tiers import read_headers
from faultgas.tables.numbers import is_value
from faultgas.tables.table import Table

#: Headers that differ from the one before them, in one sheet.
MAX_TABLES = 200

_STARTS_A_VALUE = frozenset("0123456789<")


def check_tables(count: int) -> None:
    if count > MAX_TABLES:
        raise TooLargeError(f"A sheet may hold at most {MAX_TABLES} tables.")


def first_header(sheet: Sheet, mapping: Mapping) -> int | None:
    """The row that names the most gases, or an earlier one that names some and has numbers below.

    A title that names a gas has none, or is a single cell.
    """
    rows = sheet.rows[:HEADER_SEARCH_ROWS]
    scores = [header_score(row, mapping) if _could_head(row, mapping) else 0 for row in rows]
    if not any(scores):
        return None
    filled = [sum(map(bool, map(text_of, row[:MAX_COLUMNS]))) for row in rows]
    best = max(range(len(rows)), key=lambda at: (scores[at], filled[at] > 1))
    earlier = (at for at in range(best) if scores[at] and filled[at] > 1)
    return next((at for at in earlier if heads_numbers(sheet, at)), best)


def _could_head(row: Row, mapping: Mapping) -> bool:
    """A row with a value where the mapping puts a gas is a sample, whatever else it says."""
    keys = mapped_keys(((at, "") for at in range(1, len(row[:MAX_COLUMNS]) + 1)), mapping)
    return not any(mapping[key] in GASES and is_value(row[at]) for at, key in keys.items())


def heads_numbers(sheet: Sheet, at: int) -> bool:
    following = sheet.rows[at + 1 : at + HEADER_SEARCH_ROWS]
    below = next((row for row in following if any(map(text_of, row))), ())
    cells = zip(sheet.rows[at][:MAX_COLUMNS], below, strict=False)
    return any(gas_named(text_of(name)) and is_value(under) for name, under in cells)


def tables_across(sheet: Sheet, start: int, mapping: Mapping) -> list[Table]:
    tables: list[Table] = []
    titles = sheet.rows[:start]
    while start < len(sheet.rows):
        headers, body, borrowed = read_headers(sheet.rows, start)
        if not tables or headers != tables[-1].headers:
            titles = _take_titles(tables[-1], mapping) if tables else titles
            tables.append(Table(sheet, headers, titles=titles[: len(titles) - borrowed]))
            check_tables(len(tables))
        start = fill(tables[-1], body, mapping)
    for table in tables:
        mark_shifted_rows(table, _gas_indices(table, mapping))
    return tables


def by_position(sheet: Sheet, mapping: Mapping) -> Table:
    table = without_header(sheet)
    mark_shifted_rows(table, _gas_indices(table, mapping))
    return table


def without_header(sheet: Sheet) -> Table:
    """The whole sheet, for a mapping by position, or to show a user what it holds."""
    width = max(map(len, sheet.rows[:HEADER_SEARCH_ROWS]), default=0)
    table = Table(sheet, [""] * min(width, MAX_COLUMNS))
    fill(table, 0, None)
    return table


def _gas_indices(table: Table, mapping: Mapping) -> list[int]:
    keys = table.mapped(mapping)
    return [
        index
        for index, header in enumerate(table.headers)
        if (mapping[keys[index]] in FAULT_GASES if index in keys else gas_named(header))
    ]


def _take_titles(table: Table, mapping: Mapping) -> list[Row]:
    """The rows after a table's last values, which introduce the next table."""
    gases = _gas_indices(table, mapping)
    end = len(table.rows)
    while end and not any(is_value(table.rows[end - 1][index]) for index in gases):
        end -= 1
    return table.rows[end:]


def fill(table: Table, start: int, mapping: Mapping | None) -> int:
    """Add rows up to the next header, whose index is returned. With no mapping, add them all."""
    rows, width = table.sheet.rows, len(table.headers)
    gases = [] if mapping is None else _gas_indices(table, mapping)
    for position in range(start, len(rows)):
        row = rows[position]
        if len(row) < width:
            if not row:
                continue
            check_cells(width * len(table.rows))
            row = [*row, *[None] * (width - len(row))]
        for index in gases:
            cell = row[index]
            if cell[:1] in _STARTS_A_VALUE if isinstance(cell, str) else cell is not None:
                break
        else:
            texts = list(map(text_of, row))
            if not any(texts):
                continue
            # A remark may name one gas, but a row without values that names two is a header.
            if mapping is not None and (texts == table.headers or _is_header(row, mapping)):
                return position
        table.rows.append(row)
        table.numbers.append(position + 1)
    return len(rows)


def _is_header(row: Row, mapping: Mapping) -> bool:
    named = {key: field for key, field in mapping.items() if key[0] != "#"}
    return header_score(row, named) > 1
