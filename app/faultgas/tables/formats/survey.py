"""What must be known of a sheet beside its values.

The workbook libraries lay a sheet out as one dense grid, so two far-apart cells in a tiny file can
exhaust memory. Nor do they give all that a cell shows. A survey measures the sheet before it is
loaded, and notes its number formats, its merged cells and its formulas without results.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO
from xml.parsers import expat

from faultgas.domain.errors import TooLargeError
from faultgas.tables.cells import (
    UNCALCULATED,
    Block,
    Cell,
    Sheet,
    check_cells,
    check_columns,
    column_letters,
    row_allowance,
    too_many_rows,
)
from faultgas.tables.options import ReadOptions

#: A workbook may have this many blank cells, and _BLANKS_PER_VALUE more for each value.
_FREE_BLANKS = 1_000_000
_BLANKS_PER_VALUE = 20

_LITERAL = re.compile(r'"[^"]*"|\\.')
_BRACKETED = re.compile(r"\[[^\]]*\]|[_*].")
_CONDITION = re.compile(r"\[(<=?|>=?|=)(-?[\d.]+)\]")
_PADDED = re.compile(r"([^0#?.,]*)(0+)")


@dataclass
class Survey:
    """Of one sheet. Cells are keyed by row and column, from 0."""

    height: int = 0
    width: int = 0
    #: The number formats that change what a number means.
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    merged: list[Block] = field(default_factory=list)


@dataclass
class Tally:
    """What a workbook's sheets hold between them."""

    options: ReadOptions
    values: int = 0
    characters: int = 0
    spanned: int = 0

    def check_blanks(self, count: float, where: str) -> None:
        if count > _FREE_BLANKS + _BLANKS_PER_VALUE * self.values:
            raise TooLargeError(
                f"The workbook has too many empty cells {where}. "
                "Copy the table to a new workbook, or save it as CSV."
            )

    def check_size(self, survey: Survey) -> None:
        """Safe to call while the sheet is being surveyed."""
        check_columns(survey.width)
        if survey.height > row_allowance(self.options.max_rows):
            raise too_many_rows(self.options.max_rows)
        if self.characters > self.options.max_unpacked_bytes:
            raise too_large_unpacked(self.options)
        check_cells(self.spanned + survey.height * survey.width)

    def add(self, survey: Survey) -> None:
        self.check_size(survey)
        self.spanned += survey.height * survey.width
        corner = f"{column_letters(survey.width or 1)}{survey.height}"
        self.check_blanks(self.spanned - self.values, f"between its values, which reach {corner}")


def too_large_unpacked(options: ReadOptions) -> TooLargeError:
    limit = options.max_unpacked_bytes / 2**20
    return TooLargeError(f"The workbook unpacks to more than {limit:g} MiB. Split it.")


def scan(
    member: IO[bytes],
    start: Callable[[str, dict[str, str]], None],
    text: Callable[[str], None] | None = None,
    end: Callable[[str], None] | None = None,
) -> None:
    """Stream a part of a workbook through handlers, which get tags with their prefixes."""

    def refuse_doctype(*_: object) -> None:
        raise ValueError("it declares XML entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    parser.EndElementHandler = end
    with member:
        while piece := member.read(2**20):
            parser.Parse(piece)
    parser.Parse(b"", True)


@lru_cache(maxsize=256)
def changes_meaning(code: str) -> bool:
    """Whether a number format shows more than the number. Rounding does not count."""
    return any(not isinstance(_shown(number, code), float) for number in (0.0, 1e-3, 1.0))


def _shown(number: float, code: str) -> Cell:
    """A number as text where its format makes it a percentage, a limit or a padded id."""
    section = _section(number, code[:255])
    text = _BRACKETED.sub("", section).replace('"', "").replace("\\", "").strip()
    if "%" in text:
        stated = "%" not in _LITERAL.sub("", section)
        return f"{number if stated else number * 100:.12g}%"
    if text.startswith(("<", "≤")):
        # A section with a limit of its own, such as "<0.5", shows that limit for every number.
        fixed = not re.search("[0#?]|general", _LITERAL.sub("", section), re.IGNORECASE)
        return text if fixed else f"<{number:.6e}" if 0 < number < 1e-4 else f"<{number:.12g}"
    if text.upper().replace(".", "") == "ND":
        return text
    padded = _PADDED.fullmatch(text)
    if padded and text != "0" and number.is_integer() and number >= 0:
        return f"{padded[1]}{int(number):0{len(padded[2])}}"
    return number


def _section(number: float, code: str) -> str:
    """The part of a format that applies: by its conditions, or else by the number's sign."""
    sections = code.split(";")[:3]
    if not _CONDITION.search(code):
        return sections[2] if number == 0 and len(sections) == 3 else sections[0]
    for section in sections:
        found = _CONDITION.search(section)
        if not found:
            return section
        limit = float(found[2])
        if ("<" if number < limit else ">" if number > limit else "=") in found[1]:
            return section
    return ""


def as_shown(name: str, rows: list[list[Cell]], survey: Survey) -> Sheet:
    """A sheet's values with what the survey found. A merged cell belongs to each of its rows."""

    def put(row: int, column: int, cell: Cell) -> None:
        rows[row].extend([None] * (column + 1 - len(rows[row])))
        rows[row][column] = cell

    rows += ([] for _ in range(survey.height - len(rows)))
    for (row, column), code in survey.formats.items():
        if column < len(rows[row]) and type(number := rows[row][column]) in (float, int):
            rows[row][column] = _shown(float(number), code)  # type: ignore[arg-type]
    for row, column in survey.uncalculated:
        put(row, column, UNCALCULATED)
    merged = [
        Block(top, min(bottom, len(rows)), left, min(right, survey.width))
        for top, bottom, left, right in survey.merged
        if top < len(rows) and left < len(rows[top])
    ]
    if sum((b.bottom - b.top) * (b.right - b.left) for b in merged) > len(rows) * survey.width:
        raise ValueError("its merged cells overlap")
    for top, bottom, left, _ in merged:
        for row in range(top + 1, bottom):
            put(row, left, rows[top][left])
    return Sheet(name, [*rows], merged=merged)
