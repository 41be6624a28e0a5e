"""Rows of a text file that lost or gained a cell, and so have their gases in the wrong columns.

A row's width alone does not show it, since people and programs leave off empty cells at the end,
or add some. So a row of an unusual width is tried both ways, as it stands and moved into line,
against what the usual rows hold from the last gas on.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import islice

from faultgas.tables.cells import Cell, Row, text_of
from faultgas.tables.numbers import MISSING, is_value
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import word_set, words

#: The usual rows that are looked at to tell what each column holds.
_GLANCE = 200
#: A number this many times above or below all the others of its column does not belong there.
_FAR = 10
#: So many rows, and such a share of all, are the file's habit and no accident.
_HABIT = (2, 0.2)
#: Fewer will do where the file never ends a row with an empty cell.
_HABIT_OF_LEAVING_OFF = (3, 0.005)
_REMARKS = word_set(
    """
    remark remarks comment comments note notes observaciones comentarios observacoes remarques
    commentaire bemerkung bemerkungen kommentar osservazioni aciklama примечание 备注
    """
)

Misfit = Callable[[Cell], bool]


def mark_shifted_rows(table: Table, gases: list[int]) -> None:
    """Add to the table's faults each row in which the columns `gases` may have moved."""
    if not (table.sheet.delimiter and table.rows and gases):
        return
    written = table.sheet.rows  # The table's own rows are padded.
    if len(set(map(len, written[table.numbers[0] - 1 : table.numbers[-1]])) - {0}) == 1:
        return
    rows = {number: written[number - 1] for number in table.numbers}
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda n: (widths[n], n == len(table.headers), n))
    if not (gases := [index for index in gases if index < width]):
        return
    glance = list(islice((row for row in rows.values() if len(row) == width), _GLANCE))
    usual = _UsualRows(glance, table.headers, max(gases))

    shifted: list[int] = []
    short: list[int] = []
    long: list[int] = []
    for number, row in rows.items():
        # A title has no gases to move, and a row that overflows its header has its own cause.
        if len(row) == width or any(map(text_of, row[len(table.headers) :])):
            continue
        if any(is_value(row[index]) for index in gases if index < len(row)):
            gain = usual.gain_by_moving(row)
            if gain > 0:
                shifted.append(number)
            elif gain == 0:
                (short if len(row) < width else long).append(number)
    # These fit either way, so only the file's habits tell.
    for doubtful in (short, long) if len(glance) > 1 else ():
        leaves_off = doubtful is short and all(text_of(row[-1]) for row in glance)
        habits = (_HABIT, _HABIT_OF_LEAVING_OFF) if leaves_off else (_HABIT,)
        if not any(len(doubtful) >= max(least, share * len(rows)) for least, share in habits):
            shifted += (number for number in doubtful if not usual.explains(rows[number]))
    for number in shifted:
        table.faults[number] = _cause(len(rows[number]), width)


def _cause(cells: int, usual: int) -> str:
    advice = (
        "add the missing cell, empty if it has no value"
        if cells < usual
        else "look for an extra separator, as in 1,234 without quotes"
    )
    return (
        f"the row has {cells} cells where others have {usual}, "
        f"so its gases may be in the wrong columns; {advice}"
    )


class _UsualRows:
    """What the rows of the usual width hold, from the last gas on."""

    def __init__(self, rows: list[Row], headers: list[str], last_gas: int) -> None:
        self._width, self._named, self._last_gas = len(rows[0]), len(headers), last_gas
        self._least_filled = min(map(_filled_width, rows))
        # An arc lies far from the other rows, so any number fits a gas.
        self._misfits: list[Misfit] = [_is_word]
        for index in range(last_gas + 1, len(headers)):
            if index < self._width:
                self._misfits.append(_misfit_among([row[index] for row in rows]))
            elif not headers[index] or _REMARKS.intersection(words(headers[index])):
                self._misfits.append(is_value)
            else:
                self._misfits.append(lambda _: False)
        self._misfits += [is_value] * (self._width - len(headers))
        self._misfits = [cache(misfit) for misfit in self._misfits]

    def gain_by_moving(self, row: Row) -> int:
        """How many fewer cells are out of place once the row's end is in line with the others'."""
        start = self._last_gas + len(row) - self._width
        moved = row[start:] if start >= 0 else [*[""] * -start, *row]
        standing = list(row[self._last_gas :])
        if len(row) > self._width:  # A gained cell pushes no words into the last gas.
            standing[0] = ""
        return self._out_of_place(standing) - self._out_of_place(moved)

    def _out_of_place(self, cells: Row) -> int:
        return sum(misfit(cell) for misfit, cell in zip(self._misfits, cells, strict=False))

    def explains(self, row: Row) -> bool:
        """Whether a row that fits either way is better explained by how it ends."""
        surplus = len(row) - self._width
        if surplus < 0:  # Cells are lost one at a time, and left off by the handful.
            return surplus < -1 and bool(text_of(row[-1]))
        if text_of(row[-1]) and len(row) <= self._named:  # It fills in what the others leave off.
            return True
        # A stray separator at the end: moved, the row would lack a value that all the others have.
        return _filled_width(row) - surplus < self._least_filled


def _misfit_among(cells: list[Cell]) -> Misfit:
    """Tells the cells that do not belong in a column which holds these."""
    values = [cell for cell in cells if is_value(cell)]
    if len(values) <= sum(map(_is_word, cells)):
        return is_value
    sizes = [size for size in map(_size, values) if size is not None]
    low, high = (min(sizes) / _FAR, max(*sizes, 1) * _FAR) if sizes else (0, float("inf"))
    return lambda cell: _is_word(cell) if (size := _size(cell)) is None else not low <= size <= high


def _size(cell: Cell) -> float | None:
    """Near enough to compare, where the cell is a plain number."""
    text = text_of(cell).replace(",", ".")
    return float(text) if text.isascii() and text.replace(".", "", 1).isdigit() else None


def _is_word(cell: Cell) -> bool:
    return text_of(cell).lower() not in MISSING and not is_value(cell)


def _filled_width(row: Row) -> int:
    return next((end for end in range(len(row), 0, -1) if text_of(row[end - 1])), 0)
