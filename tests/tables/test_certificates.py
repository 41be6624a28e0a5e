"""The forms around a laboratory's results."""

import pytest

from tests.tables.files import assets, fields, notes, taking

ARCING = {"h2": 420, "c2h2": 260, "sampled_at": "2024-04-18T00:00:00Z"}
QUIET = {"h2": 20, "c2h2": 0, "sampled_at": "2023-04-03T00:00:00Z"}


@pytest.mark.parametrize("title", ["Sample date: 2024-04-18", "Sample date,2024-04-18"])
@pytest.mark.parametrize("over", ["", ",,Previous\n"])
def test_the_result_beside_a_dated_earlier_sample_takes_the_stated_date(title, over):
    text = f"{title}\n{over}Gas,Result,2023-04-03\nH2,420,20\nC2H2,260,0"
    assert fields(text) == [ARCING, QUIET]


@pytest.mark.parametrize("statement", ["Method,IEC 60567", "Status,Alarm"])
def test_a_statement_above_the_results_is_not_their_heading(statement):
    text = (
        f"Sample date: 2024-04-18\n{statement}\nGas,Result,90th percentile\nH2,420,80\nC2H2,260,1"
    )
    assert fields(text) == [ARCING]


def test_unknown_numbers_beside_the_result_are_not_a_second_sample():
    result, other = fields("Sample date: 2024-04-18\nGas,Result,Raja\nH2,420,80\nC2H2,260,1")
    assert (result, "no date" in other) == (ARCING, True)


@pytest.mark.parametrize(("kind", "compartment"), [("TRANSFORMER", None), ("LTC", "tap_changer")])
def test_a_form_to_the_left_of_the_gases(kind, compartment):
    text = (
        f"Customer:,Big Power,,Serial #:,88231\nBank:,T1,,Equipment:,{kind}\n"
        ",Date Sampled:,2024-04-18,2023-04-03,2022-04-03\n,H2:,420,20,20\n,C2H2:,260,0,0"
    )
    assert assets(text) == ["88231"] * 3
    assert [sample.get("compartment") for sample in fields(text)] == [compartment] * 3


def test_a_tank_with_a_conservator_is_a_main_tank():
    assert fields("Tank: conservator\nGas,2024-04-18\nH2,420\nC2H2,260") == [ARCING]


def test_a_star_after_a_high_value():
    assert fields("Gas,2024-04-18\nH2,420*\nC2H2,260 **") == [ARCING]


def test_a_title_that_names_a_tap_changer_is_pointed_out():
    text = "Oil from the OLTC diverter\nGas,2024-04-18\nH2,420\nC2H2,260"
    chosen = taking(notes(text)["maybe_tap_changer"])
    assert fields(text) == [ARCING]
    assert fields(text, **chosen) == [ARCING | {"compartment": "tap_changer"}]
