"""From a table's cells to its samples. Each column is converted whole, each distinct text once."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import TypeVar, cast

from faultgas.domain.channels import ALL_NINES, plain_ppm
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import FAULT_GASES, GASES, KEY_GASES
from faultgas.domain.samples import Sample, parse_sample
from faultgas.domain.values import Source
from faultgas.tables.assets import assets_as_written
from faultgas.tables.cells import UNCALCULATED, Cell, text_of
from faultgas.tables.dates import DateReader
from faultgas.tables.equipment import equipment_fields
from faultgas.tables.fields import DETAIL_NAMES, Mapping
from faultgas.tables.messages import FileError, listed, message
from faultgas.tables.numbers import SIMPLE, NumberReader, signed
from faultgas.tables.options import ReadOptions
from faultgas.tables.plain_text import unescape
from faultgas.tables.rows import FileRow
from faultgas.tables.sources import monitored_rows, source_named
from faultgas.tables.table import Table
from faultgas.tables.units import (
    PPM_IN_A_PERCENT,
    Columns,
    check_magnitudes,
    furfural_factor,
    gases_in_percent,
    is_far_too_small,
    row_unit,
    scaled,
    too_small,
)
from faultgas.tables.vocabulary import SUMMARY_WORDS, plain, word_set

Key = TypeVar("Key")
Value = TypeVar("Value")
#: By a row's index in its table, why it has no sample.
Causes = dict[int, InvalidInputError]

_NO_GASES = InvalidInputError("the row has no gas values")
_SUMMARY = InvalidInputError("the row sums up the others")
_PLAIN_COLUMN = re.compile(rf"(?:(?>{SIMPLE.pattern})\0)*+")
#: An instrument that is over its range has found a great deal of gas, and has not failed.
_OVER_RANGE = ">≥"
_WHOLE_NUMBER = re.compile(r"-?[0-9](?:[.,]0+)?")
_YES = word_set("true yes y x t si sim oui ja evet да 是 exclude excluded")
_NO = word_set("false no n f nao non nein hayir нет 否 -") | {""}


def read_rows(
    table: Table, mapping: Mapping, options: ReadOptions, number: NumberReader, date: DateReader
) -> list[FileRow]:
    """A bad row spoils only itself. FileError means that the whole table is in doubt."""
    faults = _faults_of_layout(table)
    measured = _measurements(table, mapping, options, number, faults)
    skipped = _no_samples(table, measured, faults)
    fields: dict[str, Sequence[object]] = dict(measured)
    if "age_years" in table.columns:
        fields["age_years"] = _numbers(table, "age_years", table.cells("age_years"), number)
    if "source" in table.columns:
        fields["source"] = _each(table, table.cells("source"), source_named, faults)
    for name in ("id", "position"):
        if name in table.columns:
            fields[name] = [unescape(text_of(cell)) or None for cell in table.cells(name)]
    for name, words in equipment_fields(table, options).items():
        fields[name] = words
        faults |= {at: word for at, word in enumerate(words) if isinstance(word, FileError)}
    if "shared_oil" in table.columns:
        fields["shared_oil"] = _each(table, table.cells("shared_oil"), _truth, faults)
    if "sampled_at" in table.columns:
        moments = list(zip(table.cells("sampled_at"), table.cells("time"), strict=True))
        for at in skipped:
            moments[at] = (None, None)
        fields["sampled_at"] = _each(table, moments, lambda cells: date(*cells), faults)
    excluded = _each(table, table.cells("exclude"), _truth, faults)
    faults |= _uncalculated(table)

    rows, causes = [], faults | skipped
    assets = assets_as_written(table, options.asset)
    monitored = cache(partial(monitored_rows, assets, fields))
    for at, (gases, rest) in enumerate(_by_row(fields, len(table.rows))):
        sample = causes.get(at) or _parsed(gases, rest, options.source)
        # One bad channel of a monitor must not discard the others.
        in_doubt = not isinstance(sample, Sample) and at not in causes and not options.source
        if in_doubt and at in monitored():
            sample = _parsed(gases, rest, "monitor")
        aside = bool(excluded[at]) and isinstance(sample, Sample)
        ignorable = at in skipped or (bool(excluded[at]) and not aside)
        rows.append(
            FileRow(table, table.numbers[at], table.rows[at], assets[at], sample, ignorable, aside)
        )
    return rows


def _by_row(
    fields: dict[str, Sequence[object]], count: int
) -> Iterator[tuple[Sequence[float], dict[str, object]]]:
    """Each row's gases from the columns that hold only plain numbers, and its other fields."""
    plain_gases = {gas: ppm for gas in GASES if (ppm := plain_ppm(fields.get(gas, ())))}
    gases = zip(*(plain_gases.get(gas, repeat(math.nan, count)) for gas in GASES), strict=True)
    names = [name for name in fields if name not in plain_gases]
    values = zip(*map(fields.__getitem__, names), strict=True) if names else repeat((), count)
    return zip(gases, map(dict, map(zip, repeat(names), values)), strict=True)


def _parsed(
    gases: Sequence[float], fields: dict[str, object], source: Source | None
) -> Sample | InvalidInputError:
    try:
        return parse_sample(fields, source=source, gases=gases)
    except InvalidInputError as error:
        return error.with_traceback(None)


def _each(
    table: Table, cells: Sequence[Key], convert: Callable[[Key], Value], faults: Causes
) -> list[Value | None]:
    """A column converted. ValueError spoils the rows of that cell, and FileError the table."""
    known: dict[Key, Value] = {}
    wrong: dict[Key, InvalidInputError] = {}
    for cell in dict.fromkeys(cells):
        try:
            known[cell] = convert(cell)
        except ValueError as cause:
            wrong[cell] = InvalidInputError(str(cause))
        except FileError as doubt:
            raise _placed(doubt, table, cells.index(cell)) from None
    if wrong:
        for at, cell in enumerate(cells):
            if cell in wrong:
                faults.setdefault(at, wrong[cell])
    return list(map(known.get, cells))


def _placed(doubt: FileError, table: Table, at: int, name: str | None = None) -> FileError:
    said, number = doubt.message.copy(), table.numbers[at]
    under = f", under {table.header(name)!r}" if name else ""
    said["cause"] = f"In {table.place(number)}{under}: {said['cause']}"
    said["sheet"], said["row"] = table.sheet.name, number
    return FileError(said)


def _numbers(table: Table, name: str, cells: list[Cell], number: NumberReader) -> list[Cell]:
    distinct = list(dict.fromkeys(cells))
    known: dict[Cell, Cell] = {}
    if set(map(type, distinct)) == {str}:
        joined = "\0".join(cast(list[str], distinct)) + "\0"
        if _PLAIN_COLUMN.fullmatch(joined) and joined.count("\0") == len(distinct):
            numbers = map(float, joined[:-1].replace(",", ".").split("\0"))
            known.update(zip(distinct, numbers, strict=True))
            return list(map(known.get, cells))
    for cell in distinct:
        try:
            if isinstance(cell, str):
                known[cell] = ppm = number(cell.lstrip(_OVER_RANGE))
                if isinstance(ppm, float) and ppm in ALL_NINES and cell[0] in _OVER_RANGE:
                    known[cell] = ppm // 1 + 1  # Stored as nines, it could pass for a failure code.
        except FileError as doubt:
            raise _placed(doubt, table, cells.index(cell), name) from None
    if over := [text_of(c) for c in known if text_of(c).startswith(tuple(_OVER_RANGE))]:
        cause = f"Under {table.header(name)!r}, {listed(over, 3)} counts as that number."
        table.notes.append(message("over_range", cause, sheet=table.sheet.name))
    return list(map(known.get, cells, cells))


def _measurements(
    table: Table, mapping: Mapping, options: ReadOptions, number: NumberReader, faults: Causes
) -> Columns:
    """The gases and water in ppm, and furfural in ppb."""
    percent = gases_in_percent(table, mapping, options)
    by_row = _each(table, table.cells("unit"), row_unit, faults) if "unit" in table.columns else []
    signs = {name: index for index, name in table.helping.items() if name in GASES}
    columns: Columns = {}
    for name in (name for name in (*GASES, "water", "furfural") if name in table.columns):
        cells = table.cells(name)
        if name in signs:
            cells = list(map(signed, table.column(signs[name]), cells))
        if name in percent:
            cells = [cell.rstrip("% ") if isinstance(cell, str) else cell for cell in cells]
        cells = _numbers(table, name, cells, number)
        if name in percent:
            cells = [scaled(cell, PPM_IN_A_PERCENT) for cell in cells]
        elif name in GASES and PPM_IN_A_PERCENT in by_row:
            cells = [scaled(cell, factor or 1) for cell, factor in zip(cells, by_row, strict=True)]
        elif name == "furfural" and (factor := furfural_factor(table, cells, options)) != 1:
            if factor is None:
                del table.columns[name]
                continue
            cells = [scaled(cell, factor) for cell in cells]
        columns[name] = cells
    check_magnitudes(table, columns, percent, options)
    if options.unit is None and "co" in columns:
        # One laboratory among several may report in percent.
        for at, co in enumerate(columns["co"]):
            if type(co) is float and 0 < co < 1:
                key_gases = [columns[gas][at] for gas in KEY_GASES if gas in columns]
                oxides = [columns[gas][at] for gas in ("co", "co2") if gas in columns]
                if is_far_too_small(key_gases, oxides):
                    faults.setdefault(at, InvalidInputError(too_small(table)["cause"]))
    return columns


def _truth(cell: Cell) -> bool:
    word = plain(text_of(cell))
    if _WHOLE_NUMBER.fullmatch(word):
        return word.strip("-0.,") != ""
    if word not in _YES and word not in _NO:
        raise ValueError(f"cannot read {text_of(cell)[:40]!r} as yes or no")
    return word in _YES


def _faults_of_layout(table: Table) -> Causes:
    causes = dict(table.faults)
    if not table.turned:
        for number in table.sheet.broken:
            causes[number] = "the row is not valid CSV; look for a stray quotation mark"
    width = len(table.headers)
    if table.sheet.delimiter and max(map(len, table.rows)) > width:
        for number, row in zip(table.numbers, table.rows, strict=True):
            if any(map(text_of, row[width:])):
                causes.setdefault(
                    number, f"the row has {len(row)} cells and the header has {width}"
                )
    return _by_index(table, causes)


def _by_index(table: Table, causes: dict[int, str]) -> Causes:
    numbered = enumerate(table.numbers if causes else ())
    return {at: InvalidInputError(causes[number]) for at, number in numbered if number in causes}


def _uncalculated(table: Table) -> Causes:
    causes: Causes = {}
    for name in table.columns.keys() - DETAIL_NAMES.keys() if table.sheet.name else ():
        cause = (
            f"{table.header(name)!r} holds a formula that was never calculated. "
            "Open the workbook in a spreadsheet, recalculate it and save it."
        )
        error = FileError(message("uncalculated", cause, sheet=table.sheet.name))
        causes |= {at: error for at, cell in enumerate(table.cells(name)) if cell == UNCALCULATED}
    return causes


def _no_samples(table: Table, measured: Columns, faults: Causes) -> Causes:
    """The rows that are neither samples nor mistakes."""
    empty: Iterable[int] = range(len(table.rows))
    for name in (name for name in (*FAULT_GASES, "water", "furfural") if name in measured):
        cells = measured[name]
        empty = [at for at in empty if cells[at] is None]
    broken = table.sheet.broken | table.faults.keys()
    skipped = {at: _NO_GASES for at in empty if at not in faults or table.numbers[at] not in broken}
    first = table.column(0)
    summaries = {
        cell
        for cell in set(first)
        if isinstance(cell, str) and len(cell) < 12 and plain(cell).rstrip(":") in SUMMARY_WORDS
    }
    for at, day in enumerate(table.cells("sampled_at") if summaries else ()):
        if first[at] in summaries and day in (None, "", first[at]):
            skipped[at] = _SUMMARY
    return skipped | _by_index(table, table.asides)
