"""The one reader of users' files: the commands, the API, import and training all call it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.domain.samples import parse_sample
from faultgas.tables.asset_names import asset_names
from faultgas.tables.columns import is_unit, mapped_columns, other_unit, parse_map
from faultgas.tables.dates import DateReader
from faultgas.tables.layout import Table, find_tables, header_score, text_of
from faultgas.tables.messages import message
from faultgas.tables.numbers import NumberReader
from faultgas.tables.options import ReadOptions, option
from faultgas.tables.plain_text import unescape
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.sheets import Cell, Sheet, check_cells, read_sheets, too_many_rows
from faultgas.tables.vocabulary import SUMMARY_WORDS, plain

Entry = FileRow
Reading = SampleFile

_NO_GASES = InvalidInputError("the row has no gas values")
_SUMMARY = InvalidInputError("the row sums up the others")


def read_file(data: bytes, options: ReadOptions) -> Reading:
    """A bad row spoils only itself. InvalidInputError means that the whole file is in doubt."""
    mapping = parse_map(options.map)
    sheets = read_sheets(data, options, partial(header_score, mapping=mapping))
    reading = Reading([])
    for sheet in sheets:
        try:
            tables = find_tables(sheet, mapping)
        except InvalidInputError as error:
            raise (
                InvalidInputError(f"Sheet {sheet.name!r}: {error}") if sheet.name else error
            ) from None
        reading.tables += tables
        if not tables and sheet.name:
            reading.notes.append(message("sheet", f"Sheet {sheet.name!r} has no gas columns."))
    tables = reading.tables
    if not tables:
        raise _no_gas_columns(sheets)
    rows = sum(len(table.rows) for table in tables)
    if rows > options.max_rows:
        raise too_many_rows(options.max_rows)
    check_cells(rows * len({header for table in tables for header in table.headers}))
    used = {key for table in tables for key in mapped_columns(table.headers, mapping).values()}
    for key in mapping.keys() - used:
        raise InvalidInputError(f"The mapping names {key!r}, and the file has no such column.")

    def cells(*names: str) -> Iterator[Cell]:
        return chain.from_iterable(
            t.cells(name) for t in tables for name in names if name in t.columns
        )

    def measurements() -> Iterator[Cell]:
        """The cells of the columns that have no other use: temperatures, moisture and the like."""
        for table in tables:
            others = set(range(len(table.headers))) - set(table.columns.values())
            yield from (row[index] for index in others for row in table.rows)

    evidence: list[Callable[[], Iterator[Cell]]] = [partial(cells, *GASES), measurements]
    number = NumberReader(evidence, options.decimal, sheets[0].delimiter == ",")
    date = DateReader(partial(cells, "sampled_at"), options.dates)
    for table, assets in zip(
        tables, asset_names(tables, options.asset, reading.notes), strict=True
    ):
        _read_table(table, assets, reading, options, number, date)
    return reading


def _read_table(
    table: Table,
    assets: list[str | None],
    reading: Reading,
    options: ReadOptions,
    number: NumberReader,
    date: DateReader,
) -> None:
    columns = table.columns
    if "sampled_at" in columns and "asset" not in columns and not options.asset:
        reading.notes.append(
            message("no_history", "No asset is named, so there is no history.", "asset")
        )
    names = [name for name in (*GASES, "age_years") if name in columns]
    values = [_converted(table, name, number) for name in names]
    fault_gases = sum(name in FAULT_GASES for name in names)
    for name in ("id", "fluid", "compartment", "source"):
        if name in columns:
            names.append(name)
            values.append([unescape(text_of(cell)) or None for cell in table.cells(name)])
    dated = "sampled_at" in columns
    width = len(table.headers)
    summaries = {
        cell
        for cell in {row[0] for row in table.rows}
        if isinstance(cell, str) and len(cell) < 12 and plain(cell).rstrip(":") in SUMMARY_WORDS
    }

    rows = zip(
        table.numbers,
        table.rows,
        assets,
        zip(*values, strict=True),
        zip(table.cells("sampled_at"), table.cells("time"), strict=True),
        _converted(table, "unit", _wrong_unit),
        strict=True,
    )
    for row_number, row, asset, found, moment, wrong_unit in rows:
        entry = Entry(table, row_number, row, asset, _NO_GASES)
        sums_up = row[0] in summaries and moment[0] in (None, "", row[0])
        if sums_up or found[:fault_gases].count(None) == fault_gases:
            entry.sample = _SUMMARY if sums_up else _NO_GASES
            entry.skipped = True
            reading.rows.append(entry)
            continue
        reading.rows.append(entry)
        fields = dict(zip(names, found, strict=True))
        try:
            if wrong_unit:
                raise ValueError(wrong_unit)
            if len(row) > width and table.sheet.delimiter and any(map(text_of, row[width:])):
                raise ValueError(f"the row has {len(row)} cells and the header has {width}")
            if dated:
                fields["sampled_at"] = date(*moment)
        except ValueError as cause:
            entry.sample = InvalidInputError(str(cause))
            continue
        except InvalidInputError as doubt:
            raise InvalidInputError(f"In {entry.place}: {doubt}") from None
        try:
            entry.sample = parse_sample(fields)
            entry.sample.source = entry.sample.source or options.source
        except InvalidInputError as error:
            entry.sample = error.with_traceback(None)


def _converted(table: Table, name: str, convert: Callable[[Cell], object]) -> Sequence[object]:
    """A column with each distinct text converted once."""
    cells = table.cells(name)
    known = {}
    for cell in dict.fromkeys(cells):
        try:
            if isinstance(cell, str):
                known[cell] = convert(cell)
        except InvalidInputError as doubt:
            where = (
                f"row {table.numbers[cells.index(cell)]}, {table.headers[table.columns[name]]!r}"
            )
            raise InvalidInputError(f"In {where}: {doubt}") from None
    return list(map(known.get, cells, cells))


def _wrong_unit(cell: str) -> str | None:
    unit = other_unit(cell) or (None if is_unit(cell) else cell.strip()[:20])
    return f"the unit is {unit!r}, not ppm or µL/L" if unit else None


def _no_gas_columns(sheets: Sequence[Sheet]) -> InvalidInputError:
    first = next((row for sheet in sheets for row in sheet.rows if any(map(text_of, row))), None)
    if first is None:
        return InvalidInputError("The file is empty.")
    seen = ", ".join(repr(text_of(cell)[:30]) for cell in first[:8])
    return InvalidInputError(
        f"No gas columns were found; the first row starts {seen}. Each gas needs a column headed "
        f"by its formula or name, or a mapping such as {option('map', 'Gas 1=h2')}."
    )
