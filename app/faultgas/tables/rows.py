"""A user's file once it has been read: its tables, its rows with their samples, and the notes."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Sample
from faultgas.tables.cells import Row, text_of
from faultgas.tables.look_alikes import ask_for_asset
from faultgas.tables.messages import Column, FileError, Message, message
from faultgas.tables.options import DecimalMark
from faultgas.tables.plain_text import unescape
from faultgas.tables.table import Table


class FileRow(Struct, gc=False):
    """A row of a table, with its sample or the reason that it has none."""

    table: Table
    #: As a spreadsheet numbers it. On a certificate, the number of the sample's column.
    number: int
    cells: Row
    asset: str | None
    sample: Sample | InvalidInputError
    #: The row is no sample and no mistake: it has no values, or sums up the others.
    skipped: bool = False
    #: Its owner set the sample aside.
    excluded: bool = False
    #: Where `asset` is the spelling of other rows, the one that this row has.
    respelt_from: str | None = None

    @property
    def asset_as_written(self) -> str | None:
        return self.respelt_from or self.asset

    def text(self, name: str) -> str:
        """The cell of a field, or "" if the table lacks it."""
        return self._text(self.table.columns.get(name))

    def under(self, header: str) -> str:
        """The cell under a header, in any case, or "" if the table lacks it."""
        return self._text(self.table.by_header.get(header.lower()))

    def _text(self, index: int | None) -> str:
        return "" if index is None else unescape(text_of(self.cells[index]))

    @property
    def place(self) -> str:
        return self.table.place(self.number)


@dataclass
class SampleFile:
    tables: list[Table] = field(default_factory=list)
    rows: list[FileRow] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    #: What the file says of each asset, such as its serial number, as text.
    details: dict[str, dict[str, str]] = field(default_factory=dict)
    #: The names of a workbook's sheets, read or not.
    sheets: list[str] = field(default_factory=list)
    #: Whether a sheet with gases had to be left out. A note says why.
    incomplete: bool = False
    #: How the file writes its numbers, for an answer in the same style.
    delimiter: str = ","
    decimal: DecimalMark = "point"

    def columns(self) -> list[Column]:
        return [column for table in self.tables for column in table.described()]

    def require(self, name: Literal["sampled_at", "asset", "label"]) -> None:
        """Stop unless every table has this field."""
        for table in (table for table in self.tables if name not in table.columns):
            where = "The file" if table.sheet.name is None else f"Sheet {table.sheet.name!r}"
            if name != "asset":
                lack = "sample dates" if name == "sampled_at" else "label column"
                said = message(
                    "no_column", f"{where} has no {lack}.", "map", sheet=table.sheet.name
                )
                raise FileError(said, self.columns())
            if not any(row.asset for row in self.rows if row.table is table):
                said = ask_for_asset(table, f"{where} has no asset column.", self.tables)
                raise FileError(said, self.columns())
