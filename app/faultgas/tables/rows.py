"""A user's file once it has been read: its tables, its rows with their samples, and the notes."""

from dataclasses import dataclass, field
from typing import Literal

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Sample
from faultgas.tables.asset_names import DETAIL_PREFIX as DETAIL_PREFIX
from faultgas.tables.layout import Table, text_of
from faultgas.tables.messages import Column, FileError, Message, message
from faultgas.tables.plain_text import unescape
from faultgas.tables.sheets import Row


@dataclass(slots=True)
class FileRow:
    """A row of a table, with its sample or the reason that it has none."""

    table: Table
    #: As a spreadsheet numbers it.
    number: int
    cells: Row
    asset: str | None
    sample: Sample | InvalidInputError
    #: The row is no sample and no mistake: it has no values, or sums up the others.
    skipped: bool = False
    #: Its owner set the sample aside.
    excluded: bool = False

    def text(self, name: str | int | None) -> str:
        """The cell of a field, or "" if the table lacks it."""
        index = self.table.columns.get(name) if isinstance(name, str) else name
        return "" if index is None else unescape(text_of(self.cells[index]))

    def under(self, header: str) -> str:
        """The cell under a header, in any case, or "" if the table lacks it."""
        index = self.table.positions.get(header.lower())
        return "" if index is None else unescape(text_of(self.cells[index]))

    @property
    def place(self) -> str:
        sheet = self.table.sheet.name
        return f"row {self.number}" if sheet is None else f"sheet {sheet!r}, row {self.number}"


@dataclass
class SampleFile:
    tables: list[Table]
    rows: list[FileRow] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    #: What the file says of each asset, such as its serial number, as text.
    details: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def entries(self) -> list[FileRow]:
        return [row for row in self.rows if not row.skipped]

    @property
    def skipped(self) -> list[FileRow]:
        return [row for row in self.rows if row.skipped]

    def columns(self) -> list[Column]:
        return [
            Column(sheet=t.sheet.name, column=i + 1, header=h, field=f, key=h, cells=[])
            for t in self.tables
            for i, h in enumerate(t.headers)
            for f in [next((name for name, at in t.columns.items() if at == i), None)]
            if h or f
        ]

    def require(self, name: Literal["sampled_at", "asset", "label"]) -> None:
        """Stop unless every table has this field."""
        for table in self.tables:
            if name not in table.columns and not (name == "asset" and self.rows[0].asset):
                said = message(f"no_{name}", f"There is no {name} column.", "map")
                raise FileError(said, self.columns())
