import math
from itertools import permutations

import orjson
import pytest

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import parse_sample
from tests.support import ARC, on


def pointers(fields):
    with pytest.raises(InvalidInputError) as caught:
        parse_sample(fields)
    return [error["pointer"] for error in caught.value.errors]


def warned(fields):
    return [warning["code"] for warning in parse_sample(fields).warnings]


def test_keys_ignore_case_and_take_english_and_iec_61850_names():
    named = {"Hydrogen": 420, "CH4ppm": "95", "ETHANE": 18, "C₂H₄": " 140.0 ", "acetylene_ppm": 260}
    assert parse_sample(named | {"Carbon Monoxide": 1, "CO2ppm": 2}).reported() == ARC | {
        "co": 1,
        "co2": 2,
    }


@pytest.mark.parametrize("text", ["<0.5", "< 1", "ND", "n.d.", "BDL", "<LOD", "nil", "ND,<10"])
def test_a_non_detect_counts_as_zero_and_keeps_its_text(text):
    sample = parse_sample({"c2h2": text})
    assert (sample.ppm[4], sample.reported(), sample.has_signal) == (0, {"c2h2": text}, True)


def test_null_is_missing_and_not_zero():
    assert math.isnan(parse_sample(ARC | {"h2": None}).ppm[0])


BAD = [
    -1,
    math.nan,
    math.inf,
    True,
    1_000_001,
    10**400,
    "abc",
    "",
    "NaN",
    "1,5",
    "<-1",
    "1_0",
    [1],
    {},
]


@pytest.mark.parametrize("value", BAD)
def test_a_bad_key_gas_is_refused_but_a_bad_optional_gas_is_only_dropped(value):
    assert pointers(ARC | {"c2h2": value}) == ["/c2h2"]
    assert warned(ARC | {"co": value}) == ["invalid_optional_gas"]
    assert parse_sample(ARC | {"co": value}).reported() == ARC


def test_one_gas_twice_is_refused():
    assert pointers(ARC | {"Hydrogen": 420}) == ["/Hydrogen"]


@pytest.mark.parametrize(
    ("key", "gas"),
    [
        ("acetelyne", "c2h2"),
        ("hidrogen", "h2"),
        ("h2c2", "c2h2"),
        ("ethylen", "c2h4"),
        ("tank_ch4", "ch4"),
    ],
)
def test_a_misspelt_gas_is_refused_only_when_that_gas_is_absent(key, gas):
    assert pointers({name: ppm for name, ppm in ARC.items() if name != gas} | {key: 5}) == [
        f"/{key}"
    ]
    assert warned(ARC | {key: 5}) == ["unknown_key"]


@pytest.mark.parametrize("key", ["h2s", "moisture", "methanol", "c3h6", "tdcg", "temperature"])
def test_other_measurements_are_no_misspelling(key):
    assert warned({"c2h2": 1, key: 5}) == ["unknown_key"]


def stored(sample):
    return parse_sample(orjson.loads(orjson.dumps(sample.fields())))


def test_a_sentinel_is_a_failed_channel_that_is_still_listed():
    sample = parse_sample(ARC | {"co": "32767", "h2": 65535})
    assert (math.isnan(sample.ppm[0]), sample.failed) == (True, ("h2", "co"))
    assert [warning["code"] for warning in sample.warnings] == ["possible_sentinel"] * 2
    assert sample.reported() == ARC | {"h2": 65535, "co": 32767}
    assert parse_sample({"h2": 32768}).ppm[0] == 32768


def test_a_reading_of_failed_channels_is_accepted_and_has_no_signal():
    sample = parse_sample({"h2": 65535, "c2h2": "ERR", "source": "monitor"})
    assert (sample.failed, sample.has_signal) == (("h2", "c2h2"), False)


@pytest.mark.parametrize("value", [*BAD, -999, "-1", "\ud800", "0" * 50 + "5", "\0"])
def test_a_monitors_bad_channel_is_missing_and_the_rest_counts(value):
    sample = parse_sample(ARC | {"c2h6": value, "source": "monitor"})
    assert [warning["code"] for warning in sample.warnings] == ["invalid_channel"]
    for each in sample, stored(sample):
        assert (each.failed, math.isnan(each.ppm[2]), each.ppm[4]) == (("c2h6",), True, 260)


@pytest.mark.parametrize("value", [-0.3, "-0.3"])
def test_a_monitors_slightly_negative_gas_is_a_non_detect_in_any_order_of_keys(value):
    for items in permutations([("c2h6", value), ("h2", 5), ("source", "online")]):
        sample = stored(parse_sample(dict(items)))
        assert (sample.ppm[2], sample.failed, sample.warnings) == (0, (), ())
        assert sample.reported() == {"h2": 5, "c2h6": -0.3}


def test_a_source_can_be_given_beside_the_fields():
    assert parse_sample({"c2h2": -0.3}, source="monitor").source == "monitor"
    with pytest.raises(InvalidInputError, match="negative"):
        parse_sample({"c2h2": -0.3, "source": "lab"}, source="monitor")


def test_an_unknown_word_is_refused_with_the_choices():
    with pytest.raises(InvalidInputError, match=r"one of mineral, natural_ester, .* not 'blue'"):
        parse_sample(ARC | {"fluid": "blue"})
    wrong = {"compartment": "attic", "tap_changer": "big", "shared_oil": "maybe", "position": []}
    assert pointers(ARC | wrong) == [f"/{key}" for key in wrong]


def test_a_fluid_that_was_given_differs_from_the_default():
    assert not stored(parse_sample(ARC)).fluid_given
    assert stored(parse_sample(ARC | {"fluid": "OIL"})).fluid_given


def test_a_position_has_one_place_however_it_is_written():
    ways = [{"compartment": "Bushing H1"}, {"compartment": "bushing", "position": " h-1 "}]
    assert {stored(parse_sample(ARC | way)).place for way in ways} == {("bushing", "h1")}


def test_water_and_furfural_need_no_gas_beside_them():
    sample = stored(parse_sample({"H2Oppm": "12", "2-FAL": "ND,<10"}))
    assert (sample.water, sample.furfural, sample.has_signal) == (12, 0, False)
    assert sample.reported() == {"water": 12, "furfural": "ND,<10"}
    assert warned(ARC | {"furfural": "n/a"}) == ["invalid_optional_gas"]


def test_history_is_of_the_same_equipment_unless_it_says_otherwise():
    history = [ARC | {"sampled_at": on(0)}, ARC | {"sampled_at": on(1), "compartment": "main"}]
    details = {"compartment": "vacuum LTC 2", "fluid": "FR3", "sampled_at": on(2)}
    sample = parse_sample(ARC | details | {"history": history})
    [past] = sample.history
    assert (past.place, past.fluid) == (("tap_changer", "2"), "natural_ester")
    assert past.tap_changer == "vacuum"
    assert [warning["code"] for warning in sample.warnings] == ["history_ignored"]


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"sampled_at": "14/03/2026"}, "/sampled_at"),
        ({"sampled_at": "0001-01-01T00:00+05:00"}, "/sampled_at"),
        ({"age_years": 1998}, "/age_years"),
        ({"source": "guess"}, "/source"),
        ({"id": "\ud800"}, "/id"),
        ({"history": [ARC | {"sampled_at": on()}]}, "/sampled_at"),
        ({"sampled_at": on(1), "history": [ARC]}, "/history/0/sampled_at"),
        ({"sampled_at": on(1), "history": [ARC | {"sampled_at": on(2)}]}, "/history/0/sampled_at"),
        ({"sampled_at": on(1), "history": [{"h2": -1, "sampled_at": on()}]}, "/history/0/h2"),
        ({"sampled_at": on(1), "history": [ARC | {"sampled_at": on()}] * 1001}, "/history"),
    ],
)
def test_a_wrong_detail_is_located(fields, pointer):
    assert pointers(ARC | fields) == [pointer]


@pytest.mark.parametrize("fields", [{}, {"id": "T1"}, {"h2": None}, {"o2": 100}, [], "h2", None])
def test_no_gas_at_all_is_refused(fields):
    assert pointers(fields) == [""]


def test_times_are_kept_in_utc():
    assert parse_sample(ARC | {"sampled_at": "2026-03-14T09:30+02:00"}).fields()["sampled_at"] == (
        "2026-03-14T07:30:00Z"
    )
