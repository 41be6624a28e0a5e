"""Fluids and compartments that a file gives away under a header that is not known."""

import re
from collections.abc import Callable

from faultgas.domain.compartments import compartment_named
from faultgas.domain.fluids import fluid_named
from faultgas.tables.cells import Cell, text_of
from faultgas.tables.fields import FIELD_NAMES, IGNORE, SHEET_KEY
from faultgas.tables.headers import rank
from faultgas.tables.look_alikes import use_column
from faultgas.tables.messages import listed, message
from faultgas.tables.numbers import is_value
from faultgas.tables.options import ReadOptions
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import FIELD_WORDS, word_set, words

_OLTC = re.compile(r"(?<![a-z])(?:o?ltc|tap.?changers?|diverters?|рпн)(?![a-z])", re.IGNORECASE)
_ONE_OF_THE_TANKS = re.compile(r"tank ?[a-z0-9]", re.IGNORECASE)
_FLUIDS_IN_NORMS = word_set("natural synthetic ester fr3 midel silicone mineral non not no")
#: A column with more different words than this is free text.
_MOST_KINDS = 40
#: Elsewhere in a file, these are more often something else than a fluid or a compartment.
_TOO_COMMON = frozenset(["other", "si", "se", "ne", "min", "mo", "tc", "reg", "ct", "pt", "vt"])


def find_equipment(table: Table, options: ReadOptions) -> None:
    """A fluid or a compartment other than the default, under a header that is not known."""
    kinds = {
        index: values
        for index in table.unused()
        if not table.holds(index, is_value) and len(values := table.values(index)) <= _MOST_KINDS
    }
    _find_tank(table, kinds)
    _find_monitored_tanks(table, kinds)
    for field, named, usual, given in (
        ("fluid", fluid_named, "mineral", options.fluid),
        ("compartment", compartment_named, "main_tank", options.compartment),
    ):
        for index, values in kinds.items():
            if index not in table.unused() or _describes_a_tap_changer(table.headers[index]):
                continue
            meanings = {_meaning(value, named) for value in values}
            known = table.holds(index, lambda cell: bool(_meaning(text_of(cell), named)))  # noqa: B023
            if not meanings - {None, usual} or not known or not _is_open(table, field):
                continue
            if None not in meanings and (usual in meanings or field == "fluid"):
                use_column(table, index, field, f"it holds {listed(values, 3)}")
            elif not given:
                name = FIELD_NAMES[field]
                cause = f"{table.title_of(index)!r} looks like the {name}: {listed(values, 3)}."
                raise table.doubt(index, "doubtful_column", cause, field, f"it is the {name}")
    if "fluid" not in table.columns and not options.fluid:
        _find_norms(table, kinds)


def _meaning(text: str, named: Callable[[str], str | None]) -> str | None:
    short = len(text) <= 40 and len(text.split()) <= 3 and text.lower() not in _TOO_COMMON
    return named(text) if short else None


def _describes_a_tap_changer(header: str) -> bool:
    """Under such a header, "OLTC" says that the transformer has one, and not what was sampled."""
    return bool(set(words(header)) & FIELD_WORDS["tap_changer"][0])


def _is_open(table: Table, field: str) -> bool:
    """Whether the field has no column, or only a vague one, such as a tank that is always MAIN."""
    if field not in table.columns:
        return True
    index = table.columns[field]
    vague = field == "compartment" and (rank(table.headers[index], field) or (0,))[0] > 1
    return vague and {compartment_named(v[:80]) for v in table.values(index)} <= {"main_tank"}


def _find_norms(table: Table, kinds: dict[int, list[str]]) -> None:
    """An export without a fluid still names the limits it was judged by, as in TRN_ESTER_69KV."""
    for index, values in kinds.items():
        telling = [value for value in values if _fluid_in(value)]
        if telling and "norm" in words(table.headers[index]) and index in table.unused():
            fluids = {value: _fluid_in(value) for value in telling}
            rows = list(zip(table.cells("asset"), map(text_of, table.column(index)), strict=True))
            # One sample judged as an ester must not lend its higher limits to the unit's others.
            named = {asset for asset, norm in rows if asset and norm in fluids}
            cells: list[Cell] = [
                fluids.get(norm, "mineral" if norm and asset in named else None)
                for asset, norm in rows
            ]
            table.columns["fluid"] = table.add_column("fluid", cells)
            cause = f"The fluid is taken from {table.title_of(index)!r}: {listed(telling, 3)}."
            table.notes.append(
                table.about(index, "inferred_column", cause, {IGNORE: "leave it out"})
            )
            return


def _fluid_in(norm: str) -> str | None:
    kept = [word for word in words(norm) if word in _FLUIDS_IN_NORMS]
    return fluid_named(" ".join(kept))


def _find_tank(table: Table, kinds: dict[int, list[str]]) -> None:
    """Beside the type of apparatus, TOA4's `tank` tells its like compartments apart."""
    if "compartment" not in table.columns or "position" in table.columns:
        return
    for index in kinds:
        if words(table.headers[index]) == ["tank"]:
            table.helping[index] = "position"


def _find_monitored_tanks(table: Table, kinds: dict[int, list[str]]) -> None:
    """One monitor may sample the three tanks of a bank in turn, and each has its own history."""
    if "position" in {*table.columns, *table.helping.values()}:
        return
    for index in (*kinds, *(i for name, i in table.columns.items() if name == "compartment")):
        values = table.values(index)
        if len(values) > 1 and all(map(_ONE_OF_THE_TANKS.fullmatch, values)):
            if table.columns.get("compartment") == index:
                del table.columns["compartment"]
            use_column(table, index, "position", f"it holds {listed(values, 3)}")
            return


def note_tap_changers(table: Table) -> None:
    """A name is too little to go by: to take a main tank for a tap changer would hide its arc."""
    sheet = table.sheet.name
    if sheet and _OLTC.search(sheet):
        cause = f"Sheet {sheet!r} has no compartment column, and was read as main tanks."
        choices = {f"{SHEET_KEY}=compartment": "each sheet is named for its compartment"}
        table.notes.append(message("maybe_tap_changer", cause, "map", choices, sheet=sheet))
    elif titles := [t for row in table.titles for t in map(text_of, row) if _OLTC.search(t)]:
        cause = f"The samples were read as main tanks, though a title says {listed(titles, 1)}."
        choices = {"tap_changer": "they are all of tap changers"}
        table.notes.append(message("maybe_tap_changer", cause, "compartment", choices, sheet=sheet))
    assets = table.values(table.columns["asset"]) if "asset" in table.columns else []
    if names := list(filter(_OLTC.search, assets)):
        cause = (
            f"The samples of {listed(names, 3)} were read as main tanks. If they are of tap "
            "changers, add a compartment column that says so."
        )
        table.notes.append(message("maybe_tap_changer", cause, sheet=sheet))
