"""Tells a file's format from its content, since an upload has no name and extensions lie."""

import re
from collections.abc import Callable

from faultgas.tables.cells import HEADER_SEARCH_ROWS, Row, Sheet, text_of
from faultgas.tables.formats.text import decode, split_text
from faultgas.tables.messages import wrong_format
from faultgas.tables.options import ReadOptions

_BINARY = {
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"SQLite format 3": "an SQLite database",
    b"{\\rtf": "a word processor's document",
}
_TEXTUAL = {
    "JSON": re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])'),
    "a web page (HTML)": re.compile(r"\s*<(?:!doctype html|html|table|meta|head)\b", re.I),
    "XML": re.compile(r"\s*<\?xml"),
}


def read_sheets(data: bytes, options: ReadOptions, score: Callable[[Row], int]) -> list[Sheet]:
    """`score` says how much a row looks like a header, which settles a text's delimiter."""
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        from faultgas.tables.formats.workbooks import read_workbook  # Text need not wait for it.

        sheets = read_workbook(data, options)
    else:
        for start, kind in _BINARY.items():
            if data.startswith(start):
                raise wrong_format(kind)
        text = decode(data, options.encoding)
        for kind, opening in _TEXTUAL.items():
            if opening.match(text):
                raise wrong_format(kind)
        sheets = [split_text(text, options.max_rows, score)]
    return [_split_single_column(sheet, options, score) for sheet in sheets]


def _split_single_column(sheet: Sheet, options: ReadOptions, score: Callable[[Row], int]) -> Sheet:
    """A spreadsheet that opens a CSV with the wrong separator puts each line in one cell."""
    if any(any(map(text_of, row[1:])) for row in sheet.rows):
        return sheet
    lines = [" ".join(text_of(row[0]).splitlines()) if row else "" for row in sheet.rows]
    split = split_text("\n".join(lines), options.max_rows, score)
    split.name = sheet.name
    return split if any(score(row) > 1 for row in split.rows[:HEADER_SEARCH_ROWS]) else sheet
