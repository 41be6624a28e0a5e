"""What a sheet states outside its table, such as "Transformer: T1" above the header."""

import re
from collections.abc import Sequence
from functools import lru_cache

from faultgas.domain.compartments import compartment_named
from faultgas.domain.fluids import fluid_named
from faultgas.tables.cells import MAX_COLUMNS, Cell, Row, text_of
from faultgas.tables.dates import is_date
from faultgas.tables.fields import FIELD_NAMES
from faultgas.tables.headers import is_unit, rank
from faultgas.tables.messages import listed, message
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import FIELD_WORDS, words

#: By field, the label as it is written and its value.
Statements = dict[str, tuple[str, Cell]]

_FIELDS = ("serial", "asset", "sampled_at", "fluid", "compartment", "manufacturer")
#: After any rank of a label.
_LAST = (9,)
_COLON = re.compile("[:：]")


@lru_cache(maxsize=1024)
def field_labelled(label: str) -> str | None:
    return next((name for name in _FIELDS if len(label) < 60 and rank(label, name)), None)


def stated_in(row: Row) -> Statements:
    """The labels of a row that have a value after them, in the same cell or the next."""
    cells = [cell for cell in row[:MAX_COLUMNS] if text_of(cell)]
    found: Statements = {}
    for cell, following in zip(cells, [*cells[1:], None], strict=False):
        label, *rest = _COLON.split(cell, 1) if isinstance(cell, str) else ("",)
        name = field_labelled(label := label.strip())
        value = (rest[0].strip() if rest else None) or following
        if name == "asset" and _says_what_was_sampled(label, text_of(value)):
            name = "compartment"
        if name and _fits(name, label, value, bool(rest)):
            _keep_best(found, name, label, value)
    return found


def _says_what_was_sampled(label: str, text: str) -> bool:
    """As "Equipment: LTC" does, which names no transformer."""
    kind = text.isalpha() and compartment_named(text[:80]) is not None
    return kind and not FIELD_WORDS["asset"][2].isdisjoint(words(label))


def _fits(name: str, label: str, value: Cell, colon: bool) -> bool:
    """Without a colon, or under a vague label, only a value of the right kind counts."""
    text = text_of(value)
    if not text or text.endswith(":") or is_unit(text):
        return False
    sure = colon and (rank(label, name) or (0,))[0] == 0
    if name == "sampled_at":
        return is_date(value)
    if name == "fluid":
        return sure or bool(fluid_named(text))
    if name == "compartment":  # "Tank: conservator" says how the main tank breathes.
        return sure or compartment_named(text) not in (None, "other")
    return colon or (any(map(str.isdigit, text)) and not is_date(value))


def _keep_best(found: Statements, name: str, label: str, value: Cell) -> None:
    if name not in found or (rank(label, name) or _LAST) < (rank(found[name][0], name) or _LAST):
        found[name] = label, value


def stated_in_all(rows: Sequence[Row]) -> Statements:
    found: Statements = {}
    for row in rows:
        for name, (label, value) in stated_in(row).items():
            _keep_best(found, name, label, value)
    return found


def add_statements(table: Table, asset_given: bool) -> None:
    """Give the table a column for each field that only its titles state."""
    opening = stated_in_all(table.titles)
    if not opening:
        return
    by_row = _by_row(table, opening)
    labels = {name: label for stated in by_row for name, (label, _) in stated.items()}
    for name, label in labels.items():
        field = "asset" if name == "serial" and "asset" not in {*labels, *table.columns} else name
        if not _is_wanted(table, field, label) or (field == "asset" and asset_given):
            continue
        cells = [stated[name][1] if name in stated else None for stated in by_row]
        table.columns[field] = table.add_column(label, cells)
        values = listed(table.values(table.columns[field]), 3)
        cause = f"The {FIELD_NAMES[field]} is taken from {label!r} outside the table: {values}."
        table.notes.append(message("from_title", cause, sheet=table.sheet.name))


def _is_wanted(table: Table, field: str, label: str) -> bool:
    if field != "sampled_at":
        return field not in table.columns
    _, _, vague = found = rank(label, field) or (1, 1, 1)
    if field in table.columns:  # The day of sampling is better than the day of the test.
        return bool((rank(table.header(field), field) or (0,))[0]) and not any(found)
    # Above many samples, a bare "Date" is the report's.
    return not vague or len(table.rows) - len(table.asides) == 1


def _by_row(table: Table, opening: Statements) -> list[Statements]:
    """What holds for each row. Titles between the rows start another transformer's samples."""
    by_row: list[Statements] = []
    stated, titles = opening, []
    for number, row in zip(table.numbers, table.rows, strict=True):
        first = next(filter(None, map(text_of, row)), "")
        if not table.turned and field_labelled(_COLON.split(first)[0].strip()) and stated_in(row):
            titles.append(row)
            table.asides[number] = "the row is a title"
        elif titles:
            further = stated_in_all(titles)
            stated, titles = further if "asset" in further else stated | further, []
        by_row.append({} if titles else stated)
    return by_row
