"""What a user can tell the reader when a file does not say it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from faultgas.domain.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from faultgas.domain.samples import Source

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]

MAX_COLUMNS = 512
#: Rows times columns, blanks included: a short row costs as much as its header is wide.
MAX_CELLS = 25_000_000


@dataclass(frozen=True)
class ReadOptions:
    #: The transformer, for a file that has no asset column.
    asset: str | None = None
    source: Source | None = None
    #: Entries of the form `COLUMN=FIELD`, where COLUMN is a header or `#` and a position.
    map: Sequence[str] = ()
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    sheet: str | None = None
    unit: Literal["ppm", "percent"] | None = None
    furfural_unit: Literal["ppb", "ppm"] | None = None
    fluid: Sequence[str] = ()
    compartment: Sequence[str] = ()
    max_rows: int = MAX_ROWS
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES


def option(name: str, value: str) -> str:
    """An option as the command and as the API spell it, for a message that both show."""
    quoted = shlex.quote(value)
    return f"--{name} {quoted} (in the API, {name}={value})"
