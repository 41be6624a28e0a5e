"""CSV and its like."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import chardet

from faultgas.tables.cells import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    Row,
    Sheet,
    row_allowance,
    too_many_rows,
)
from faultgas.tables.messages import FileError, message

# Unrestricted, the detector takes "µL/L" in a Western file for Big5 and "ñ" for Polish.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1254", "gb18030"),
]
_DELIMITERS = ",;\t|"
#: Lines that one row may span, where a file has stray quotation marks.
_LONGEST_ROW = 30


def decode(data: bytes, given: str | None) -> str:
    encoding = (
        given
        or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    )
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
        text.encode()  # A few encodings can spell lone surrogates, which are not text.
    except (ValueError, LookupError) as cause:
        why = f"The file is neither a workbook nor text in {encoding or 'a known encoding'}."
        raise FileError(message("encoding", why, "encoding")) from cause
    return text


def split_text(text: str, max_rows: int, score: Callable[[Row], int]) -> Sheet:
    opening = text[:100_000].splitlines()[:HEADER_SEARCH_ROWS]
    sheet = Sheet(None, delimiter=max(_DELIMITERS, key=lambda mark: _fit(opening, mark, score)))
    mark = sheet.delimiter or ","
    allowed = row_allowance(max_rows)
    # Without `strict`, an unclosed quote would silently swallow the rows after it.
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=mark, skipinitialspace=True, strict=True
    )
    try:
        sheet.rows.extend(_sharing_cells(islice(reader, allowed + 1)))
        sound = reader.line_num == len(sheet.rows) or not _swallows_rows(sheet.rows, mark)
    except csv.Error:
        sound = False
    if not sound:
        lines = list(islice(io.StringIO(text, newline=None), allowed + 1))
        if len(lines) > allowed:
            raise too_many_rows(max_rows)
        _split_line_by_line(lines, sheet, mark)
    if len(sheet.rows) > allowed:
        raise too_many_rows(max_rows)
    return sheet


def _sharing_cells(rows: Iterable[list[str]]) -> Iterator[Row]:
    """Most cells repeat another, and one copy of each takes half of the memory."""
    shared = dict[str, str]().setdefault
    return (tuple(map(shared, row, row)) for row in rows)


def _fit(lines: list[str], mark: str, score: Callable[[Row], int]) -> tuple[int, int, int]:
    """How well a mark parts the lines: by the gases that it sets apart, then by its regularity."""
    counts = Counter(line.count(mark) for line in lines if mark in line)
    gases = max((score(line.split(mark, MAX_COLUMNS)) for line in lines), default=0)
    # Where the gases run down a column, any mark sets one apart.
    count, lines_with_it = counts.most_common(1)[0] if counts else (0, 0)
    return gases if gases > 1 else 0, lines_with_it, count * (1 if mark == "," else 2)


def _swallows_rows(rows: list[Row], mark: str) -> bool:
    """Two stray quotes make valid CSV, with the rows between them in one cell."""
    return any(
        cell.count(mark) >= max(len(row) - 1, 3) * cell.count("\n") > 0
        for row in rows
        for cell in row
        if isinstance(cell, str) and "\n" in cell
    )


def _split_line_by_line(lines: list[str], sheet: Sheet, mark: str) -> None:
    """Confine each stray quotation mark to its own line."""
    widths = Counter(line.count(mark) + 1 for line in lines if mark in line and '"' not in line)
    rows: list[Row] = []
    strays: dict[int, str] = {}
    at = 0
    while at < len(lines):
        ahead = lines[at : at + _LONGEST_ROW]
        reader = csv.reader(ahead, delimiter=mark, skipinitialspace=True, strict=True)
        try:
            row: Row | None = next(reader)
        except csv.Error:
            row = None
        if row is None or _swallows_rows([row], mark):
            strays[len(rows)] = lines[at].rstrip("\n")
            rows.append(())
            at += 1
        else:
            widths[len(row)] += bool(row) and '"' in lines[at]
            rows.append(row)
            at += reader.line_num
    usual = widths.most_common(1)[0][0] if widths else 0
    for index, line in strays.items():
        rows[index] = line.split(mark)
        if len(rows[index]) != usual and len(line) < csv.field_size_limit():
            rows[index] = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
        if len(rows[index]) != usual:
            sheet.broken.add(index + 1)
    sheet.rows = rows
