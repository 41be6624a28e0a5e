"""The one reader of users' files: the commands, the API, import and training all call it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.tables.assets import gather_details, unify_spellings
from faultgas.tables.cells import Cell, Sheet, check_cells, text_of, too_many_rows
from faultgas.tables.columns import find_columns
from faultgas.tables.dates import DateReader
from faultgas.tables.equipment import check_options
from faultgas.tables.fields import SHEET_KEY, Mapping, parse_map
from faultgas.tables.formats.opening import read_sheets
from faultgas.tables.headers import header_score
from faultgas.tables.history import note_history
from faultgas.tables.layouts.across import without_header
from faultgas.tables.layouts.finding import find_tables
from faultgas.tables.messages import FileError, Message, listed, message
from faultgas.tables.numbers import NumberReader, is_value, marks_in
from faultgas.tables.options import DecimalMark, ReadOptions
from faultgas.tables.rows import SampleFile
from faultgas.tables.samples import read_rows
from faultgas.tables.table import Table


def read_file(data: bytes, options: ReadOptions) -> SampleFile:
    """A bad row or sheet spoils only itself. FileError means that nothing could be read."""
    mapping = parse_map(options.map)
    check_options(options)
    sheets = read_sheets(data, options, partial(header_score, mapping=mapping))
    file = SampleFile(sheets=[sheet.name for sheet in sheets if sheet.name is not None])
    opened = _opened(sheets, options, file)

    doubts: list[FileError] = []
    found: list[Table] = []
    for sheet in opened:
        try:
            tables = find_tables(sheet, mapping)
        except FileError as doubt:
            doubts.append(doubt)
            continue
        found += tables
        if not tables and sheet.name and any(map(any, sheet.rows)):
            cause = f"Sheet {sheet.name!r} has no gas columns and was left out."
            file.notes.append(message("sheet_without_gases", cause, sheet=sheet.name))
    _check_size(found, options)
    try:
        _check_mapping(found, mapping)
        _read_tables(file, found, mapping, options, doubts)
        if not file.rows:
            raise doubts[0] if doubts else _nothing_to_read(sheets, file.tables or found)
        if all(row.skipped and not row.table.is_own_export for row in file.rows):
            cause = f"The file has no samples; in {file.rows[0].place}, {file.rows[0].sample}."
            raise doubts[0] if doubts else FileError(message("no_rows", cause))
    except FileError as error:
        error.columns = error.columns or [c for table in found for c in table.described()]
        raise

    file.incomplete = bool(doubts)
    file.notes += map(_left_out, doubts)
    file.notes += (note for table in file.tables for note in table.notes)
    unify_spellings(file)
    gather_details(file)
    note_history(file, options.asset is not None)
    file.notes = list({repr(note): note for note in file.notes}.values())
    file.delimiter = opened[0].delimiter or ","
    file.decimal = options.decimal or _decimal_mark(file)
    return file


def _opened(sheets: list[Sheet], options: ReadOptions, file: SampleFile) -> list[Sheet]:
    opened = [sheet for sheet in sheets if not sheet.unopened]
    if options.sheet is not None and not (opened and file.sheets):
        choices = {name: f"read {name!r}" for name in file.sheets}
        cause = f"The file has no sheet {options.sheet!r}."
        raise FileError(message("no_such_sheet", cause, "sheet" if choices else None, choices))
    if options.sheet is None:
        file.notes += _hidden(sheets)
    return opened


def _hidden(sheets: list[Sheet]) -> list[Message]:
    names = [sheet.name or "" for sheet in sheets if sheet.unopened]
    which = "sheet {} is hidden and was" if len(names) == 1 else "sheets {} are hidden and were"
    cause = f"The {which.format(listed(names))} left out."
    choices = {name: f"read only {name!r}" for name in names[:8]}
    return [message("hidden_sheet", cause, "sheet", choices)] if names else []


def _check_size(tables: list[Table], options: ReadOptions) -> None:
    rows = sum(len(table.rows) for table in tables)
    if rows > options.max_rows:
        raise too_many_rows(options.max_rows)
    check_cells(rows * len({header for table in tables for header in table.headers}))


def _check_mapping(tables: list[Table], mapping: Mapping) -> None:
    used = {key for table in tables for key in table.mapped(mapping).values()}
    for key, field in mapping.items() if tables else ():
        if key not in used and key != SHEET_KEY and field != "value":
            cause = f"The mapping names {key!r}, and the file has no such column."
            raise FileError(message("mapping", cause))


def _read_tables(
    file: SampleFile,
    found: list[Table],
    mapping: Mapping,
    options: ReadOptions,
    doubts: list[FileError],
) -> None:
    """Add the rows of each sheet that is beyond doubt, and to `doubts` the cause of each other."""
    by_sheet: dict[str | None, list[Table]] = {}
    for table in (table for table in found if table.rows):
        by_sheet.setdefault(table.sheet.name, []).append(table)
    for name, tables in list(by_sheet.items()):
        try:
            for table in tables:
                find_columns(table, mapping, options)
            by_sheet[name] = [t for t in tables if t.columns.keys() & set(FAULT_GASES)]
        except FileError as doubt:
            doubts.append(doubt)
            del by_sheet[name]
    everywhere = list(chain.from_iterable(by_sheet.values()))
    for tables in filter(None, by_sheet.values()):
        # A sheet's own cells show best how it writes numbers and dates.
        groups = [partial(_cells, tables, GASES), partial(_other_cells, tables)]
        groups.append(partial(_cells, everywhere, GASES))
        number = NumberReader(groups, options.decimal, tables[0].sheet.delimiter == ",")
        dates = [partial(_cells, group, ["sampled_at"]) for group in (tables, everywhere)]
        date = DateReader(dates, options.dates)
        try:
            rows = [row for t in tables for row in read_rows(t, mapping, options, number, date)]
        except FileError as doubt:
            doubts.append(doubt)
        else:
            file.tables += tables
            file.rows += rows
            file.notes += date.notes


def _cells(tables: Iterable[Table], names: Sequence[str]) -> Iterator[Cell]:
    columns = (table.cells(name) for table in tables for name in names if name in table.columns)
    return chain.from_iterable(columns)


def _other_cells(tables: Iterable[Table]) -> Iterator[Cell]:
    """The other measurements: water, temperatures and the like."""
    yield from _cells(tables, ("water", "furfural", "rated_kv", "rated_mva"))
    for table in tables:
        yield from chain.from_iterable(map(table.column, table.unused()))


def _decimal_mark(file: SampleFile) -> DecimalMark:
    """Where no number shows it, semicolons do: they are the separator of decimal commas."""
    table = file.tables[0]
    if table.sheet.delimiter is None:
        return "point"
    for indices in ([table.columns[g] for g in GASES if g in table.columns], table.unused()):
        if marks := marks_in(row[i] for row in islice(table.rows, 200) for i in indices):
            return "comma" if marks == {"comma"} else "point"
    return "comma" if file.delimiter == ";" else "point"


def _left_out(doubt: FileError) -> Message:
    said = doubt.message.copy()
    said["cause"] = f"Sheet {said['sheet']!r} was left out. {said['cause']}"
    return said


def _nothing_to_read(sheets: list[Sheet], tables: list[Table]) -> FileError:
    if tables and not any(table.rows for table in tables):
        return FileError(message("no_rows", "The file has no rows under its header."))
    sheet = next((s for s in sheets if any(any(map(text_of, row)) for row in s.rows)), None)
    for hidden in _hidden(sheets):
        hidden["cause"] = f"No gas columns were found. {hidden['cause']}"
        return FileError(hidden)
    if sheet is None:
        return FileError(message("empty", "The file is empty."))
    table = without_header(sheet)
    if not table.rows:
        return FileError(message("no_gases", "No gas columns were found."))
    first = table.rows[0][: len(table.headers)]
    if 2 * sum(map(is_value, first)) >= len(first):
        cause = "The file has no header. Say what its columns hold, by position."
    else:
        table.headers = list(map(text_of, first))
        del table.rows[0]
        cause = (
            f"No gas columns were found; the first row holds {listed(table.headers)}. "
            "Each gas needs a column headed by its formula or name."
        )
    return FileError(message("no_gases", cause, "map", sheet=sheet.name), table.described())
