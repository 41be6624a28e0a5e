"""What a user can tell the reader when a file does not say it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from faultgas.domain.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from faultgas.domain.values import Source

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
GasUnit = Literal["ppm", "percent"]
FurfuralUnit = Literal["ppb", "ppm"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    #: The transformer, for a file that has no asset column.
    asset: str | None = None
    source: Source | None = None
    #: Entries of the form `COLUMN=FIELD`, where COLUMN is a header or `#` and a position.
    map: Sequence[str] = ()
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    #: The one sheet to read, hidden or not.
    sheet: str | None = None
    #: For gases, and for furfural, whose header states no unit.
    unit: GasUnit | None = None
    furfural_unit: FurfuralUnit | None = None
    #: Entries of the form `WORD=CHOICE`, or `CHOICE` for the rows that name none that is known.
    fluid: Sequence[str] = ()
    compartment: Sequence[str] = ()
    max_rows: int = MAX_ROWS
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES


def entries(given: Sequence[str]) -> Sequence[str]:
    """The entries of a repeatable option, which a caller in Python may give as one string."""
    return [given] if isinstance(given, str) else given
