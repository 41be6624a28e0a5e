"""Gases down the rows, one gas to a row, no header, and what titles state."""

from datetime import date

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
    read,
    stop,
    taking,
    xlsx,
)

QUIET = {"h2": 20, "ch4": 9, "c2h6": 5, "c2h4": 6, "c2h2": "<0.5"}
BOTH = [
    QUIET | {"sampled_at": "2023-04-03T00:00:00Z"},
    ARC | {"sampled_at": "2024-04-18T00:00:00Z"},
]
CERTIFICATE = """Acme Laboratories - dissolved gas analysis
Transformer:,T-17,Serial No:,4471
Report date:,2024-05-02

Parameter,Formula,Unit,03/04/2023,18/04/2024,Limit,Method
Hydrogen,H2,ppm,20,420,100,60567
Methane,CH4,ppm,9,95,120,60567
Ethane,C2H6,ppm,5,18,65,60567
Ethylene,C2H4,ppm,6,140,50,60567
Acetylene,C2H2,ppm,<0.5,260,1,60567
Total combustible gas,,ppm,40,933,720,

Approved by:,J. Doe
"""


def results(header, *samples):
    """A row for each gas of each sample, which is a pattern with {gas} and {value}."""
    values = ([20, 9, 5, 6, "<0.5"], VALUES)
    return header + "".join(
        "\n" + pattern.format(gas=gas, value=value)
        for pattern, own in zip(samples, values, strict=True)
        for gas, value in zip(NAMES, own, strict=True)
    )


def test_a_certificate_with_titles_units_and_limits():
    file = read(CERTIFICATE)
    assert (fields(CERTIFICATE), assets(CERTIFICATE)) == (BOTH, ["T-17"] * 2)
    assert [(row.place, row.skipped) for row in file.rows] == [
        *[("column D", False), ("column E", False), ("column F", True), ("column G", True)]
    ]
    assert file.details == {"T-17": {"serial": "4471"}}


def test_an_undated_column_under_an_unknown_heading_is_neither_judged_nor_passed_over():
    *samples, doubtful = fields(CERTIFICATE.replace("Limit", "Raja-arvo"))
    assert (samples, "no date" in doubtful) == (BOTH, True)


def test_a_certificates_unit_column_is_heeded():
    assert "is in ppb" in stop(CERTIFICATE.replace("ppm", "ppb"))["cause"]
    text = "Gas;Unit;Result\nH2;% vol;0,042\nC2H2;% vol;0,026"
    assert fields(text) == [{"h2": 420, "c2h2": 260}]


def test_a_certificate_of_one_sample_takes_its_date_from_the_titles():
    text = "Asset: T1\nTest date: 2024-04-20\nSample date: 2024-04-18\n\nGas,Result,Typical\n"
    text += "".join(f"{gas},{value},100\n" for gas, value in zip(NAMES, VALUES, strict=True))
    assert (fields(text), assets(text)) == (BOTH[1:], ["T1"])


def test_a_second_list_beside_the_gases_is_no_second_sample():
    gases = "Gas,ppm,Gas,ppm\nH2,420,C2H4,140\nCH4,95,C2H2,260\nC2H6,18"
    ratios = "H2,420,CH4/H2,0.23\nCH4,95,Water,12\nC2H6,18\nC2H4,140\nC2H2,260"
    assert fields(gases) == fields(ratios) == [ARC]


def test_results_may_follow_the_limits_and_methods():
    rows = "".join(f"\n{gas},100,ASTM D3612,{value}" for gas, value in ARC.items())
    assert fields(f"Gas,Limit,Method,Result{rows}") == [ARC]
    assert "no samples" in stop(f"Gas,Limit,Method,Limit{rows}")["cause"]


def test_dates_across_that_lost_their_format():
    assert fields("Gas,45019,45400\nH2,1,2\nCH4,1,2")[1]["sampled_at"] == "2024-04-18T00:00:00Z"


def test_a_sample_may_be_named_on_its_first_row_alone_or_in_another_spelling():
    text = "Asset,Date,Gas,Value\nT 1,2024-04-18,H2,420\n,,CH4,95\nt1\0,2024-04-18,C2H2,260"
    assert fields(text) == [
        {"h2": 420, "ch4": 95, "c2h2": 260, "sampled_at": BOTH[1]["sampled_at"]}
    ]


def test_certificates_one_under_another():
    text = CERTIFICATE + "\n" + CERTIFICATE.replace("T-17", "T-18")
    assert (fields(text), assets(text)) == (BOTH * 2, ["T-17", "T-17", "T-18", "T-18"])


def test_a_transformer_merged_over_its_samples():
    rows = [
        ["Transformer", "T1", None, "T2"],
        ["Sample date", date(2023, 4, 3), date(2024, 4, 18), date(2024, 4, 18)],
        *([gas, value, value, value] for gas, value in zip(NAMES, VALUES, strict=True)),
    ]
    assert assets(xlsx(A=rows, merged=[(0, 0, 1, 2)])) == ["T1", "T1", "T2"]


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("asset,date,gas,value,unit", "T1,DAY,{gas},{value},ppm"),
        ("Line,Equipment,Sampled,Test,LOD,Result", "{value},T1,DAY,{gas},0.5,{value}"),
        ("Trafo,Päivä,Kaasu,Arvo", "T1,DAY,{gas},{value}"),
        ("Timestamp,Asset,Parameter,Value (ppm)", "DAY,T1,DGA/{gas},{value}"),
    ],
)
def test_one_gas_to_a_row(header, pattern):
    text = results(header, *(pattern.replace("DAY", day) for day in ("2023-04-03", "2024-04-18")))
    assert (fields(text), assets(text)) == (BOTH, ["T1", "T1"])
    top, *rows = text.split("\n")
    by_gas = [row for pair in zip(rows[:5], rows[5:], strict=True) for row in pair]
    assert fields("\n".join([top, *by_gas])) == BOTH


def test_a_sample_number_tells_two_samples_of_one_day_apart():
    rows = [f"T1,2024-04-18,{number},{{gas}},{{value}}" for number in ("A7", "A8")]
    found = fields(results("Asset,Date,Sample,Gas,Value", *rows))
    assert [(sample["id"], sample["h2"]) for sample in found] == [("A7", 20), ("A8", 420)]


@pytest.mark.parametrize(
    ("extra", "cause"), [("H2,7,ppm", "given again in row 12"), ("CO,7,ppm\nT1,X,CO,7,%", "in %")]
)
def test_results_that_disagree_spoil_their_sample_alone(extra, cause):
    days = ("2023-04-03", "2024-04-18")
    text = results("Asset,Date,Gas,Value,Unit", *(f"T1,{d},{{gas}},{{value}},ppm" for d in days))
    first, second = fields(f"{text}\nT1,X,{extra}".replace("X", days[0]))
    assert (cause in first, second) == (True, BOTH[1])


def test_two_columns_that_could_hold_the_results_stop_the_file():
    text = "Date,Gas,A,B\n2024-04-18,H2,1,420\n2024-04-18,C2H2,1,260"
    assert fields(text, **taking(stop(text), 1))[0]["c2h2"] == 260


def test_no_header():
    mapping = ["#1=asset", *(f"#{at}={gas}" for at, gas in enumerate(ARC, 2))]
    text = f"North,ND,ND,ND,ND,ND\nSouth,{ROW}"
    assert (assets(text, map=mapping), fields(text, map=mapping)[1]) == (["North", "South"], ARC)


def test_titles_name_the_transformer_of_the_rows_under_them():
    text = f"""Transformer: T1,Fluid: FR3
Date: 2024-05-01
{HEADER}
{ROW}

Transformer:,2
{ROW}
Transformer: T3
{HEADER}
{ROW}"""
    assert assets(text) == ["T1", "2", "T3"]
    assert fields(text) == [ARC | {"fluid": "natural_ester"}, ARC, ARC]
    assert "outside the table" in notes(text)["from_title"]["cause"]


def test_a_title_never_overrides_a_column():
    assert assets(f"Transformer: all\nUnit,{HEADER}\nT1,{ROW}") == ["T1"]
