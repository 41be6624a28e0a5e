"""Rows that lost or gained a cell, and rows that only look as if they had."""

import pytest

from tests.support import ARC
from tests.tables.files import HEADER, NAMES, ROW, VALUES, fields, xlsx

QUIET = "20,9,5,6,0"
MOVED = "its gases may be in the wrong columns"


def among(more_headers, usual_ends, *rows):
    """A file of quiet rows, each with one of `usual_ends`, and then `rows`."""
    return "\n".join([HEADER + more_headers, *(QUIET + end for end in usual_ends), *rows])


@pytest.mark.parametrize("source", ["lab", "monitor"])
@pytest.mark.parametrize(
    ("more_headers", "usual_ends", "row"),
    [
        ("", ["", ""], "420,95,140,260"),
        ("", [",", ","], "420,95,140,260,"),
        (",Remark", [",", ",ok"], "420,95,140,260,"),
        (",Remark", [",ok", ",ok"], "420,95,140,260,tripped"),
        (",Remark", ["", "", ",ok"], "420,95,140,260"),
        (",CO,CO2", [",250,2500"] * 3, "420,95,140,260,250,2500"),
        (",Water", [",8", ",12"], "420,95,140,260,9"),
        (",Remark", [",", ","], "1,234,95,18,140,260,"),
        (",Remark", [",ok", ",ok"], "1,234,95,18,140,260,"),
        (",Remark", ["", ""], "1,234,95,18,140,260"),
        (",", ["", ""], "1,234,95,18,140,260"),
        (",CO", [",250", ","], "1,234,95,18,140,260,"),
        (",Water", [",8", ",12"], "1,234,95,18,140,260,"),
        (",Remark", [",", ","], "420,,95,18,140,260,"),
    ],
)
def test_a_shifted_row_fails_alone(more_headers, usual_ends, row, source):
    *others, shifted = fields(among(more_headers, usual_ends, row), source=source)
    assert MOVED in shifted
    assert others == fields(among(more_headers, usual_ends), source=source)


@pytest.mark.parametrize(
    ("more_headers", "usual_ends", "end"),
    [
        (",Remark", [",ok", ",ok"], ""),
        (",Remark", [",", ","], ""),
        (",Remark", ["", ""], ",tripped"),
        (",Lab,Remark", [",ACME,", ",ACME,ok"], ",ACME"),
        (",Water,Remark", [",8,", ",12,ok"], ",9"),
        (",Lab,Remark", [",ACME,", ",ACME,ok"], ",ACME, Inc.,"),
        (",O2,Water", [",21000,4", ",22000,5"], ",21500"),
        (",CO,CO2", [",250,2500"] * 3, ""),
        (",CO,CO2", ["", ""], ",250,2500"),
        (",Temperature", ["", ""], ",45"),
        (",CO", [",250"], ""),
        ("", [",", ","], ""),
        ("", ["", ""], ","),
        ("", [",", ","], ",,"),
    ],
)
def test_a_row_whose_gases_are_in_place_is_read(more_headers, usual_ends, end):
    samples = fields(among(more_headers, usual_ends, ROW + end))
    assert all(isinstance(sample, dict) for sample in samples)
    assert samples[-1].items() >= ARC.items()


@pytest.mark.parametrize(("full", "short"), [(3, 2), (200, 3)])
def test_a_file_that_leaves_off_empty_cells_is_read(full, short):
    assert fields(among(",CO", [",250"] * full, *[ROW] * short))[full:] == [ARC] * short


def test_a_few_lost_cells_in_a_long_file_are_no_habit():
    samples = fields(among("", [""] * 1000, *["420,95,140,260"] * 3))
    assert [MOVED in sample for sample in samples[-4:]] == [False, True, True, True]


def test_unquoted_thousands_are_errors_however_common():
    samples = fields(among(",Remark", [","] * 3, *["1,234,95,18,140,260,"] * 3))
    assert [MOVED in sample for sample in samples] == [False] * 3 + [True] * 3


def test_the_cause_gives_both_widths_and_titles_are_no_errors():
    text = f"Asset,{HEADER}\nT1,{QUIET}\nT2,{QUIET}\nNorth yard\nT3,420,95,140,260"
    (cause,) = fields(text)[2:]
    assert cause.startswith("the row has 5 cells where others have 6")


def test_a_file_with_no_header_is_checked():
    mapping = [f"#{at}={gas}" for at, gas in enumerate(NAMES, 1)]
    assert MOVED in fields(f"{QUIET}\n{QUIET}\n420,95,140,260", map=mapping)[-1]


def test_a_file_with_a_gas_to_each_row_is_checked():
    rows = [
        f"{a},{gas},{ppm}," for a in ("T1", "T2") for gas, ppm in zip(NAMES, VALUES, strict=True)
    ]
    rows[5] = "T2,H2,1,234,"
    samples = fields("\n".join(["Asset,Gas,Value,Remark", *rows]))
    assert samples == [ARC, "the cells of row 7 do not line up with the header"]


def test_a_workbook_has_no_separators_to_lose():
    assert fields(xlsx(A=[NAMES, VALUES, VALUES, VALUES[:4]]))[-1].keys() == ARC.keys() - {"c2h2"}
