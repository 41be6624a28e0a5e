"""Dates as people and spreadsheets write them."""

import pytest

from faultgas.domain.errors import InvalidInputError
from tests.tables.files import fields


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (cell, "2024-03-14T00:00:00Z")
            for cell in ["2024-03-14", "14/03/2024", "3/14/24", "14.3.2024"]
        ],
        *[
            (cell, "2024-03-14T00:00:00Z")
            for cell in ["20240314", "2024/3/14", "2024年3月14日", "45365"]
        ],
        *[
            (cell, "2024-03-14T00:00:00Z")
            for cell in ["14-Mar-24", "March 14th, 2024", "14. März 2024"]
        ],
        ("14 de agosto de 2024", "2024-08-14T00:00:00Z"),
        ("14 марта 2024 г.", "2024-03-14T00:00:00Z"),
        ("14 Şubat 2024", "2024-02-14T00:00:00Z"),
        ("14 giugno 2024", "2024-06-14T00:00:00Z"),
        ("mardi 14 juil. 2020 08h30", "2020-07-14T08:30:00Z"),
        ("3/14/2024 12:05:09 AM", "2024-03-14T00:05:09Z"),
        ("14/03/2024 1:05 p. m.", "2024-03-14T13:05:00Z"),
        ("2024-03-14T09:30:00+02:00", "2024-03-14T07:30:00Z"),
        ("2024-03-14 09:30:00 UTC", "2024-03-14T09:30:00Z"),
        ("1710374400", "2024-03-14T00:00:00Z"),
        ("05/05/2024", "2024-05-05T00:00:00Z"),
        ("", None),
    ],
)
def test_dates(cell, expected):
    assert fields(f"Fecha de muestreo;H2\n{cell};5")[0].get("sampled_at") == expected


def test_day_or_month_first_is_settled_from_the_whole_file():
    def first(*dates, **options):
        return fields("Date,H2\n" + "".join(f"{d},5\n" for d in dates), **options)[0]["sampled_at"][
            :10
        ]

    assert first("01/02/2024", "13/02/2024") == first("01/02/2024", dates="dmy") == "2024-02-01"
    assert first("01/02/2024", "02/13/2024") == "2024-01-02"
    for others in ([], ["13/02/2024", "02/13/2024"]):
        with pytest.raises(InvalidInputError, match=r"row 2.*01/02/2024.*dates="):
            first("01/02/2024", *others)


def test_the_sample_date_wins_and_takes_its_time_column():
    text = "Report time,Install date,Sample date,Time,H2\n"
    text += "2024-04-01 16:00,1998-01-01,2024-03-14,9:30,5"
    assert fields(text)[0]["sampled_at"] == "2024-03-14T09:30:00Z"
