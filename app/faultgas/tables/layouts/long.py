"""One gas to a row, as laboratory systems and historians export it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from operator import itemgetter

from faultgas.domain.names import fold
from faultgas.tables.cells import Cell, Row, Sheet, check_cells, check_columns, text_of
from faultgas.tables.dates import is_date
from faultgas.tables.fields import IGNORE, Mapping
from faultgas.tables.headers import gas_named, is_unit, other_unit, rank
from faultgas.tables.layouts.across import fill
from faultgas.tables.layouts.shifts import mark_shifted_rows
from faultgas.tables.layouts.tags import split_tags
from faultgas.tables.layouts.titles import stated_in
from faultgas.tables.messages import FileError, listed, message
from faultgas.tables.numbers import SIGNS, is_value, signed
from faultgas.tables.plain_text import printable
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import NOT_A_SAMPLE, VALUE_WORDS, words

#: The fields that tell one sample from another.
_IDENTITY = ("asset", "site", "sampled_at", "compartment", "position", "source")
_SECONDS = re.compile(r"(?<=\d:\d\d):\d\d(?:[.,]\d+)?")


def table_of_results(sheet: Sheet, at: int, gas_rows: list[int], mapping: Mapping) -> Table | None:
    """The rows gathered into samples, or None if the sheet's columns are its samples."""
    above = range(gas_rows[0] - 1, -1, -1)
    start = next((index for index in above if _is_header(sheet.rows[index], at)), None)
    if start is None:
        return None
    check_columns(len(sheet.rows[start]))
    results = Table(sheet, list(map(text_of, sheet.rows[start])), titles=sheet.rows[:start])
    fill(results, start + 1, None)
    if not any(rank(header, "asset") for i, header in enumerate(results.headers) if i != at):
        split_tags(results, at)
    gases = Table(sheet, results.headers)
    named = set(gas_rows)
    gases.rows = [r for r, n in zip(results.rows, results.numbers, strict=True) if n - 1 in named]

    mapped = {index: mapping[key] for index, key in results.mapped(mapping).items()}
    others = [index for index in range(len(results.headers)) if index != at]
    units = [i for i in others if gases.holds(i, lambda cell: is_unit(text_of(cell)))]
    identity = [
        index
        for index in others
        if index not in units
        and (
            mapped[index] in (*_IDENTITY, "time")
            if index in mapped
            else any(rank(results.headers[index], name) for name in _IDENTITY)
            or gases.holds(index, is_date)
        )
    ]
    ids = [i for i in others if mapped.get(i) == "id" or rank(results.headers[i], "id")]
    numeric = [i for i in others if i not in (*identity, *ids) and gases.holds(i, is_value)]
    if any(is_date(row[i]) for row in results.rows[: gas_rows[0] - start] for i in numeric):
        return None  # Dates head the columns of a certificate.
    value = _value_column(results, numeric, mapped) if identity or ids else None
    if value is None:
        return None
    mark_shifted_rows(results, [value])
    _mark_bad_values(results, value, others)
    signs = [i for i in others if (found := set(gases.values(i))) and found <= SIGNS]
    rest = [index for index in others if index not in (value, *units[:1], *signs[:1])]
    keys = _sample_keys(results, at, identity, [i for i in rest if i not in identity])
    return _pivot(results, keys, rest, at, value, units[:1], signs[:1])


def _is_header(row: Row, at: int) -> bool:
    filled = [cell for cell in row if text_of(cell)]
    named = len(filled) > 2 and bool(row[at:]) and bool(text_of(row[at]))
    form = any(text_of(cell).endswith(":") for cell in filled) and stated_in(row)
    return named and not form and not any(is_value(cell) or is_date(cell) for cell in filled)


def _mark_bad_values(results: Table, value: int, others: list[int]) -> None:
    """A historian goes on giving a number, often 0, while its quality is "Bad"."""
    for index in (i for i in others if {"quality", "status"} & set(words(results.headers[i]))):
        for at, row in enumerate(results.rows):
            if text_of(row[index]).lower().startswith("bad"):
                results.rows[at] = [*row[:value], row[index], *row[value + 1 :]]


def _value_column(results: Table, numeric: list[int], mapped: dict[int, str]) -> int | None:
    for index, name in mapped.items():
        if name == "value":
            return index
    said = {i: set(words(results.headers[i])) for i in numeric if mapped.get(i) != IGNORE}
    possible = [index for index, found in said.items() if not found & NOT_A_SAMPLE]
    possible = [index for index in possible if said[index] & VALUE_WORDS] or possible
    if len(possible) > 1:
        names = listed([results.title_of(index) for index in possible])
        cause = f"The gases are one to a row, and their values could be in {names}."
        choices = {f"{results.key(i)}=value": results.title_of(i) for i in possible}
        said_so = message("value_column", cause, "map", choices, sheet=results.sheet.name)
        raise FileError(said_so, results.described())
    return possible[0] if possible else None


def _sample_keys(results: Table, at: int, identity: list[int], others: list[int]) -> list[object]:
    """For each row, what it shares with the other rows of its sample.

    Where a gas repeats, another column must tell the samples apart, such as a sample number. It is
    one that makes no more samples than the repeats call for.
    """
    keys = _identities(results, identity, str)
    if 2 * len(set(keys)) > len(keys):  # A historian stamps each gas as it arrives.
        keys = _identities(results, identity, partial(_SECONDS.sub, ""))
    repeats: dict[object, int] = {}
    for (shared, _), count in Counter(zip(keys, results.column(at), strict=True)).items():
        repeats[shared] = max(count, repeats.get(shared, 0))
    needed = sum(repeats.values())
    for index in others if needed > len(repeats) else ():
        finer: list[object] = list(zip(keys, results.column(index), strict=True))
        if len(set(finer)) <= needed:
            keys = finer
    return keys


def _identities(results: Table, identity: list[int], kept: Callable[[str], str]) -> list[object]:
    keys: list[object] = []
    folded = cache(lambda cell: fold(printable(kept(text_of(cell)))))
    for row in results.rows:
        key = tuple(folded(row[index]) for index in identity)
        # A report may name the sample only on its first row.
        keys.append(key if any(key) or not keys else keys[-1])
    return keys


def _pivot(
    results: Table,
    keys: list[object],
    rest: list[int],
    at: int,
    value: int,
    unit: list[int],
    sign: list[int],
) -> Table:
    """`unit` and `sign` each hold one column or none."""
    names = [text_of(cell) for cell in results.column(at)]
    units = [text_of(row[unit[0]]) if unit else "" for row in results.rows]
    # Spellings of one gas share a column, unless they are tags, which may be of two transformers.
    analytes = {n: (gas_named(n) if len(words(n)) == 1 else None) or n for n in set(names)}
    stated = other_unit(results.headers[value]) or ""
    first: dict[str, tuple[str, str]] = {}
    for (name, its_unit), _ in Counter(zip(names, units, strict=True)).most_common():
        if name and name != results.headers[at]:
            first.setdefault(analytes[name], (name, its_unit or stated))
    slots = {analyte: len(rest) + index for index, analyte in enumerate(first)}
    check_columns(len(rest) + len(slots))
    check_cells(len(set(keys)) * (len(rest) + len(slots)))

    headers = [results.headers[i] for i in rest] + [" ".join(p).strip() for p in first.values()]
    positions = [i + 1 for i in rest] + [len(results.headers) + n + 1 for n in range(len(slots))]
    table = Table(results.sheet, headers, positions=positions, titles=results.titles)
    table.notes = results.notes
    askew = results.sheet.broken | results.faults.keys()
    samples: dict[object, tuple[int, list[Cell]]] = {}
    for key, number, row, name, its_unit in zip(
        keys, results.numbers, results.rows, names, units, strict=True
    ):
        if name == results.headers[at]:
            continue
        if key not in samples:
            samples[key] = number, [*(row[i] for i in rest), *[None] * len(slots)]
        opening, cells = samples[key]
        if number in askew or any(map(text_of, row[len(results.headers) :])):
            table.faults[opening] = f"the cells of row {number} do not line up with the header"
        if not name or not text_of(row[value]):
            continue
        slot, usual = slots[analytes[name]], first[analytes[name]][1]
        cell = signed(row[sign[0]], row[value]) if sign else row[value]
        if its_unit not in ("", usual) and other_unit(its_unit) != other_unit(usual):
            if gas_named(name) or rank(name, "furfural"):
                table.faults[opening] = f"{name} is in {its_unit} in row {number}, not in {usual}"
        elif cells[slot] not in (None, cell) and gas_named(name):
            table.faults[opening] = f"{name} is given again in row {number}, with another value"
        cells[slot] = cell
    table.numbers = list(map(itemgetter(0), samples.values()))
    table.rows = [cells for _, cells in samples.values()]
    return table
