"""A column that looks like a date, an asset, a fluid or a compartment is never lost in silence."""

import pytest

from faultgas.tables.summary import summary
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


def table(header, *cells):
    return f"{header},{HEADER}\n" + "".join(f"{row},{ROW}\n" for row in cells)


def test_the_only_column_of_dates_is_used_with_a_note():
    text = table("Asset,Päivä,Installed", "T1,14.02.2022,1.3.1990", "T1,15.02.2023,1.3.1990")
    assert [s["sampled_at"][:10] for s in fields(text)] == ["2022-02-14", "2023-02-15"]
    assert fields(text, **taking(notes(text)["inferred_column"])) == [ARC, ARC]


def test_a_date_in_three_columns():
    assert fields(table("Day,Month,Year", "4,3,2024"))[0]["sampled_at"] == "2024-03-04T00:00:00Z"


@pytest.mark.parametrize(
    "text",
    [
        table("Asset,Otettu,Saapunut", "T1,2022-02-14,2022-02-20"),
        table("Asset,Valmistettu", "T1,2022-02-14", "T1,2022-02-14"),
    ],
)
def test_dates_that_may_not_be_the_samples_stop_the_file(text):
    assert fields(text, **taking(stop(text)))[0]["sampled_at"] == "2022-02-14T00:00:00Z"


@pytest.mark.parametrize("header", ["EquipmentRef", "Transfomer", "Muuntaja", "ID"])
def test_a_column_of_names_is_the_asset(header):
    rows = [f"TX-{n},{year}-01-01" for n in (1, 2) for year in (2022, 2023)]
    text = table(f"{header},Date", *rows)
    assert assets(text) == ["TX-1", "TX-1", "TX-2", "TX-2"]
    assert header in notes(text)["inferred_column"]["cause"]
    assert stop(text, asset="T9")["code"] == "several_assets"


@pytest.mark.parametrize("header", ["Transformer type", "Diagnosis", "Lab"])
def test_what_only_describes_a_transformer_is_not_its_name(header):
    rows = [f"T{n % 2 + 1},202{n}-01-01" for n in range(4)]
    assert assets(table(f"{header},Date", *rows)) == [None] * 4


def test_advice_fits_the_number_of_transformers():
    one = table("Date", "2022-01-01", "2023-01-01")
    assert (notes(one)["no_asset"]["option"], summary(read(one))["history"]) == ("asset", False)
    assert summary(read(one, asset="T1"))["history"]
    many = table("Paikka,Date", *(f"{p},{y}-01-01" for p in ("Oulu", "Pori") for y in (2022, 2023)))
    assert assets(many, **taking(notes(many)["no_asset"])) == ["Oulu", "Oulu", "Pori", "Pori"]


def test_rows_without_history_are_counted():
    text = table("Asset,Date", "T1,2022-01-01", ",2023-01-01", "T1,")
    assert "2 rows" in notes(text)["rows_alone"]["cause"]
    assert "no column holds the sample dates" in notes(table("Asset", "T1"))["no_dates"]["cause"]


@pytest.mark.parametrize("header", ["Osa", "Equipment type", "Sample point", "Tank"])
def test_a_column_of_compartments_is_used(header):
    found = fields(table(header, "Main tank", "OLTC"))
    assert [sample.get("compartment") for sample in found] == [None, "tap_changer"]


def test_a_column_of_kinds_of_equipment_is_not_the_asset():
    text = table("Serial,Equipment", "S1,Transformer", "S2,OLTC")
    assert (assets(text), fields(text)[1]["compartment"]) == (["S1", "S2"], "tap_changer")
    assert assets(table("Serial,Equipment", "S1,Main", "S2,GSU")) == ["Main", "GSU"]


def test_a_name_that_suggests_a_tap_changer_gets_a_note():
    assert "'T1 OLTC'" in notes(table("Asset", "T1", "T1 OLTC"))["maybe_tap_changer"]["cause"]
    data = xlsx(Main=[NAMES, VALUES], OLTC=[NAMES, VALUES])
    found = fields(data, **taking(notes(data)["maybe_tap_changer"]))
    assert found == [ARC, ARC | {"compartment": "tap_changer"}]


def test_a_tank_that_is_always_main_does_not_hide_the_compartment():
    found = fields(table("Tank,Kind", "MAIN,XFMR", "MAIN,LTC"))
    assert [sample.get("compartment") for sample in found] == [None, "tap_changer"]


def test_having_a_tap_changer_does_not_make_the_sample_one_of_it():
    assert fields(table("Tap changer", "OLTC", "DETC")) == [ARC, ARC]
    assert stop(table("Regulation", "OLTC", "DETC"))["code"] == "doubtful_column"


def test_a_column_of_fluids_is_used_with_a_note():
    text = table("Neste", "Mineral", "FR3")
    assert [sample["fluid"] for sample in fields(text)] == ["mineral", "natural_ester"]
    assert "'Neste' was read as the fluid" in notes(text)["inferred_column"]["cause"]


@pytest.mark.parametrize(
    ("field", "known", "choice"), [("fluid", "FR3", "silicone"), ("compartment", "LTC", "bushing")]
)
def test_an_unknown_word_spoils_its_row_until_an_option_settles_it(field, known, choice):
    text = table(field, known, "XQ-7", "")
    good, bad, blank = fields(text)
    assert (bad.startswith(f"The {field} 'XQ-7' is not known."), blank) == (True, ARC)
    assert f"XQ-7={choice}" in str(notes(text)[f"unknown_{field}"]["choices"])
    chosen = ARC | {field: choice}
    assert fields(text, **{field: [f"xq-7={choice}"]}) == [good, chosen, blank]
    assert fields(text, **{field: [choice]}) == [good, chosen, chosen]


def test_the_apparatus_decides_and_its_tank_tells_like_ones_apart():
    text = table("apprtype,tank", "LTC,MAIN", "XFMR,LTC", "BUSH,H1", "OCB TANK 2,MAIN")
    assert [row.sample.place for row in read(text).rows] == [
        *[("tap_changer", ""), ("main_tank", ""), ("bushing", "h1"), ("other", "ocbtank2")]
    ]
    assert (
        fields(text, **taking(notes(text)["two_compartments"]))[1]["compartment"] == "tap_changer"
    )


def test_phases_are_followed_apart_but_not_tap_positions_or_valves():
    assert [sample["position"] for sample in fields(table("Phase", "A", "B"))] == ["A", "B"]
    for cells in (("3", "12"), ("Top", "Bottom")):
        assert fields(table("Position", *cells)) == [ARC, ARC]


def test_the_limits_that_another_tool_used_can_show_the_fluid():
    text = table("norm_used", "TRN_IEEE_69KV", "TRN_ESTER_69KV")
    assert fields(text) == [ARC, ARC | {"fluid": "natural_ester"}]
    assert fields(text, **taking(notes(text)["inferred_column"])) == [ARC, ARC]


def test_excluded_rows_are_marked():
    *rows, unclear = read(table("exclude", "", "1", "0", "Yes", "maybe")).rows
    assert [row.excluded for row in rows] == [False, True, False, True]
    assert str(unclear.sample) == "cannot read 'maybe' as yes or no"


@pytest.mark.parametrize("norm", ["TRN_IEEE", "TRN_NON_ESTER"])
def test_one_sample_judged_as_an_ester_does_not_make_the_others_so(norm):
    text = f"equipnum,sampledate,norm_used,H2\nT1,2023-01-01,TRN_ESTER,5\nT1,2024-01-01,{norm},5"
    assert [sample["fluid"] for sample in fields(text)] == ["natural_ester", "mineral"]


@pytest.mark.parametrize("header", ["Ignore", "Exclude from analysis"])
def test_exclude_in_other_words(header):
    assert [row.excluded for row in read(f"{header},H2\nY,5\nN,5").rows] == [True, False]


def test_exclude_as_a_number():
    assert [row.excluded for row in read("exclude,H2\n0.0,5\n1.0,5\n2,5").rows] == [0, 1, 1]
