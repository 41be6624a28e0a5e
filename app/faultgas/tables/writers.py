"""A diagnosed file as JSON, or as CSV or XLSX with the user's own columns kept."""

import contextlib
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import starmap
from typing import Literal, cast

import orjson

from faultgas.tables.cells import Cell, text_of
from faultgas.tables.plain_text import escape
from faultgas.tables.result_columns import NUMBER_COLUMNS, RESULT_COLUMNS, ResultTable
from faultgas.tables.results import Results, as_json, as_outline
from faultgas.tables.rows import SampleFile
from faultgas.tables.streams import json_results
from faultgas.tables.summary import summary

Form = Literal["json", "outline", "csv", "xlsx"]

#: The most that a workbook's cell can hold.
_LONGEST_TEXT = 32_767


def write(form: Form, file: SampleFile, results: Results) -> Iterator[bytes]:
    if form == "csv":
        return _csv_pieces(file, results)
    if form == "xlsx":
        return _workbook_pieces(file, results)
    return json_results(starmap(as_json if form == "json" else as_outline, results), summary(file))


def _csv_pieces(file: SampleFile, results: Results) -> Iterator[bytes]:
    """By column, which takes a third of the time of `csv.writer`: most of a column repeats."""
    table, mark = ResultTable(file), file.delimiter

    def text(cell: Cell) -> str:
        plain = escape(cell) if isinstance(cell, str) else text_of(cell)
        if mark in plain or '"' in plain or "\n" in plain or "\r" in plain:
            return '"' + plain.replace('"', '""') + '"'
        return plain

    def texts(column: Sequence[Cell]) -> Sequence[str]:
        known = {cell: text(cell) for cell in set(column)}
        return list(map(known.__getitem__, column))

    def own_texts(column: Sequence[Cell]) -> Sequence[str]:
        with contextlib.suppress(TypeError):  # Not all of it is text.
            written = cast(Sequence[str], column)
            if _is_plain("\0" + "\0".join(written), mark):
                return written
        # As a key, True is 1.
        return list(map(text, column)) if bool in map(type, column) else texts(column)

    def numbers(column: Sequence[Cell]) -> Sequence[str]:
        listed = orjson.dumps(column)[1:-1].decode().replace("null", "")
        if file.decimal == "point":
            return listed.split(",")
        return texts(listed.replace(",", " ").replace(".", ",").split(" "))

    writers = [own_texts] * table.own
    writers += [numbers if name in NUMBER_COLUMNS else texts for name in RESULT_COLUMNS]

    def lines(cells: Iterable[Sequence[str]]) -> bytes:
        rows = map(mark.join, zip(*cells, strict=True))
        return "\r\n".join([*rows, ""]).encode(errors="replace")

    yield lines([text(header)] for header in table.headers)
    for columns in table.batches(results):
        yield lines(as_texts(column) for as_texts, column in zip(writers, columns, strict=True))


def _is_plain(cells: str, mark: str) -> bool:
    """Whether cells, each after a NUL, need neither quotation marks nor `escape`."""
    if any(character in cells for character in f'"\r\n{mark}'):
        return False
    # One character is far quicker to look for than two.
    return not any(first in cells and f"\0{first}" in cells for first in "-=+@\t'")


def _workbook_pieces(file: SampleFile, results: Results) -> Iterator[bytes]:
    from rustpy_xlsxwriter import write_worksheet  # Only workbooks should wait for it.

    table = ResultTable(file)
    # The writer takes rows as dictionaries, so a repeated header gets spaces after it.
    names: dict[str, None] = {}
    for header in table.headers:
        name = header[:1000]
        while name in names:
            name += " "
        names[name] = None
    comma = file.decimal == "comma"
    # After one date, the writer shows the rest of a column's numbers as dates.
    mixed = table.mixed_dates(file.rows) if file.sheets else [False] * table.own

    def records() -> Iterator[dict[str, Cell]]:
        for columns in table.batches(results):
            own = [
                [_stored(cell, comma, dates_as_text) for cell in column]
                for column, dates_as_text in zip(columns, mixed, strict=False)
            ]
            for row in zip(*own, *columns[table.own :], strict=True):
                yield dict(zip(names, row, strict=True))

    book = io.BytesIO()
    write_worksheet(
        records(),
        book,
        "Diagnoses",
        freeze_row=1,
        bold_headers=True,
        autofilter=True,
        column_width=14,
    )
    yield book.getvalue()


def _stored(cell: Cell, decimal_comma: bool, dates_as_text: bool) -> Cell:
    """Text becomes a number only where that loses no zero or digit, in any locale."""
    if not isinstance(cell, str):
        as_text = isinstance(cell, time | timedelta) or (dates_as_text and isinstance(cell, date))
        return str(cell) if as_text else cell
    text = cell.replace(",", ".") if decimal_comma and "." not in cell else cell
    if len(text) < 12 and text.isascii() and text.replace(".", "", 1).isdigit():
        number = float(text)
        if text[-4:-3] != "." and text in (f"{number:.12g}", f"{number:.1f}"):
            return number
    return cell[:_LONGEST_TEXT] or None
