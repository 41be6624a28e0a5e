"""Numbers as people and spreadsheets write them."""

import pytest

from faultgas.domain.errors import InvalidInputError
from tests.tables.files import fields, read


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
        with pytest.raises(InvalidInputError, match=r"row 2, under 'H2'.*234.*decimal="):
            read(text)
