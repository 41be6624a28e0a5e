"""A sheet of cells, whatever format it came from, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import NamedTuple

from faultgas.domain.errors import TooLargeError

#: Only a workbook has cells that are not text.
Cell = str | float | bool | date | time | timedelta | None
Row = Sequence[Cell]

MAX_COLUMNS = 512
#: Rows times columns, blanks included: a short row costs as much as its header is wide.
MAX_CELLS = 25_000_000
#: Title and empty rows that may stand before a header.
HEADER_SEARCH_ROWS = 100
#: Stands for a formula that was saved without its result.
UNCALCULATED = "=(formula with no saved value)"


class Block(NamedTuple):
    """Merged cells, counted from 0. The bottom row and the right column lie just outside."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass
class Sheet:
    #: None for a text file.
    name: str | None
    rows: list[Row] = field(default_factory=list)
    delimiter: str | None = None
    merged: list[Block] = field(default_factory=list)
    #: Such a sheet has a name and no rows.
    unopened: bool = False
    #: The numbers of the rows whose cells could not be told apart.
    broken: set[int] = field(default_factory=set)


def text_of(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def column_letters(number: int) -> str:
    """A spreadsheet's name for a column: A for 1, AA for 27."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def row_allowance(max_rows: int) -> int:
    """The limit is on samples, counted later. Some files leave every other row empty."""
    return 2 * max_rows + HEADER_SEARCH_ROWS


def too_many_rows(limit: int) -> TooLargeError:
    return TooLargeError(f"The file has more than {limit:,} rows. Split it.")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise TooLargeError(f"The file has more than {MAX_COLUMNS} columns.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLargeError(f"The file spans more than {MAX_CELLS:,} cells. Split it.")
