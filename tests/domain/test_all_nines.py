"""9999 and its like: a failed channel's code, or the full scale of one that a fault saturated."""

import math

import orjson
import pytest

from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import parse_sample


def reading(*five, **more):
    return parse_sample(dict(zip(KEY_GASES, five, strict=True)) | more)


@pytest.mark.parametrize("source", ["monitor", "lab", None])
@pytest.mark.parametrize("nines", [9999, "9999", 9999.9, 9999.900390625, 99999, 999999])
def test_the_same_nines_in_every_key_gas_are_failed_channels(nines, source):
    sample = reading(*[nines] * 5, source=source)
    assert (sample.failed, sample.has_signal) == (KEY_GASES, False)
    assert [warning["code"] for warning in sample.warnings] == ["possible_sentinel"]
    assert sample.reported() == dict.fromkeys(KEY_GASES, float(nines))


@pytest.mark.parametrize(
    ("five", "failed"),
    [
        ((9999, 8, 6, 4, 9999), ("h2", "c2h2")),
        ((45, 9999, 9999, 9999, 9999), KEY_GASES[1:]),
        ((9999, 9999, 9999, 99999, 99999), KEY_GASES),
        ((None, 9999, None, 9999, 9999), ("ch4", "c2h4", "c2h2")),
        ((65535, 9999, "ND", 9999, 9999), ("h2", "ch4", "c2h4", "c2h2")),
    ],
)
def test_nines_that_the_other_gases_do_not_bear_out_are_failed_channels(five, failed):
    assert reading(*five).failed == failed


@pytest.mark.parametrize(
    "five",
    [
        (15, 8, 6, 4, 9999),
        (None, None, None, None, 9999),
        (9999, 8, 6, 4, 9999.9),
        (9999, 2100, 180, 3400, 9999),
        (9999, 9999, 700, 9999, 9999),
        (9999, None, None, None, 9999),
        (9999, 0, 0, 0, 9999),
        (999.9, 999.9, 999.9, 999.9, 999.9),
        (9998, 9998, 9998, 9998, 9998),
    ],
)
def test_nines_that_an_arc_could_give_are_gas(five):
    sample = reading(*five, co=9999, co2=9999, source="monitor")
    assert (sample.failed, sample.warnings, sample.ppm[4]) == ((), (), five[4])


def test_other_channels_of_nines_fail_with_the_key_gases_and_the_rest_count():
    sample = reading(*[9999] * 5, co=250, co2=99999, water=9999)
    assert sample.failed == (*KEY_GASES, "co2", "water")
    assert (sample.ppm[5], math.isnan(sample.ppm[6]), sample.water) == (250, True, None)


def test_a_stored_reading_of_nines_is_read_the_same_again():
    sample = reading(9999, 8, 6, 4, 9999, water=9999)
    again = parse_sample(orjson.loads(orjson.dumps(sample.fields())))
    assert (repr(again.ppm), again.failed) == (repr(sample.ppm), sample.failed)
