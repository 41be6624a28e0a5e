"""A stated unit is converted, and a doubtful one stops the file."""

import pytest

from tests.support import ARC
from tests.tables.files import HEADER, NAMES, ROW, fields, notes, stop, taking

PERCENT = "0.042,0.0095,0.0018,0.014,0.026"


@pytest.mark.parametrize(
    "text",
    [
        *(",".join(n + u for n in NAMES) + "\n" + PERCENT for u in (" % vol", " (vol%)", " %")),
        f"{HEADER}\n{'% v/v,' * 4}% v/v\n{PERCENT}",
        f"Dissolved gases in % by volume\n{HEADER}\n{PERCENT}",
        f"{HEADER},Unit\n{PERCENT},%",
    ],
)
def test_percent_by_volume_is_converted(text):
    assert fields(text) == [ARC]


def test_air_may_be_in_percent_beside_gases_in_ppm_and_limits_are_converted_too():
    assert fields(f"{HEADER},O2 %\n{ROW},1.2") == [ARC | {"o2": 12000}]
    assert fields("H2 % об.;C2H2 % об.\n0,001;<0,00005") == [{"h2": 10, "c2h2": "<0.5"}]


@pytest.mark.parametrize(
    "text", [f"{HEADER}\n{PERCENT}", f"{HEADER}\n{PERCENT.replace(',', '%,')}%"]
)
def test_percent_that_no_header_states_stops_the_file(text):
    assert fields(text, **taking(stop(text))) == [ARC]


def test_a_title_that_states_another_unit_stops_the_file():
    text = f"All results in ppb\n{HEADER}\n{ROW}"
    assert fields(text, **taking(stop(text))) == [ARC]


def test_new_oil_is_not_taken_for_percent():
    assert fields(f"{HEADER},CO\n0.8,0.3,0.1,0.1,0,4")[0]["h2"] == 0.8
    assert fields(f"{HEADER}\n0.8,0.3,0.1,0.1,0")[0]["h2"] == 0.8
    assert fields(f"{HEADER}\n{PERCENT}", unit="ppm")[0]["h2"] == 0.042


def test_one_row_in_percent_among_rows_in_ppm_is_an_error():
    *good, bad = fields(f"{HEADER},CO\n{ROW},300\n{ROW},300\n{PERCENT},0.03")
    assert (good, "as it would be in percent" in bad) == ([ARC | {"co": 300}] * 2, True)


def test_shares_of_the_sum_are_not_concentrations():
    shares = "45,10,2,15,28\n5,40,20,35,0\n80,10,5,5,0"
    for header in (HEADER, HEADER.replace(",", " %,") + " %"):
        assert "shares of their sum" in stop(f"{header}\n{shares}")["cause"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *[(header, "250") for header in ("Furfural (ppb)", "2-FAL µg/L", "2FAL ug/kg", "furfural")],
        *[(header, "0.25") for header in ("Furfural ppm", "2-FAL (mg/kg)", "Фурфурол мг/кг")],
    ],
)
def test_furfural_becomes_ppb(header, cell):
    text = f"{HEADER},Methyl Furfural (ppb),{header}\n{ROW},7,{cell}"
    assert fields(text) == [ARC | {"furfural": 250}]
    assert ("furfural_unit" in notes(text)) == (header == "furfural")


def test_furfural_that_could_be_in_either_unit_is_left_out_with_a_note():
    text = f"{HEADER},Furfural\n{ROW},2.5"
    said = notes(text)["furfural_unit"]
    assert fields(text) == [ARC]
    assert [fields(text, **taking(said, n))[0]["furfural"] for n in (0, 1)] == [2.5, 2500]


def test_water_is_read_in_ppm_and_a_row_may_have_nothing_else():
    text = f"{HEADER},Moisture (%),Water content (mg/kg)\n{ROW},40,12\n,,,,,35,9"
    assert fields(text) == [ARC | {"water": 12}, {"water": 9}]


@pytest.mark.parametrize("form", ["Units: %\n{}", "Unit,%\n{}", "{}\nAll gases in % by volume"])
def test_percent_in_a_title_or_a_footnote(form):
    assert fields(form.format("No,H2,C2H2\n1,4.2,2.6")) == [{"h2": 42000, "c2h2": 26000}]


@pytest.mark.parametrize("text", ["Total gas (% vol): 6\nH2,CH4", "H2 (10-4 %),CH4 (10-4 %)"])
def test_a_percent_sign_that_is_not_the_unit_of_the_gases(text):
    assert fields(f"{text}\n5,1") == [{"h2": 5, "ch4": 1}]


@pytest.mark.parametrize("text", ["H2,C2H2,CO,CO2\n0.42,0.26,0.06,0.5", "H2,C2H6\n0.42,0.018"])
def test_a_severe_fault_in_unstated_percent_stops(text):
    assert stop(text)["option"] == "unit"
