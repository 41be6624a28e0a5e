"""A bad row or sheet spoils no other, and a file that cannot be read says why."""

import pytest

from faultgas.domain.errors import InvalidInputError, TooLargeError
from tests.support import ARC
from tests.tables.files import (
    HEADER,
    NAMES,
    ROW,
    VALUES,
    assets,
    fields,
    notes,
    read,
    stop,
    taking,
    xlsx,
    zipped,
)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *[(utf, "Señal 主变") for utf in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")],
        *[("cp1252", "Crèvecœur Süd"), ("gbk", "一号主变压器"), ("cp1251", "Подстанция Северная")],
        ("cp1254", "Bağcılar Şalt Sahası"),
    ],
)
def test_encodings_and_delimiters(delimiter, encoding, name):
    text = f"Asset,{HEADER}\r\n{name},{ROW}\r\n".replace(",", delimiter)
    (row,) = read(text.encode(encoding)).rows
    assert (row.asset, row.sample.fields()) == (name, ARC)


def test_a_rarer_encoding_can_be_named():
    data = f"Asset,{HEADER}\nŁódź,{ROW}".encode("cp1250")
    assert read(data, encoding="cp1250").rows[0].asset == "Łódź"


def test_a_second_table_is_read_by_its_own_header():
    text = f"{HEADER}\n{ROW}\n{HEADER}\n{ROW}\n\nC2H2,C2H4,C2H6,CH4,H2\n260,140,18,95,420"
    assert fields(text) == [ARC] * 3


def test_a_remark_that_names_a_gas_is_no_header():
    assert fields("H2,Remark\n5,\n,H2 sensor offline\nH2,Remark\n7,") == [{"h2": 5}, {"h2": 7}]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "empty"),
        (HEADER, {}, "no rows"),
        ("a,b\n1,2", {}, "No gas columns"),
        (ROW, {}, "no header"),
        (b"%PDF-1.7\n\xe2\xe3", {}, "is a PDF"),
        (zipped({"samples.csv": HEADER}), {}, "is a ZIP archive"),
        (zipped({"word/document.xml": ""}), {}, "is a Word document"),
        ('{"h2": 420, "ch4": 95}', {}, "is JSON"),
        ('[\n  {"h2": 420, "ch4": 95}]'.encode("utf-16"), {}, "is JSON"),
        ("<html><table><tr><td>H2", {}, "is a web page"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), {}, "with a password"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "not a readable workbook"),
        (b"PK\x03\x04broken", {}, "not a readable workbook"),
        (bytes(range(256)), {}, "neither|No gas"),
        (f"{HEADER}\n{ROW}", {"map": ["Gas=co"]}, "no such column"),
        (f"{HEADER}\n{ROW}", {"map": ["Gas=helium"]}, "COLUMN=FIELD"),
        (f"{HEADER}\n{ROW}", {"encoding": "klingon"}, "klingon"),
        (f"{HEADER}\n{ROW}", {"sheet": "A"}, "no sheet 'A'"),
        (f"{HEADER}\n{ROW}", {"fluid": "tea"}, "'tea' is not a fluid"),
        ("Asset,H2\n\\ud800,5", {"encoding": "unicode_escape"}, "nor text"),
        (f"Asset,{HEADER}\nT1,{ROW}", {"asset": "T2"}, "names the assets"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(data, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(data, **options)


def test_a_bad_row_spoils_no_other_and_a_skipped_one_keeps_its_place():
    lines = ["Title", "Date,H2,CH4,Unit", ",5,6,ppm", ",-5,6,", "", "1998,5,6,", ",5,6,5,ppm"]
    rows = read("\n".join([*lines, ",5,6,ppb", "2024-01-01,,,", "Average,5,6,", ",7,8,"])).rows
    causes = {row.number: str(row.sample) for row in rows if isinstance(row.sample, Exception)}
    assert [row.number for row in rows] == [3, 4, 6, 7, 8, 9, 10, 11]
    assert causes == {
        4: "h2 must not be negative",
        6: "cannot read '1998' as a sample date",
        7: "the row has 5 cells and the header has 4",
        8: "the unit is 'ppb', not ppm or percent by volume",
        9: "the row has no gas values",
        10: "the row sums up the others",
    }
    assert [row.number for row in rows if row.skipped] == [9, 10]


@pytest.mark.parametrize(
    ("second", "fourth"),
    [('"AB"&C', "x"), ('"Acme', "x"), ('"Acme', 'Acme"'), ('"Acme', '"two\nlines, quoted"')],
)
def test_a_stray_quote_swallows_no_rows(second, fourth):
    makers = ["x", second, "x", fourth, '"a,b"']
    text = f"Asset,Note,{HEADER}\n" + "".join(f"T{n},{m},{ROW}\n" for n, m in enumerate(makers))
    assert (assets(text), fields(text)) == (["T0", "T1", "T2", "T3", "T4"], [ARC] * 5)


def test_a_row_whose_cells_cannot_be_told_apart_is_an_error():
    first, second = fields(f'Note,{HEADER}\n"a,b,{ROW}\nc,{ROW}\nd,{ROW}')[:2]
    assert ("stray quotation mark" in first, second) == (True, ARC)


def test_one_sheet_in_doubt_spoils_no_other():
    data = xlsx(
        Notes=[["Nothing here"]],
        North=[NAMES, VALUES],
        South=[[*NAMES, "Oxigen"], [*VALUES, 900]],
        West=[["Date", *NAMES], ["01/02/2024", *VALUES]],
    )
    file, found = read(data), notes(data)
    assert ([row.place for row in file.rows], file.incomplete) == (["sheet 'North', row 2"], True)
    assert found["sheet_without_gases"]["sheet"] == "Notes"
    assert found["misspelt_gas"]["cause"].startswith("Sheet 'South' was left out.")
    assert found["date_order"]["cause"].startswith("Sheet 'West' was left out.")
    assert len(fields(data, **taking(found["misspelt_gas"]), **taking(found["date_order"]))) == 3
    assert stop(data, sheet="south")["code"] == "misspelt_gas"
    assert fields(data, **taking(stop(data, sheet="East"), 1)) == [ARC]


def test_sheets_can_name_their_transformers():
    rows = [["Date", *NAMES], ["2024-01-01", *VALUES]]
    data = xlsx(T1=rows, T2=rows)
    assert assets(data, **taking(notes(data)["no_asset"])) == ["T1", "T2"]


def test_limits():
    assert len(read(f"{HEADER}\n" + f"{ROW}\n" * 3, max_rows=3).rows) == 3
    for data in (
        f"{HEADER}\n" + f"{ROW}\n" * 4,
        HEADER + "\n" * 500,
        xlsx(A=[["H2"]] + [[1]] * 200),
    ):
        with pytest.raises(TooLargeError, match="3 rows"):
            read(data, max_rows=3)
    with pytest.raises(TooLargeError, match="unpacks"):
        read(zipped({"xl/worksheets/sheet1.xml": bytes(2**21)}), max_unpacked_bytes=2**20)
    with pytest.raises(TooLargeError, match="columns"):
        read(HEADER + ",x" * 600)
    with pytest.raises(TooLargeError, match="cells"):
        read(HEADER + ",x" * 500 + "\n1" * 60_000)
