"""A header over two rows, saved as a spreadsheet saves merged cells: in the first of them."""

import pytest

from tests.support import ARC
from tests.tables.files import HEADER, ROW, assets, fields, stop


def test_a_heading_gives_its_unit_to_the_gases_under_it():
    text = f"Asset,Gases (% vol),,,,\n,{HEADER}\nT1,4.2,0.95,0.18,1.4,2.6"
    assert fields(text) == [{gas: 100 * ppm for gas, ppm in ARC.items()}]
    assert stop(text.replace("% vol", "ppb"))["code"] == "unit"


@pytest.mark.parametrize("other", ["Limit", "ppm/day", "Previous"])
def test_a_gas_over_several_columns_is_read_from_its_result(other):
    text = f"Asset,H2,,C2H2,\n,{other},ppm,{other},ppm\nT1,100,420,1,260"
    assert fields(text) == [{"h2": 420, "c2h2": 260}]


@pytest.mark.parametrize("other", ["OLTC", "Rate per day"])
def test_a_heading_tells_two_sets_of_gases_apart(other):
    assert fields(f"Asset,{other},,,,,Main tank\n,{HEADER},{HEADER}\nT1,1,1,1,1,1,{ROW}") == [ARC]


def test_a_heading_completes_the_name_of_a_column():
    assert assets(f"Transformer,,DGA\nName,kV,{HEADER}\nT1,110,{ROW}") == ["T1"]


@pytest.mark.parametrize(
    "text",
    [
        f"ACME Lab,Accuracy 5%\n{HEADER}\n{ROW}",
        f"Asset,Tan delta (%)\n,90 C,{HEADER}\nT1,0.2,{ROW}",
        f"{HEADER},\nn/a,n/a,n/a,n/a,n/a,no sample\n{ROW},fine",
    ],
)
def test_a_row_beside_the_header_is_not_always_a_part_of_it(text):
    assert fields(text) == [ARC]
