"""Files as people save them give the same samples as a clean one, or a message with the cause."""

import io
import zipfile
from datetime import date, time

import openpyxl
import pytest

from faultgas.domain.errors import InvalidInputError, TooLargeError
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from tests.support import ARC

HEADER = "H2,CH4,C2H6,C2H4,C2H2"
ROW = "420,95,18,140,260"


def read(text, **options):
    return read_file(text.encode() if isinstance(text, str) else text, ReadOptions(**options))


def fields(text, **options):
    return [entry.sample.fields() for entry in read(text, **options).entries]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "header",
    [
        "h2, ch4 ,c2h6,c2h4,c2h2",
        "TANK: Hydrogen (ppm),TANK: Methane (ppm),TANK: Ethane (ppm),Ethylene [ppm],Acetylene_ppm",
        "H₂ (µL/L),CH₄ (μl/l),C₂H₆/(μL·L-1),C₂H₄/ppm,C₂H₂ ppm (v/v)",
        "H2ppm,SIML1.CH4ppm.mag.f,EthanePPM,Ethylene / C2H4,Ｃ２Ｈ２",
        "TX1/DGA/H2,TX1/DGA/CH4/Value,Tank/Ethane,C2H4,C2H2",
        "Hidrógeno,Metano,Etano,Etileno,Acetileno",
        "Hidrogênio,Metano,Etano,Eteno,Etino",
        "Hydrogène,Méthane,Éthane,Éthylène,Acétylène",
        "Wasserstoff,Methan,Äthan,Ethen,Azetylen",
        "氢气H2,甲烷,乙烷含量,乙烯（C2H4）,乙炔",
        f"{HEADER}\nppm,ppm,(ppm),µL/L,ppm",
        f"Hydrogen and methane report\nsep=,\n,,,,\n\n{HEADER}",
        f"{HEADER}\nHydrogen,Methane,Ethane,Ethylene,Acetylene\n,,,,",
    ],
)
def test_headers(header):
    assert fields(f"{header}\n{ROW}\n") == [ARC]


@pytest.mark.parametrize(
    "other",
    [
        *["CH4/H2", "C2H2/C2H4", "Total hydrocarbons", "H2 rate", "H2 (ppm/day)", "H2 ppm/yr"],
        *[
            "C2H2 limit",
            "H2 (%)",
            "H2/TDCG",
            "H2O",
            "ΔH2",
            "总烃",
            "乙炔产气速率",
            "OLTC: Acetylene",
        ],
        *[
            "Year",
            "Date of manufacture",
            "Transformer rating",
            "Date",
            "Time",
            "Methanol",
            "CO2/CO",
            "Hydrogen sulfide",
        ],
    ],
)
def test_other_columns_are_not_taken_for_a_field(other):
    reading = read(f"{other},{HEADER}\n1998,{ROW}\n")
    assert (reading.entries[0].sample.fields(), reading.entries[0].asset) == (ARC, None)


def test_ethane_is_not_methane_and_co_is_not_co2():
    assert fields("Ethane;Dióxido de carbono;CO;Oxygène;氮气\n1;2;3;4;5") == [
        {"c2h6": 1, "co2": 2, "co": 3, "o2": 4, "n2": 5}
    ]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *[(utf, "Señal 主变") for utf in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")],
        *[("cp1252", "Crèvecœur Süd"), ("gbk", "一号主变压器"), ("cp1251", "Подстанция Северная")],
    ],
)
def test_encodings_and_delimiters(delimiter, encoding, name):
    text = f"Asset,{HEADER}\r\n{name},{ROW}\r\n".replace(",", delimiter)
    (entry,) = read(text.encode(encoding)).entries
    assert (entry.asset, entry.sample.fields()) == (name, ARC)


def test_a_rarer_encoding_can_be_named():
    data = f"Asset,{HEADER}\nŁódź,{ROW}".encode("cp1250")
    assert read(data, encoding="cp1250").entries[0].asset == "Łódź"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "0,125"], [1234, 0.125]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1,234", "12,345.6"], [1234, 12345.6]),
        (["1 234,5", "1'234", "1\u00a0234"], [1234.5, 1234, 1234]),
        (["1,5E+02", "１２", "12 ppm", "+7", ".5"], [150, 12, 12, 7, 0.5]),
        (["<0,5", "ND", "ND,<10", "未检出"], ["<0.5", "ND", "ND,<10", "ND"]),
        (["", "-", "NA", "#N/A"], [None] * 4),
    ],
)
def test_numbers(cells, expected):
    text = "H2;CH4\n" + "".join(f"{cell};1\n" for cell in cells)
    assert [sample.get("h2") for sample in fields(text)] == expected


def test_an_ambiguous_number_is_settled_by_another_column_or_an_option_or_refused():
    assert fields("H2;CH4;Temperature\n1,234;5;61,5")[0]["h2"] == 1.234
    assert fields("H2,CH4\n1.234,5")[0]["h2"] == 1.234
    assert fields("H2;CH4\n1,234;5", decimal="point")[0]["h2"] == 1234
    for text in ("H2;CH4\n1,234;5", "H2;CH4\n1.234;5", "H2;CH4\n1,234;5\n1,5;2.5"):
        with pytest.raises(InvalidInputError, match=r"row 2, 'H2'.*234.*--decimal"):
            read(text)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (cell, "2024-03-14T00:00:00Z")
            for cell in ["2024-03-14", "14/03/2024", "3/14/24", "14.3.2024"]
        ],
        *[
            (cell, "2024-03-14T00:00:00Z")
            for cell in ["20240314", "2024/3/14", "2024年3月14日", "45365"]
        ],
        *[
            (cell, "2024-03-14T00:00:00Z")
            for cell in ["14-Mar-24", "March 14th, 2024", "14. März 2024"]
        ],
        ("14 de agosto de 2024", "2024-08-14T00:00:00Z"),
        ("mardi 14 juil. 2020 08h30", "2020-07-14T08:30:00Z"),
        ("3/14/2024 12:05:09 AM", "2024-03-14T00:05:09Z"),
        ("14/03/2024 1:05 p. m.", "2024-03-14T13:05:00Z"),
        ("2024-03-14T09:30:00+02:00", "2024-03-14T07:30:00Z"),
        ("2024-03-14 09:30:00 UTC", "2024-03-14T09:30:00Z"),
        ("1710374400", "2024-03-14T00:00:00Z"),
        ("05/05/2024", "2024-05-05T00:00:00Z"),
        ("", None),
    ],
)
def test_dates(cell, expected):
    assert fields(f"Fecha de muestreo;H2\n{cell};5")[0].get("sampled_at") == expected


def test_day_or_month_first_is_settled_from_the_whole_file():
    def first(*dates, **options):
        return fields("Date,H2\n" + "".join(f"{d},5\n" for d in dates), **options)[0]["sampled_at"][
            :10
        ]

    assert first("01/02/2024", "13/02/2024") == first("01/02/2024", dates="dmy") == "2024-02-01"
    assert first("01/02/2024", "02/13/2024") == "2024-01-02"
    for others in ([], ["13/02/2024", "02/13/2024"]):
        with pytest.raises(InvalidInputError, match=r"row 2.*01/02/2024.*--dates"):
            first("01/02/2024", *others)


def test_the_sample_date_wins_and_takes_its_time_column():
    text = "Report time,Install date,Sample date,Time,H2\n"
    text += "2024-04-01 16:00,1998-01-01,2024-03-14,9:30,5"
    assert fields(text)[0]["sampled_at"] == "2024-03-14T09:30:00Z"


@pytest.mark.parametrize(
    ("header", "message", "fix"),
    [
        ("Hydorgen,CH4,C2H6,C2H4,C2H2", "'Hydorgen'.*misspelling", "Hydorgen=h2"),
        ("H2,CH4,C2H6,C2H4,Acetelyne (ppm)", "Acetelyne", "c2h2=Acetelyne (ppm)"),
        ("H2,CH4,C2H4,C2H4,C2H2", "column 3.*column 4", "#3=c2h6"),
        ("H2 (ppb),CH4,C2H6,C2H4,C2H2", r"H2 \(ppb\)' is in ppb", "H2 (ppb)=h2"),
        ("H2,CH4 %,C2H6,C2H4,C2H2", "is in %", "ch4 %=ch4"),
        ("H2,CH4,C2H6 (mg/L),C2H4,C2H2", "is in mg/l", "#3=c2h6"),
        (f"{HEADER}\nppb,ppm,ppm,ppm,ppm", "is in ppb", "#1=h2"),
    ],
)
def test_a_doubtful_column_is_named_and_a_mapping_settles_it(header, message, fix):
    with pytest.raises(InvalidInputError, match=f"{message}.*--map"):
        read(f"{header}\n{ROW}")
    assert fields(f"{header}\n{ROW}", map=[fix]) == [ARC]


def test_a_file_of_unknown_headers_can_be_mapped():
    assert fields("A;B;C\n1;2;3", map=["a=h2", "C=co"]) == [{"h2": 1, "co": 3}]
    assert fields("A;B;C\n1;2;3", map=["#1=h2", "#3=co"]) == [{"h2": 1, "co": 3}]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "empty"),
        ("a,b\n1,2", {}, "No gas columns"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, ".xls"),
        (b"PK\x03\x04broken", {}, "not a readable XLSX"),
        (bytes(range(256)), {}, "neither|No gas"),
        (f'{HEADER}\n"420,95,18,140,260\n{ROW}', {}, "Row 2.*quotation"),
        (f"{HEADER}\n{ROW}", {"map": ["Gas=co"]}, "no such column"),
        (f"{HEADER}\n{ROW}", {"map": ["Gas=helium"]}, "COLUMN=FIELD"),
        (f"{HEADER}\n{ROW}", {"encoding": "klingon"}, "klingon"),
        ("Asset,H2\n\\ud800,5", {"encoding": "unicode_escape"}, "nor text"),
        (f"Asset,{HEADER}\nT1,{ROW}", {"asset": "T2"}, "names the assets"),
        ("Gas,Value\nH2,5\nCH4,6\nC2H2,7", {}, "down a column"),
    ],
)
def test_an_unreadable_file_says_why(data, options, message):
    with pytest.raises(InvalidInputError, match=message):
        read(data, **options)


def test_a_bad_row_spoils_no_other_and_empty_rows_are_counted():
    lines = [
        "Title",
        "Date,H2,CH4,Unit",
        ",5,6,ppm",
        ",-5,6,",
        "",
        "1998,5,6,",
        ",5,6,5,ppm",
        ",5,6,ppb",
    ]
    reading = read("\n".join([*lines, "2024-01-01,,,", "Average,5,6,", ",7,8,"]))
    found = {e.number: str(e.sample) for e in reading.entries if isinstance(e.sample, Exception)}
    assert [entry.number for entry in reading.entries if entry.number not in found] == [3, 11]
    assert "h2 must not be negative" in found[4]
    assert "'1998' as a sample date" in found[6]
    assert (7 in found, "ppb" in found[8]) == (True, True)
    assert [entry.number for entry in reading.skipped] == [9, 10]


def test_a_second_table_is_read_by_its_own_header():
    text = f"{HEADER}\n{ROW}\n{HEADER}\n{ROW}\n\nC2H2,C2H4,C2H6,CH4,H2\n260,140,18,95,420"
    assert fields(text) == [ARC] * 3


def test_a_remark_that_names_a_gas_is_no_header():
    assert fields("H2,Remark\n5,\n,H2 sensor offline\nH2,Remark\n7,") == [{"h2": 5}, {"h2": 7}]


def test_a_blank_asset_is_not_filled_and_zeros_in_a_name_are_kept():
    reading = read("Transformer ID,Date,H2\n007,2024-01-01,5\n,2024-06-01,50")
    assert [entry.asset for entry in reading.entries] == ["007", None]


def test_spellings_of_one_name_are_one_transformer():
    reading = read("Asset,H2\nNORTH 1,5\nNorth 1,5\nＮorth\u00a0 1.,5\nNorth 1,5\nNorth 2,5")
    assert [entry.asset for entry in reading.entries] == ["North 1"] * 4 + ["North 2"]
    assert "'NORTH 1' was read as 'North 1'" in reading.notes[0]["cause"]


def test_one_name_at_two_substations_is_not_one_transformer():
    text = "Substation,Transformer,Date,H2\nNorth,T1,2024-01-01,5\nSouth,T1,2024-06-01,50"
    with pytest.raises(InvalidInputError, match="Substation=site"):
        read(text)
    assert [entry.asset for entry in read(text, map=["Substation=site"]).entries] == [
        "North T1",
        "South T1",
    ]


def test_every_sheet_of_a_workbook_is_read():
    data = workbook(
        Notes=[["Nothing here"]],
        North=[
            ["Report"],
            [],
            ["设备", "日期", "时间", "H2", "C2H2"],
            [7.0, date(2024, 3, 14), time(9, 30), 5, "<0,5"],
        ],
        South=[["Asset", "Gases", None], [None, "CH4", "H2"], ["T2", 1.5, True], ["T3", 1, "=1+1"]],
    )
    reading = read(data)
    north, boolean, formula = reading.entries
    assert (north.place, north.asset) == ("sheet 'North', row 4", "7")
    assert north.sample.fields() == {"h2": 5, "c2h2": "<0.5", "sampled_at": "2024-03-14T09:30:00Z"}
    assert (boolean.asset, "boolean" in str(boolean.sample)) == ("T2", True)
    assert "formula" in str(formula.sample)
    assert "'Notes'" in reading.notes[0]["cause"]


def test_limits():
    assert len(read(f"{HEADER}\n" + f"{ROW}\n" * 3, max_rows=3).entries) == 3
    for data in (
        f"{HEADER}\n" + f"{ROW}\n" * 4,
        f"{HEADER}\n" + "\n" * 500,
        workbook(A=[["H2"]] + [[1]] * 200),
    ):
        with pytest.raises(TooLargeError, match="3 rows"):
            read(data, max_rows=3)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2**21))
    with pytest.raises(TooLargeError, match="unpacks"):
        read(bomb.getvalue(), max_unpacked_bytes=2**20)
    with pytest.raises(TooLargeError, match="columns"):
        read(HEADER + ",x" * 600)
    with pytest.raises(TooLargeError, match="cells"):
        read(HEADER + ",x" * 500 + "\n1" * 60_000)
