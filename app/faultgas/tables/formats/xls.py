"""Excel 97-2003 workbooks, through xlrd: calamine has neither their formats nor a safe way in."""

import io
from collections.abc import Callable

import xlrd

from faultgas.tables.cells import Block, Cell, Sheet
from faultgas.tables.formats.survey import Survey, Tally, as_shown, changes_meaning


def read_xls(data: bytes, tally: Tally, wanted: Callable[[str, bool], bool]) -> list[Sheet]:
    """`wanted` is given a sheet's name and whether it is visible."""
    # The format has at most 256 columns of 65,536 rows, so one ragged sheet always fits in memory.
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    formats = (book.format_map.get(style.format_key) for style in book.xf_list)
    codes = [getattr(found, "format_str", None) or "" for found in formats]
    telling = {style: code for style, code in enumerate(codes) if changes_meaning(code)}
    sheets = []
    for index, name in enumerate(book.sheet_names()):
        sheet = book.sheet_by_index(index)
        survey = Survey(merged=[Block(*block) for block in sheet.merged_cells])
        lengths = list(map(sheet.row_len, range(sheet.nrows)))
        tally.check_blanks(tally.spanned + sum(lengths) - len(data), "in its rows")
        if wanted(name, sheet.visibility == 0):
            rows: list[list[Cell]] = []
            for row in range(sheet.nrows):
                cells = zip(sheet.row_types(row), sheet.row_values(row), strict=True)
                rows.append([_cell(kind, value, book.datemode) for kind, value in cells])
                for column, cell in enumerate(rows[-1]):
                    if cell is not None:
                        tally.values += 1
                        survey.height, survey.width = row + 1, max(survey.width, column + 1)
                        if code := telling.get(sheet.cell_xf_index(row, column)):
                            survey.formats[row, column] = code
            tally.add(survey)
            sheets.append(as_shown(name, rows[: survey.height], survey))
        else:
            tally.spanned += sum(lengths)
            sheets.append(Sheet(name, unopened=True))
        book.unload_sheet(index)
    return sheets


def _cell(kind: int, value: float | str, date_mode: int) -> Cell:
    if value == "":
        return None
    if kind == xlrd.XL_CELL_DATE and isinstance(value, float) and 0 <= value < 1e6:
        moment = xlrd.xldate_as_datetime(value, date_mode)
        return moment.time() if value < 1 else moment  # type: ignore[no-any-return]
    if kind == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[value])
    return bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value
