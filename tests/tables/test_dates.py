"""Dates as people and spreadsheets write them."""

import pytest

from faultgas.domain.errors import InvalidInputError
from faultgas.tables.dates import DateReader
from tests.tables.files import fields, read_on, stop, taking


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


@pytest.fixture
def in_2026(monkeypatch):
    read_on(monkeypatch, 2026, 6, 1)


def dated(dates):
    return "Date,H2\n" + "".join(f"{date},5\n" for date in dates.split(", "))


@pytest.mark.usefixtures("in_2026")
@pytest.mark.parametrize("mark", "/.-")
@pytest.mark.parametrize(
    ("dates", "first"),
    [
        ("21/03/14, 21/09/02, 22/03/20, 22/09/11", "2021-03-14"),
        ("22/09/11, 22/03/20, 21/09/02, 21/03/14", "2022-09-11"),
        ("24/03/14, 24/03/05, 24/03/19, 24/03/08", "2024-03-14"),
        ("24/03/14 06:00, 24/03/14 18:00, 24/03/15 06:00, 24/03/15 18:00", "2024-03-14"),
        ("98/03/14, 99/03/20, 01/04/17", "1998-03-14"),
        ("25/09/26", "2025-09-26"),
    ],
)
def test_short_dates_that_fit_better_with_the_year_first_are_asked_about(dates, first, mark):
    text = dated(dates.replace("/", mark))
    said = stop(text)
    assert "unless its year comes first" in said["cause"]
    assert fields(text, **taking(said))[0]["sampled_at"][:10] == first


@pytest.mark.usefixtures("in_2026")
@pytest.mark.parametrize("mark", "/.-")
@pytest.mark.parametrize(
    "dates",
    [
        "14/03/21",
        "14/03/21, 02/09/21, 20/03/22, 11/09/22",
        "03/14/21, 09/02/21, 03/20/22",
        "14/03/21, 15/03/21, 16/03/21, 17/03/21",
        "14/03/21, 14/06/21, 14/09/21, 14/12/21",
        "14/03/21, 14/03/22, 14/03/23, 14/03/24, 14/03/25, 14/03/26",
    ],
)
def test_ordinary_short_dates_are_not_asked_about(dates, mark):
    assert fields(dated(dates.replace("/", mark)))[0]["sampled_at"][:10] == "2021-03-14"


@pytest.mark.usefixtures("in_2026")
def test_a_mistyped_day_spoils_only_its_row():
    first, _, last = fields(dated("14/03/21, 74/09/21, 20/03/22"))
    assert (first["sampled_at"][:10], last["sampled_at"][:10]) == ("2021-03-14", "2022-03-20")


@pytest.mark.usefixtures("in_2026")
def test_a_question_about_day_or_month_offers_the_year_where_it_could_be_first():
    assert [choice["value"] for choice in stop(dated("09/03/11"))["choices"]] == [
        "dmy",
        "mdy",
        "ymd",
    ]


@pytest.mark.usefixtures("in_2026")
@pytest.mark.parametrize(
    ("cells", "given", "noted"),
    [
        (["21/03/14"], None, True),
        (["21/03/14"], "dmy", False),
        (["21/03/14", "30/03/14"], None, False),
        (["21/03/2014"], None, False),
    ],
)
def test_dates_that_nothing_settles_say_how_they_were_read(cells, given, noted):
    read = DateReader([lambda: cells], given)
    assert read(cells[0]).year == 2014
    assert ["'21/03/14' was read as 2014-03-21" in n["cause"] for n in read.notes] == [True] * noted
