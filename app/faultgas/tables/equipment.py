"""Each row's fluid and compartment, from the file's words and the user's options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from faultgas.domain.compartments import COMPARTMENT_NAMES, compartment_named, tap_changer_named
from faultgas.domain.fluids import FLUID_NAMES, fluid_named
from faultgas.tables.cells import Cell, text_of
from faultgas.tables.fields import spelling
from faultgas.tables.messages import FileError, listed, message
from faultgas.tables.numbers import MISSING
from faultgas.tables.options import ReadOptions, entries
from faultgas.tables.table import Table

#: Unknown words that get a note of their own, for each field.
_MOST_NOTES = 10


@dataclass(frozen=True)
class _Kind:
    field: str
    named: Callable[[str], str | None]
    names: dict[str, str]


_FLUID = _Kind("fluid", fluid_named, {str(key): name for key, name in FLUID_NAMES.items()})
_COMPARTMENT = _Kind(
    "compartment", compartment_named, {str(key): name for key, name in COMPARTMENT_NAMES.items()}
)


def _parse(kind: _Kind, given: Sequence[str]) -> dict[str, str]:
    """The choice for each word. The empty word stands for every row that names none known."""
    chosen = {}
    for entry in entries(given):
        word, _, choice = entry.rpartition("=")
        if kind.named(choice[:80]) is None:
            cause = f"{choice!r} is not a {kind.field}."
            raise FileError(message(f"unknown_{kind.field}", cause, kind.field, kind.names))
        chosen[spelling(word)] = choice
    return chosen


def check_options(options: ReadOptions) -> None:
    _parse(_FLUID, options.fluid)
    _parse(_COMPARTMENT, options.compartment)


def _settled(table: Table, kind: _Kind, given: Sequence[str]) -> list[Cell | FileError]:
    """For each row, a word that `parse_sample` knows, None, or the error that asks for one."""
    chosen = _parse(kind, given)
    cells = table.cells(kind.field)
    known: dict[Cell, Cell | FileError] = {}
    unknown = 0
    for cell in dict.fromkeys(cells):
        word = "" if text_of(cell).lower() in MISSING else text_of(cell)[:80]
        found = chosen.get(spelling(word)) or (word if kind.named(word) else chosen.get(""))
        known[cell] = found or None
        if word and not found:
            choices = {f"{word}={choice}": name for choice, name in kind.names.items()}
            cause = f"The {kind.field} {word!r} is not known."
            said = message(f"unknown_{kind.field}", cause, kind.field, choices)
            known[cell] = FileError(said)
            if (unknown := unknown + 1) <= _MOST_NOTES:
                table.notes.append(said)
    return list(map(known.__getitem__, cells))


def equipment_fields(table: Table, options: ReadOptions) -> dict[str, list[Cell | FileError]]:
    """The fields of a sample that describe what was sampled."""
    columns: dict[str, list[Cell | FileError]] = {}
    for kind, given in ((_FLUID, options.fluid), (_COMPARTMENT, options.compartment)):
        if given or kind.field in table.columns:
            columns[kind.field] = _settled(table, kind, given)
    if "tap_changer" in table.columns:  # Such a column also holds models that say nothing of type.
        columns["tap_changer"] = [
            tap_changer_named(text_of(cell)[:80]) for cell in table.cells("tap_changer")
        ]
    for index in (index for index, name in table.helping.items() if name == "position"):
        tanks = [text_of(cell)[:80] for cell in table.column(index)]
        columns["position"] = [None if compartment_named(t) else t or None for t in tanks]
        _note_disagreements(table, index, columns["compartment"], tanks)
    return columns


def _note_disagreements(
    table: Table, index: int, compartments: list[Cell | FileError], tanks: list[str]
) -> None:
    doubtful = [
        tank
        for word, tank in zip(compartments, tanks, strict=True)
        if compartment_named(tank) not in (None, "main_tank")
        and not isinstance(word, FileError)
        and compartment_named(text_of(word)) in (None, "main_tank")
    ]
    if doubtful:
        cause = (
            f"{table.header('compartment')!r} decides the compartment, so {len(doubtful):,} rows "
            f"whose {table.title_of(index)!r} is {listed(list(dict.fromkeys(doubtful)), 3)} were "
            "read as main tanks."
        )
        choices = {"compartment": f"let {table.title_of(index)!r} decide"}
        table.notes.append(table.about(index, "two_compartments", cause, choices))
