"""A small workbook that spans a vast sheet is refused before it is laid out in memory."""

import json
import subprocess
import sys

from tests.tables.files import NAMES, VALUES, ods, ods_cell, ods_row, rewritten, xls, xlsx

SHEET = "xl/worksheets/sheet1.xml"
#: In a process of its own, because calamine aborts the one that runs out of memory.
READ_UNDER_A_CAP = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
found = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        found[path.name] = len(read_file(path.read_bytes(), ReadOptions()).rows)
    except Exception as error:
        found[path.name] = type(error).__name__
print(json.dumps(found))
"""


def sparse_workbooks():
    table = {0: NAMES, 1: VALUES}
    plain = xlsx(A=table)

    def with_rows(rows):
        return rewritten(plain, SHEET, "</sheetData>", f"{rows}</sheetData>")

    def repeated(what, count):
        return f'table:number-{what}-repeated="{count}"'

    def ods_with(*rows):
        return ods(A=[NAMES, VALUES, *rows])

    blank = "<table:table-cell/>"
    long_text = xlsx(A={**table, 2: ["x" * 32_000]})
    copies = '<row><c t="s"><v>5</v></c></row>' * 100_000
    return {
        "empty-cells.xlsx": with_rows(f"<row>{'<c/>' * 5_000_000}</row>"),
        "empty-rows.xlsx": with_rows("<row/>" * 2_000_000),
        "far-corner.xlsx": xlsx(A={**table, 1_048_575: {16_383: 1}}),
        "far-apart.xlsx": xlsx(A={**table, 300_000: {70: 1}}),
        "copied-text.xlsx": rewritten(long_text, SHEET, "</sheetData>", f"{copies}</sheetData>"),
        "far-corner.xls": xls(A={**table, 65_535: {255: 1}}),
        "empty-cells.ods": ods_with(ods_row([blank * 1_100_000])),
        "far-corner.ods": ods_with(
            ods_row([blank], repeated("rows", 300_000)),
            ods_row([f"<table:table-cell {repeated('columns', 70)}/>", 1]),
        ),
        "repeated.ods": ods_with(
            ods_row([ods_cell(1, repeated("columns", 60), float=1)], repeated("rows", 300_000))
        ),
        "spaces.ods": ods_with([ods_cell('<text:s text:c="2000000000"/>')]),
    }


def test_sparse_workbooks_are_refused_within_two_gibibytes(tmp_path):
    books = sparse_workbooks()
    merged = '</sheetData><mergeCells><mergeCell ref="F2:XFD1048576"/></mergeCells>'
    styled = ("<row>" + '<c s="0"/>' * 600 + "</row>") * 2000 + "</sheetData>"
    harmless = {
        "formatted.xlsx": rewritten(xlsx(A=[NAMES, VALUES, VALUES]), SHEET, "</sheetData>", styled),
        "stray-note.xlsx": xlsx(A={0: NAMES, 1: VALUES, 5000: {40: "checked"}}),
        "vast-merge.xlsx": rewritten(
            xlsx(A=[NAMES, [*VALUES, 1], VALUES]), SHEET, "</sheetData>", merged
        ),
    }
    for name, data in (books | harmless).items():
        (tmp_path / name).write_bytes(data)
    ran = subprocess.run(
        [sys.executable, "-c", READ_UNDER_A_CAP, tmp_path], capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    expected = dict.fromkeys(books, "TooLargeError") | dict.fromkeys(harmless, 2)
    assert json.loads(ran.stdout) == expected
