"""A cell is read as a spreadsheet shows it, in XLSX, XLS and ODS."""

from datetime import date, time

import pytest

from tests.support import ARC
from tests.tables.files import (
    HEADER,
    NAMES,
    ROW,
    VALUES,
    assets,
    fields,
    notes,
    ods,
    ods_cell,
    ods_row,
    read,
    rewritten,
    stop,
    taking,
    xls,
    xlsx,
)

SHEET = "xl/worksheets/sheet1.xml"
excel = pytest.mark.parametrize("book", [xlsx, xls])


@excel
def test_every_visible_sheet_is_read(book):
    data = book(
        North=[
            ["Report"],
            [],
            ["设备", "日期", "时间", "H2", "C2H2"],
            [7.0, date(2024, 3, 14), (time(9, 30), "hh:mm"), 5, "<0,5"],
        ],
        South=[["Asset", "Gases", None], [None, "CH4", "H2"], ["T2", 1.5, True]],
        Old=[NAMES, VALUES],
        hidden=["Old"],
    )
    north, boolean = read(data).rows
    assert (north.place, north.asset) == ("sheet 'North', row 4", "7")
    assert north.sample.fields() == {"h2": 5, "c2h2": "<0.5", "sampled_at": "2024-03-14T09:30:00Z"}
    assert (boolean.asset, "boolean" in str(boolean.sample)) == ("T2", True)
    assert fields(data, **taking(notes(data)["hidden_sheet"])) == [ARC]


@excel
@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ((5, '"<"0'), "<5"),
        ((0.5, "\\<0.0"), "<0.5"),
        ((0, '0;-0;"ND"'), "ND"),
        ((0.2, '[<1]"<1";0'), "<1"),
        ((7, '[<1]"<1";0'), 7),
        ((2.46, "0.0"), 2.46),
        ((7, '0 "ppm"'), 7),
        ((7, "000"), 7),
        ((1234, "#,##0_);[Red](#,##0)"), 1234),
    ],
)
def test_a_number_format_that_changes_the_meaning_is_heeded(book, cell, expected):
    assert fields(book(A=[["H2", "C2H2"], [50, cell]])) == [{"h2": 50, "c2h2": expected}]


@excel
def test_percentages_stop_the_file_until_their_unit_is_given(book):
    data = book(A=[NAMES, [(value / 1e6, "0.0000%") for value in VALUES]])
    assert fields(data, **taking(stop(data))) == [ARC]


@excel
def test_an_id_keeps_the_zeros_that_it_shows(book):
    rows = [["Asset", "H2"], [(7, "0000"), 5], [(7, '"TX-"00'), 5], [7, 5]]
    assert assets(book(A=rows)) == ["0007", "TX-07", "7"]


@excel
def test_a_merged_cell_belongs_to_each_of_its_rows(book):
    rows = [["Asset", "Gases"], [None, *NAMES], ["T1", *VALUES], [None, *VALUES], [None, *VALUES]]
    data = book(A=rows, merged=[(0, 1, 0, 0), (0, 0, 1, 5), (2, 3, 0, 0)])
    assert (assets(data), fields(data)) == (["T1", "T1", None], [ARC] * 3)


@excel
def test_a_year_in_a_date_cell_is_no_date(book):
    rows = [["Date", "H2"], [(2019, "yyyy-mm-dd"), 5], [date(2020, 1, 2), 5]]
    year, day = fields(book(A=rows))
    assert ("a year alone" in year, day["sampled_at"]) == (True, "2020-01-02T00:00:00Z")


def test_dates_that_count_from_1904():
    data = xlsx(A=[["Date", "H2"], [date(2024, 3, 14), 5]], options={"date_1904": True})
    assert fields(data)[0]["sampled_at"] == "2024-03-14T00:00:00Z"


def test_a_formula_is_its_saved_result_or_an_error():
    data = xlsx(A=[["H2", "CO"], [5, "=A2*0"]])
    calculated = rewritten(data, "xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    assert fields(calculated) == [{"h2": 5, "co": 0}]
    assert fields(rewritten(data, SHEET, "</f><v>0</v>", "</f><v>260</v>")) == [
        {"h2": 5, "co": 260}
    ]
    for unsaved in (
        data,
        *(rewritten(calculated, SHEET, "</f><v>0</v>", v) for v in ("</f>", "</f><v/>")),
    ):
        assert "'CO' holds a formula that was never calculated" in fields(unsaved)[0]


def test_a_formulas_error_is_no_number():
    data = rewritten(xlsx(A=[["H2"], [77]]), SHEET, "><v>77</v>", ' t="e"><v>#DIV/0!</v>')
    assert "#DIV/0!" in fields(data)[0]


def test_lines_of_csv_in_one_column():
    assert fields(xlsx(A=[[HEADER.replace(",", ";")], [ROW.replace(",", ";")]])) == [ARC]


def test_an_open_document_sheet():
    day = ods_cell("14/03/24", date="2024-03-14")
    seven = ods_cell("007", 'table:number-rows-spanned="3"', float=7)
    covered = "<table:covered-table-cell/>"
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    rows = [
        ["Asset", "Date", "H2", "CH4", "C2H2", padding],
        [seven, day, ods_cell(4, 'table:number-columns-repeated="2"', float=4), 0],
        [covered, day, 5, 6, ods_cell("&lt;0,5", float=0.5)],
        [covered, day, 5, 6, '<table:table-cell table:formula="of:=1+1"/>'],
        ods_row([padding], 'table:number-rows-repeated="1048000"'),
    ]
    data = ods(A=rows, Old=[NAMES, VALUES], hidden=["Old"])
    repeated, limit, formula = fields(data)
    assert repeated == {"h2": 4, "ch4": 4, "c2h2": 0, "sampled_at": "2024-03-14T00:00:00Z"}
    assert (limit["c2h2"], "never calculated" in formula) == ("<0.5", True)
    assert assets(data) == ["007"] * 3
    assert fields(data, **taking(notes(data)["hidden_sheet"])) == [ARC]
    percent = ods(A=[NAMES, [ods_cell("x %", percentage=value / 1e6) for value in VALUES]])
    assert fields(percent, **taking(stop(percent))) == [ARC]


def test_a_zero_among_calculated_results_is_a_result():
    data = xlsx(S=[["H2", "CH4", "C2H2"], ["=420", "=95", "=0"]])
    for result in (420, 95):
        part = "xl/worksheets/sheet1.xml"
        data = rewritten(data, part, f"{result}</f><v>0", f"{result}</f><v>{result}")
    assert fields(data) == [{"h2": 420, "ch4": 95, "c2h2": 0}]
