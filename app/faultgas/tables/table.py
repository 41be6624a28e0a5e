"""A table with one sample to a row, whichever way the sheet laid it out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import itemgetter

from faultgas.tables.cells import Cell, Row, Sheet, column_letters, text_of
from faultgas.tables.fields import IGNORE, Mapping, mapped_keys
from faultgas.tables.messages import Column, FileError, Message, message

#: The fleet's own export has columns that start so. They are for import alone.
OWN_PREFIXES = ("details.", "asset.", "event.", "diagnosis.")
_OWN_COLUMNS = ("note", "first_reported")
#: Cells that are looked at to tell what kind a column holds.
_GLANCE = 60


@dataclass(eq=False)
class Table:
    sheet: Sheet
    headers: list[str]
    #: The rows that are not empty, each at least as long as the header, and their numbers.
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    #: Where each column stands in the sheet, from 1.
    positions: list[int] = field(default_factory=list)
    #: What stands above the header.
    titles: list[Row] = field(default_factory=list)
    #: The sheet has one sample to a column, so `numbers` and `positions` change places.
    turned: bool = False
    #: The index of each field that was found, and of the columns that only add to one.
    columns: dict[str, int] = field(default_factory=dict)
    helping: dict[int, str] = field(default_factory=dict)
    #: By number, the rows that the layout shows to be wrong, and to be no samples.
    faults: dict[int, str] = field(default_factory=dict)
    asides: dict[int, str] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.positions = self.positions or list(range(1, len(self.headers) + 1))

    def column(self, index: int) -> list[Cell]:
        return list(map(itemgetter(index), self.rows))

    def cells(self, name: str) -> list[Cell]:
        """A field's column, or a column of None if the table lacks it."""
        return self.column(self.columns[name]) if name in self.columns else [None] * len(self.rows)

    def header(self, name: str) -> str:
        return self.title_of(self.columns[name])

    def title_of(self, index: int) -> str:
        return self.headers[index] or f"#{self.positions[index]}"

    def values(self, index: int) -> list[str]:
        """The different texts in a column."""
        cells = dict.fromkeys(map(itemgetter(index), self._sample_rows()))
        return list(filter(None, dict.fromkeys(map(text_of, cells))))

    def filled(self, index: int) -> Iterator[Cell]:
        return (row[index] for row in self._sample_rows() if text_of(row[index]))

    def _sample_rows(self) -> Iterable[Row]:
        if not self.asides:
            return self.rows
        numbered = zip(self.numbers, self.rows, strict=True)
        return (row for number, row in numbered if number not in self.asides)

    def holds(self, index: int, is_kind: Callable[[Cell], bool]) -> bool:
        """Whether most of a column's first cells are of a kind."""
        cells = list(islice(self.filled(index), _GLANCE))
        return 2 * sum(map(is_kind, cells)) > len(cells)

    def add_column(self, header: str, cells: list[Cell]) -> int:
        width = len(self.headers)
        self.rows = [
            [*row[:width], cell, *row[width:]] for row, cell in zip(self.rows, cells, strict=True)
        ]
        self.headers = [*self.headers, header]
        self.positions.append(max(self.positions) + 1)
        return width

    def mapped(self, mapping: Mapping) -> dict[int, str]:
        """The mapping's key for each column that it names."""
        return mapped_keys(zip(self.positions, self.headers, strict=True), mapping)

    def unused(self) -> list[int]:
        used = {*self.columns.values(), *self.helping}
        return [
            index
            for index, header in enumerate(self.headers)
            if index not in used
            and not (
                self.is_own_export and (header.startswith(OWN_PREFIXES) or header in _OWN_COLUMNS)
            )
        ]

    @cached_property
    def is_own_export(self) -> bool:
        """Its ids are exact rather than typed, and its units are the API's."""
        return "asset" in self.headers and any(h.startswith(OWN_PREFIXES[:2]) for h in self.headers)

    @cached_property
    def by_header(self) -> dict[str, int]:
        return {header.lower(): index for index, header in enumerate(self.headers)}

    def key(self, index: int) -> str:
        """What names a column in a mapping."""
        header = self.headers[index]
        unique = Counter(map(str.lower, self.headers))[header.lower()] == 1
        return header if unique and header[:1] not in ("", "#") else f"#{self.positions[index]}"

    def place(self, number: int) -> str:
        line = f"column {column_letters(number)}" if self.turned else f"row {number}"
        return line if self.sheet.name is None else f"sheet {self.sheet.name!r}, {line}"

    def about(self, index: int, code: str, cause: str, fields: dict[str, str]) -> Message:
        """A message about a column, whose choices map it to each of `fields`."""
        choices = {f"{self.key(index)}={name}": label for name, label in fields.items()}
        column = self.positions[index]
        return message(code, cause, "map", choices, sheet=self.sheet.name, column=column)

    def doubt(self, index: int, code: str, cause: str, name: str, label: str) -> FileError:
        """Stop and ask whether a column is a field, or is to be left out."""
        return FileError(self.about(index, code, cause, {name: label, IGNORE: "leave it out"}))

    def described(self) -> list[Column]:
        """The columns that have a header or any content."""
        fields = self.helping | {index: name for name, index in self.columns.items()}
        columns = []
        for index, header in enumerate(self.headers):
            first = dict.fromkeys(text_of(cell)[:40] for cell in islice(self.filled(index), 20))
            if header or first:
                columns.append(
                    Column(
                        sheet=self.sheet.name,
                        column=self.positions[index],
                        header=header,
                        field=None if fields.get(index) == IGNORE else fields.get(index),
                        key=self.key(index),
                        cells=list(first)[:3],
                    )
                )
        return columns
