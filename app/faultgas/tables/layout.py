"""Finds the tables in a sheet: past its title rows, and anew at every further header."""

import re
from dataclasses import dataclass, field

from faultgas.domain.errors import InvalidInputError, TooLargeError
from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.tables.columns import count_gases, find_columns, gas_named, is_unit, mapped_columns
from faultgas.tables.options import MAX_COLUMNS, option
from faultgas.tables.sheets import HEADER_SEARCH_ROWS, Cell, Row, Sheet, check_cells
from faultgas.tables.vocabulary import words

#: Headers that differ from the one before them, in one sheet.
MAX_TABLES = 200

_YEAR_OR_COUNT = re.compile(r"\d{1,4}(?:[.,]\d+)?")
_STARTS_A_VALUE = frozenset("0123456789<")


@dataclass
class Table:
    sheet: Sheet
    headers: list[str]
    #: The position of each field that was found.
    columns: dict[str, int]
    #: The rows that are not empty, each at least as long as the header, and their numbers.
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    @property
    def positions(self) -> dict[str, int]:
        return {header.lower(): index for index, header in enumerate(self.headers)}

    def cells(self, name: str) -> list[Cell]:
        """A field's column, or a column of None if the table lacks it."""
        if name not in self.columns:
            return [None] * len(self.rows)
        index = self.columns[name]
        return [row[index] for row in self.rows]


def text_of(cell: Cell) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).strip()


def header_score(row: Row, mapping: dict[str, str]) -> int:
    """How many fault gases a row names, itself or through the user's mapping."""
    cells = row[:MAX_COLUMNS]
    score = count_gases(cells)
    if mapping:
        keys = mapped_columns([text_of(cell) for cell in cells], mapping).values()
        # A position is in every row, so it counts only in a row of several words.
        wordy = sum(isinstance(cell, str) and cell.strip()[:1].isalpha() for cell in cells)
        score += sum(
            mapping[k] in FAULT_GASES and (k[0] != "#" or 2 * wordy > len(cells)) for k in keys
        )
    return score


def find_tables(sheet: Sheet, mapping: dict[str, str]) -> list[Table]:
    rows = sheet.rows
    start = _first_header(rows[:HEADER_SEARCH_ROWS], mapping)
    if start is None:
        return []
    tables: list[Table] = []
    while start < len(rows):
        headers, body = _headers(rows, start)
        if not tables or headers != tables[-1].headers:
            if len(tables) == MAX_TABLES:
                raise TooLargeError(f"A sheet may hold at most {MAX_TABLES} tables.")
            tables.append(Table(sheet, headers, find_columns(headers, mapping)))
        start = _fill(tables[-1], rows, body, mapping)
    for table in tables:
        _settle_by_content(table, mapping)
    return [table for table in tables if table.columns.keys() & set(FAULT_GASES)]


def _first_header(rows: list[Row], mapping: dict[str, str]) -> int | None:
    """The row that names the most gases, or an earlier one that names some and has numbers below.

    A title that names a gas has none, or is a single cell.
    """
    scores = [header_score(row, mapping) for row in rows]
    if not any(scores):
        return None
    if max(scores) == 1 and count_gases([cell for row in rows for cell in row[:MAX_COLUMNS]]) > 2:
        raise InvalidInputError(
            "The gases are named down a column. Each gas needs a column of its own and each "
            "sample a row; transpose or pivot the table."
        )

    def heads_numbers(at: int) -> bool:
        below = next((row for row in rows[at + 1 :] if any(map(text_of, row))), ())
        cells = zip(rows[at][:MAX_COLUMNS], below, strict=False)
        return any(
            gas_named(text_of(name)) and text_of(under)[:1].isdigit() for name, under in cells
        )

    filled = [sum(map(bool, map(text_of, row[:MAX_COLUMNS]))) for row in rows]
    best = max(range(len(rows)), key=lambda at: (scores[at], filled[at] > 1))
    return next(
        (at for at in range(best) if scores[at] and filled[at] > 1 and heads_numbers(at)), best
    )


def _headers(rows: list[Row], start: int) -> tuple[list[str], int]:
    """The headers, with the units or other names written under them, and where the data starts."""
    if len(rows[start]) > MAX_COLUMNS and any(rows[start][MAX_COLUMNS:]):
        raise TooLargeError(f"The file has more than {MAX_COLUMNS} columns.")
    headers = [text_of(cell) for cell in rows[start][:MAX_COLUMNS]]
    body = start + 1
    for row in rows[start + 1 : start + 3]:
        under = dict(enumerate(map(text_of, row[: len(headers)])))
        gases = [
            (gas_named(h), under[i]) for i, h in enumerate(headers) if gas_named(h) and under.get(i)
        ]
        repeats = all(under.get(i, "") == header for i, header in enumerate(headers))
        if repeats or not gases or not all(is_unit(t) or gas_named(t) == gas for gas, t in gases):
            break
        headers = [
            f"{header} {under.get(i, '')}".strip() if gas_named(header) or not header else header
            for i, header in enumerate(headers)
        ]
        body += 1
    # Where the gases sit under one merged heading, the other headers are a row higher.
    above = [text_of(cell) for cell in rows[start - 1][: len(headers)]] if start else []
    if sum(map(bool, above)) > 1:
        headers[: len(above)] = [own or up for own, up in zip(headers, above, strict=False)]
    return headers, body


def _fill(table: Table, rows: list[Row], start: int, mapping: dict[str, str]) -> int:
    """Add rows to the table up to the next header, and return that header's position."""
    width = len(table.headers)
    gases = [index for name, index in table.columns.items() if name in GASES]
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
            if texts == table.headers or header_score(row, mapping) > 1:
                return position
        table.rows.append(row)
        table.numbers.append(position + 1)
    return len(rows)


def _settle_by_content(table: Table, mapping: dict[str, str]) -> None:
    """Some headers have two meanings, which the cells tell apart."""
    columns = table.columns
    asked = set(mapping.values())

    def values(index: int) -> set[str]:
        return {text_of(cell) for cell in {row[index] for row in table.rows}} - {""}

    unit_headers = ("unit", "units", "unidad", "unidade", "unite", "einheit", "uom")
    for index, header in enumerate(table.headers):
        named = "".join(words(header[:20])) in unit_headers or header == "单位"
        if named and "unit" not in asked and any(map(is_unit, values(index))):
            columns["unit"] = index
            if columns.get("asset") == index:
                del columns["asset"]
    if "source" in columns and "source" not in asked:
        kinds = {value.lower() for value in values(columns["source"])}
        if not kinds & {"lab", "laboratory", "monitor", "online"}:
            del columns["source"]
    if "sampled_at" in columns and "sampled_at" not in asked:
        cells = filter(None, map(text_of, table.cells("sampled_at")))
        if all(map(_YEAR_OR_COUNT.fullmatch, cells)) and any(table.cells("sampled_at")):
            del columns["sampled_at"]
    if "site" in columns and "site" not in asked:
        site = columns.pop("site")
        if "asset" in columns and "sampled_at" in columns:
            _refuse_shared_names(table, site)


def _refuse_shared_names(table: Table, site: int) -> None:
    """Many substations have a T1, and their histories must not be mixed."""
    sites: dict[str, str] = {}
    for pair in dict.fromkeys((row[table.columns["asset"]], row[site]) for row in table.rows):
        asset, place = map(text_of, pair)
        if asset and place and sites.setdefault(asset, place) != place:
            header = table.headers[site]
            raise InvalidInputError(
                f"{asset!r} appears at both {sites[asset]!r} and {place!r}. If those are two "
                f"transformers, use {option('map', f'{header}=site')}; if one that was moved, "
                f"{option('map', f'{header}=ignore')}."
            )
