"""A column that is read at once gives what its values would, one by one."""

import math

import pytest

from faultgas.domain.channels import plain_ppm
from faultgas.domain.samples import parse_sample


def test_plain_numbers_and_blanks_are_read_as_a_sample_reads_them():
    column = [12.5, None, 0.0, -0.0, 70_000.0, 1e6]
    one_by_one = [parse_sample({"h2": value, "co": 1}).ppm[0] for value in column]
    assert repr(plain_ppm(column)) == repr(one_by_one)


@pytest.mark.parametrize(
    "value", ["<1", "5", True, -0.1, 32767.0, 65535.0, 9999.0, 1e6 + 1, math.nan, math.inf]
)
def test_any_other_value_leaves_its_column_to_be_read_one_by_one(value):
    assert plain_ppm([3.0, value, None]) is None
