"""Surveys the sheets of an OpenDocument spreadsheet, whose cells store the text that they show."""

import re
from zipfile import ZipFile

from faultgas.tables.cells import Block
from faultgas.tables.formats.survey import Survey, Tally, scan

_CELLS = ("table:table-cell", "table:covered-table-cell")
_PADDED = re.compile(r"([^\d.,+-][^\d.,]*|(?=0\d))(\d+)")


def _format_of(kind: str, shown: str) -> str | None:
    """A number format that would show a cell so, if that says more than its number does."""
    if kind == "percentage":
        return "0%"
    if kind != "float":
        return None
    if shown.startswith(("<", "≤")) or shown.upper().replace(".", "") == "ND":
        return f'"{shown}"'
    if shown.endswith("%"):
        return '0"%"'
    padded = _PADDED.fullmatch(shown)
    return f'"{padded[1]}"{"0" * len(padded[2])}' if padded else None


class _Surveyor:
    """A row or a cell may stand for any number of copies of itself."""

    def __init__(self, tally: Tally) -> None:
        self.surveys: dict[str, Survey] = {}
        self._tally = tally
        self._survey = Survey()
        self._row = self._column = self._elements = 0
        self._rows = self._columns = 1
        self._cell: dict[str, str] = {}
        self._shown = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if not self._elements % 4096:
            self._tally.check_blanks(self._elements, "in its rows")
        if tag in _CELLS:
            self._cell, self._shown = attributes, ""
            self._columns = int(attributes.get("table:number-columns-repeated", 1))
            self._count(len(attributes.get("office:string-value", "")))
        elif tag == "table:table-row":
            self._rows, self._column = int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            self._survey = self.surveys[attributes.get("table:name", "")] = Survey()
            self._row = 0
        elif tag == "text:s":  # a run of spaces
            self._count(int(attributes.get("text:c", 1)))
        elif tag == "text:p":  # A comment's paragraphs come before the cell's own.
            self._shown = ""
        if self._rows < 1 or self._columns < 1:
            raise ValueError("a cell is repeated less than once")

    def text(self, piece: str) -> None:
        self._shown = (self._shown + piece)[:40]
        self._count(len(piece))

    def _count(self, characters: int) -> None:
        if self._cell:
            self._tally.characters += abs(characters) * self._rows * self._columns

    def end(self, tag: str) -> None:
        if tag in _CELLS:
            if any(key.endswith(("value", "value-type", "formula")) for key in self._cell):
                self._note_value()
            self._column += self._columns
            self._cell = {}
        elif tag == "table:table-row":
            self._row += self._rows
        elif tag == "table:table":
            self._tally.add(self._survey)

    def _note_value(self) -> None:
        survey, cell, top, left = self._survey, self._cell, self._row, self._column
        survey.height = top + self._rows
        survey.width = max(survey.width, left + self._columns)
        # A value's copies count as blanks, or one repeated cell could fill the memory.
        self._tally.values += 1
        self._tally.check_size(survey)
        self._tally.check_blanks(survey.height * survey.width, "or repeated ones")
        kind = cell.get("office:value-type", "")
        code = _format_of(kind, self._shown.strip())
        uncalculated = "table:formula" in cell and not kind and not self._shown
        if code or uncalculated:
            rows, columns = range(top, survey.height), range(left, left + self._columns)
            copies = [(row, column) for row in rows for column in columns]
            if code:
                survey.formats |= dict.fromkeys(copies, code)
            else:
                survey.uncalculated += copies
        down, across = (int(cell.get(f"table:number-{w}-spanned", 1)) for w in ("rows", "columns"))
        if down > 1 or across > 1:
            survey.merged.append(Block(top, top + down, left, left + across))


def survey_ods(archive: ZipFile, tally: Tally) -> dict[str, Survey]:
    surveyor = _Surveyor(tally)
    scan(archive.open("content.xml"), surveyor.start, surveyor.text, surveyor.end)
    return surveyor.surveys
