import math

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


def test_sentinels_get_a_warning():
    assert warned(ARC | {"h2": 65535, "co": "32767"}) == ["possible_sentinel"] * 2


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
