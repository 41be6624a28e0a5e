"""What the reader says about a file: a cause and, where one settles it, an option with its choices.

A cause never spells an option, so that each interface can word it in its own terms.
"""

import shlex
from collections.abc import Callable, Mapping, Sequence

from typing_extensions import TypedDict

from faultgas.domain.errors import InvalidInputError


class Choice(TypedDict):
    """A value for a message's option, and what choosing it says."""

    value: str
    label: str


class Message(TypedDict):
    """Programs match on `code`. An option without choices takes free text."""

    code: str
    cause: str
    sheet: str | None
    row: int | None
    column: int | None
    option: str | None
    choices: list[Choice]


class Column(TypedDict):
    """A column of the file, and the field that it was read as; null if it was not used."""

    sheet: str | None
    column: int
    header: str
    field: str | None
    #: What names this column in a mapping: `map=KEY=FIELD`.
    key: str
    #: Its first few different values.
    cells: list[str]


def message(
    code: str,
    cause: str,
    option: str | None = None,
    choices: Mapping[str, str] | None = None,
    *,
    sheet: str | None = None,
    row: int | None = None,
    column: int | None = None,
) -> Message:
    """`choices` gives each value's label."""
    return Message(
        code=code,
        cause=cause,
        sheet=sheet,
        row=row,
        column=column,
        option=option,
        choices=[Choice(value=value, label=label) for value, label in (choices or {}).items()],
    )


def as_parameter(option: str, value: str) -> str:
    return f"{option}={value}"


def as_flag(option: str, value: str) -> str:
    return f"--{option.replace('_', '-')} {shlex.quote(value)}"


def worded(said: Message, spell: Callable[[str, str], str] = as_parameter) -> str:
    """The cause, and then its choices as one interface spells them."""
    option = said["option"]
    if option is None:
        return said["cause"]
    ways = [f"{spell(option, c['value'])} ({c['label']})" for c in said["choices"]]
    *others, last = ways or [spell(option, "COLUMN=FIELD" if option == "map" else "NAME")]
    return f"{said['cause']} Give {', '.join(others)}{' or ' * bool(others)}{last}."


class FileError(InvalidInputError):
    """A file, sheet or row that cannot be read as it stands."""

    def __init__(self, said: Message, columns: list[Column] | None = None) -> None:
        super().__init__(worded(said))
        self.message = said
        #: The columns as far as they were understood, so that a user can be asked about each.
        self.columns = columns or []

    def members(self) -> dict[str, object]:
        """What this adds to problem details."""
        return {"message": self.message, "columns": self.columns}


def wrong_format(kind: str) -> FileError:
    first = "Unpack it, and give the table" if kind.endswith("archive") else "Save the table"
    cause = f"This file is {kind}. {first} as CSV, XLSX, XLS or ODS."
    return FileError(message("format", cause))


def listed(names: Sequence[str], most: int = 8) -> str:
    """Users' words in quotes, as many as a sentence can hold."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(repr(name[:60]) for name in names[:most]) + more
