"""Works out which column holds what: from the mapping, then the headers, then the cells."""

import re
from collections.abc import Callable

from faultgas.domain.compartments import compartment_named, tap_changer_named
from faultgas.domain.fluids import fluid_named
from faultgas.domain.gases import ENGLISH_NAMES, GASES, KEY_GASES
from faultgas.tables.cells import Cell, text_of
from faultgas.tables.dates import is_date
from faultgas.tables.equipment_columns import find_equipment, note_tap_changers
from faultgas.tables.fields import FIELD_NAMES, IGNORE, SHEET_KEY, Mapping
from faultgas.tables.headers import gas_misspelt, gas_named, is_unit, other_unit, rank
from faultgas.tables.layouts.titles import add_statements
from faultgas.tables.look_alikes import find_asset, find_date
from faultgas.tables.messages import FileError, listed, message
from faultgas.tables.numbers import SIGNS, is_value
from faultgas.tables.options import ReadOptions
from faultgas.tables.sources import source_named
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import FIELD_WORDS, LATER_DATES, UNIT_WORDS, words

_YEAR_OR_COUNT = re.compile(r"\d{1,4}(?:[.,]\d+)?")
_ANY_TRANSFORMER = ("transformer", "power transformer", "xfmr")
#: A name of at most this length, such as TR-01, is likely to be used at many places.
_LOCAL_NAME = 6


def find_columns(table: Table, mapping: Mapping, options: ReadOptions) -> None:
    """Fill in `table.columns`. Where a column is in doubt, the error says why."""
    mapped = {index: mapping[key] for index, key in table.mapped(mapping).items()}
    if SHEET_KEY in mapping and table.sheet.name:
        index = table.add_column("Sheet", [table.sheet.name] * len(table.rows))
        mapped[index] = mapping[SHEET_KEY]
    claims: dict[str, list[int]] = {}
    for index, field in mapped.items():
        claims.setdefault(field, []).append(index)
    table.helping = dict.fromkeys(claims.pop(IGNORE, ()), IGNORE)
    free = [index for index in table.unused() if index not in mapped]
    for gas in (gas for gas in GASES if gas not in claims):
        named = [index for index in free if gas_named(table.headers[index]) == gas]
        if found := [i for i in named if not other_unit(table.headers[i])] or named[:1]:
            claims[gas] = found
    table.columns = {field: indices[0] for field, indices in claims.items()}
    _find_signs(table)
    site = _find_by_header(table)

    _refuse_rivals(table, claims)
    _refuse_misspelling(table)
    find_date(table)
    find_equipment(table, options)
    add_statements(table, options.asset is not None)
    find_asset(table, options.asset)
    if site is not None and {"asset", "sampled_at"} <= table.columns.keys():
        _refuse_shared_names(table, site)
    _note_missing_gases(table)
    if "compartment" not in table.columns and not options.compartment:
        note_tap_changers(table)


def _find_signs(table: Table) -> None:
    """A column of "<" just before a gas marks its non-detects."""
    unused = table.unused()
    for gas in (gas for gas in GASES if gas in table.columns):
        before = table.columns[gas] - 1
        if before in unused and table.holds(before, lambda cell: text_of(cell) in SIGNS):
            table.helping[before] = gas


def _find_by_header(table: Table) -> int | None:
    """A substation is returned and not used, since most files name their transformers in full."""
    columns, site = table.columns, None
    free = {i: table.headers[i] for i in table.unused() if not gas_named(table.headers[i])}
    for index, header in list(free.items()):
        found = set(words(header))
        if found and found <= UNIT_WORDS and any(map(is_unit, table.values(index))):
            columns.setdefault("unit", index)
            del free[index]
    for field in (field for field in FIELD_WORDS if field not in columns):
        ranked = sorted((r, i) for i, header in free.items() if (r := rank(header, field)))
        fitting = [index for (tier, *_), index in ranked if _fits(table, index, field, tier)]
        if not fitting:
            continue
        # An export has a column for everything, and its owner fills in only some.
        fitting.sort(key=lambda index: next(table.filled(index), None) is None)
        if field == "site":
            site = fitting[0]
        else:
            columns[field] = fitting[0]
        del free[fitting[0]]
    if "sampled_at" in columns and "time" not in columns:
        clock = FIELD_WORDS["sampled_at"][2]
        for index, header in free.items():
            found = set(words(header))
            if rank(header, "sampled_at") and found & clock and not found & LATER_DATES:
                columns.setdefault("time", index)
    return site


def _fits(table: Table, index: int, field: str, tier: int) -> bool:
    """Some headers have two meanings, which the cells tell apart."""

    def names_any(named: Callable[[str], object]) -> bool:
        return any(named(value[:80]) for value in table.values(index)[:200])

    if table.is_own_export:
        return True
    match field:
        case "asset":  # "Equipment" may say which kind was sampled, rather than which unit.
            return not _holds_kinds_of_equipment(table, index)
        case "sampled_at":
            years = (_YEAR_OR_COUNT.fullmatch(text_of(cell)) for cell in table.filled(index))
            return not all(years) or not any(table.filled(index))
        case "source":
            return names_any(source_named)
        case "site" if tier:  # "Location" may be where on the transformer the oil was drawn.
            return not table.holds(index, lambda cell: bool(compartment_named(text_of(cell)[:80])))
        case "fluid" if tier:
            typed = len(words(table.headers[index])) > 1 and not table.holds(index, is_value)
            return typed or names_any(fluid_named)
        case "compartment" if tier > 1:
            return names_any(compartment_named)
        case "tap_changer":
            return names_any(tap_changer_named)
        case "position":  # not a tap position, a count of phases or a sampling valve
            several = len(table.values(index)) > 1 or "compartment" in table.columns
            return several and not table.holds(index, is_value) and not names_any(_is_main_tank)
        case "water" | "furfural" | "year_built":
            return not table.holds(index, _is_word)
    return True


def _holds_kinds_of_equipment(table: Table, index: int) -> bool:
    def is_kind(cell: Cell) -> bool:
        text = text_of(cell)[:80]
        return not any(map(str.isdigit, text)) and compartment_named(text) is not None

    if not table.holds(index, is_kind):
        return False
    values = table.values(index)  # A power station may well call its units "Main" and "GSU".
    generic = all(value.lower() in _ANY_TRANSFORMER for value in values)
    return generic or (all(map(is_kind, values)) and not all(map(_is_main_tank, values)))


def _is_main_tank(text: str) -> bool:
    return compartment_named(text) == "main_tank"


def _is_word(cell: Cell) -> bool:
    return text_of(cell)[:3].isalpha() and len(text_of(cell)) > 2 and not is_value(cell)


def _refuse_rivals(table: Table, claims: dict[str, list[int]]) -> None:
    for field, indices in claims.items():
        if len(indices) > 1:
            line = "row" if table.turned else "column"
            named = [f"{table.headers[i]!r} in {line} {table.positions[i]}" for i in indices]
            cause = f"{' and '.join(named)} are both read as {FIELD_NAMES[field]}."
            choices = {
                f"#{table.positions[index]}={IGNORE}": f"leave out {name}"
                for index, name in zip(indices, named, strict=True)
            }
            raise FileError(message("two_columns", cause, "map", choices, sheet=table.sheet.name))


def _refuse_misspelling(table: Table) -> None:
    """A header that looks like one of the absent gases was probably meant to be that gas."""
    missing = frozenset(GASES) - table.columns.keys()
    for index in table.unused() if missing else ():
        header = table.headers[index]
        gas = gas_misspelt(header, missing)
        if gas and not table.holds(index, lambda cell: _is_word(cell) or is_date(cell)):
            name = ENGLISH_NAMES[gas]
            cause = f"There is no column for {name}, and {header!r} looks like a misspelling of it."
            raise table.doubt(index, "misspelt_gas", cause, gas, f"it is {name}")


def _refuse_shared_names(table: Table, site: int) -> None:
    """Many substations have a T1, and their histories must not be mixed."""
    sites: dict[str, str] = {}
    vague = (rank(table.headers[site], "site") or (0,))[0]
    for pair in dict.fromkeys(zip(table.cells("asset"), table.column(site), strict=True)):
        asset, place = map(text_of, pair)
        if vague and len(asset) > _LOCAL_NAME:
            continue
        if asset and place and sites.setdefault(asset, place).lower() != place.lower():
            cause = f"{asset!r} appears at both {sites[asset]!r} and {place!r}."
            choices = {"site": "they are two transformers", IGNORE: "it is one that was moved"}
            raise FileError(table.about(site, "two_sites", cause, choices))


def _note_missing_gases(table: Table) -> None:
    missing = [gas for gas in KEY_GASES if gas not in table.columns]
    if not missing:
        return
    *others, last = (ENGLISH_NAMES[gas] for gas in missing)
    cause = f"No {', '.join(others)}{' or ' * bool(others)}{last} column was found."
    numeric = [index for index in table.unused() if table.holds(index, is_value)]
    if numeric:
        cause += f" There are unread numbers in {listed([table.title_of(i) for i in numeric])}."
    choices = {
        f"{table.key(index)}={gas}": f"{table.title_of(index)!r} is {ENGLISH_NAMES[gas]}"
        for index in numeric
        for gas in missing
        if len(numeric) * len(missing) <= 4
    }
    option = "map" if numeric else None
    table.notes.append(message("missing_gas", cause, option, choices, sheet=table.sheet.name))
