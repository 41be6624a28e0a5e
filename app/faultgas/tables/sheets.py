"""From a file's bytes to rows of cells."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import chardet

from faultgas.domain.errors import FaultgasError, InvalidInputError, TooLargeError
from faultgas.tables.options import MAX_CELLS, MAX_COLUMNS, ReadOptions, option

#: Text, or in a workbook also a number, a boolean, a date or None.
Cell = Any
Row = Sequence[Cell]

#: Title and empty rows that may stand before a header.
HEADER_SEARCH_ROWS = 100
#: Stands for a formula that was saved without its result.
UNCALCULATED = "=(formula with no saved value)"

# Unrestricted, the detector takes "µL/L" in a Western file for Big5 and "ñ" for Polish.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030"),
]
_FILLED_ROW_ENDS = (b"</v></c></row>", b"</is></c></row>")
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    name: str | None
    rows: list[Row]
    delimiter: str | None = None


def read_sheets(data: bytes, options: ReadOptions, score: Callable[[Row], int]) -> list[Sheet]:
    """`score` says how much a row looks like a header, which settles a text file's delimiter."""
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, options)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidInputError(
            "This is an old .xls file or a workbook with a password. Save it as plain XLSX or CSV."
        )
    return [_read_text(data, options, score)]


def too_many_rows(limit: int) -> TooLargeError:
    return TooLargeError(f"The file has more than {limit:,} rows. Split it.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLargeError(f"The file spans more than {MAX_CELLS:,} cells. Split it.")


def _read_text(data: bytes, options: ReadOptions, score: Callable[[Row], int]) -> Sheet:
    encoding = (
        options.encoding
        or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    )
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
        text.encode()  # A few encodings can spell lone surrogates, which are not text.
    except (ValueError, LookupError) as cause:
        raise InvalidInputError(
            f"The file is neither an XLSX workbook nor text in {encoding or 'a known encoding'}. "
            f"If it is text, name its encoding, as in {option('encoding', 'cp1250')}."
        ) from cause
    opening = text[:100_000].splitlines()[:HEADER_SEARCH_ROWS]
    delimiter = max(
        _DELIMITERS,
        key=lambda mark: max(
            ((score(line.split(mark, MAX_COLUMNS)), line.count(mark)) for line in opening),
            default=(0, 0),
        ),
    )
    # Without `strict`, an unclosed quote would silently swallow the rows after it.
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    rows: list[Row] = []
    try:
        rows.extend(islice(reader, _row_allowance(options) + 1))
    except csv.Error as cause:
        raise InvalidInputError(
            f"Row {len(rows) + 1} is not valid CSV ({cause}). Look for a stray quotation mark."
        ) from cause
    if len(rows) > _row_allowance(options):
        raise too_many_rows(options.max_rows)
    return Sheet(None, rows, delimiter)


def _row_allowance(options: ReadOptions) -> int:
    """The limit is on data rows, counted later. Some files leave every other row empty."""
    return 2 * options.max_rows + HEADER_SEARCH_ROWS


def _read_workbook(data: bytes, options: ReadOptions) -> list[Sheet]:
    try:
        _check_size(data, options)
        sheets = []
        formulas = set()
        filled = spanned = 0
        for name, cells in _worksheets(data, results=False):
            rows: list[Row] = []
            for row in cells:
                check_cells(spanned := spanned + len(row) + 1)
                if len(row) > MAX_COLUMNS and any(cell.value for cell in row[MAX_COLUMNS:]):
                    raise TooLargeError(f"Sheet {name!r} has more than {MAX_COLUMNS} columns.")
                values = [cell.value for cell in row[:MAX_COLUMNS]]
                while values and values[-1] is None:
                    values.pop()
                rows.append(values or ())
                filled += bool(values)
                if filled > options.max_rows + HEADER_SEARCH_ROWS:
                    raise too_many_rows(options.max_rows)
                if any(cell.data_type == "f" for cell in row[: len(values)]):
                    formulas.add(name)
            sheets.append(Sheet(name, rows))
        if formulas:
            _fill_in_results(data, [sheet for sheet in sheets if sheet.name in formulas])
    except FaultgasError:
        raise
    except Exception as cause:  # A damaged workbook fails anywhere in the zip and XML libraries.
        raise InvalidInputError(f"The file is not a readable XLSX workbook: {cause}") from cause
    return sheets


def _check_size(data: bytes, options: ReadOptions) -> None:
    """Refuse what is plainly too large before parsing it, which is a hundred times slower."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile never unpacks more of a member than its stated size.
        if sum(entry.file_size for entry in archive.infolist()) > options.max_unpacked_bytes:
            limit = options.max_unpacked_bytes / 2**20
            raise TooLargeError(f"The workbook unpacks to more than {limit:g} MiB. Split it.")
        for entry in archive.infolist():
            with archive.open(entry) as member:
                pieces = iter(partial(member.read, 2**20), b"")
                # A row that ends in a value is not empty, so this never counts too many.
                rows = sum(piece.count(end) for piece in pieces for end in _FILLED_ROW_ENDS)
            if rows > options.max_rows + HEADER_SEARCH_ROWS:
                raise too_many_rows(options.max_rows)


def _fill_in_results(data: bytes, sheets: Sequence[Sheet]) -> None:
    """Read the results of formulas. On its own, this pass would show a missing one as a blank."""
    by_name = {sheet.name: sheet.rows for sheet in sheets}
    for name, cells in _worksheets(data, results=True):
        for number, (written, row) in enumerate(zip(by_name.get(name, ()), cells, strict=False)):
            by_name[name][number] = [
                UNCALCULATED
                if was is not None and cell.value is None and cell.data_type == "n"
                else cell.value
                for was, cell in zip(written, row, strict=False)
            ]


def _worksheets(data: bytes, results: bool) -> Iterator[tuple[str, Iterator[Sequence[Any]]]]:
    import openpyxl  # Importing it takes a tenth of a second, which only workbooks should cost.

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state a size smaller than the data.
            yield sheet.title, sheet.iter_rows()
