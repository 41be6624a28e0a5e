"""Exports of monitors and historians, which seldom say that they are."""

import pytest

from tests.support import ARC
from tests.tables.files import (
    HEADER,
    NAMES,
    ROW,
    VALUES,
    assets,
    fields,
    notes,
    read,
    read_on,
    stop,
    taking,
)


def readings(times, last):
    rows = [*(f"{time},20,9,5,6,0" for time in times[:-1]), f"{times[-1]},{last}"]
    return "\n".join([f"Timestamp,{HEADER}", *rows])


HOURLY = [f"2024-04-18 0{hour}:00" for hour in range(4)]


@pytest.mark.parametrize("bad", ["-999", "Bad", "I/O Timeout", "3.4E+38"])
def test_one_bad_channel_keeps_the_others(bad):
    sample = read(readings(HOURLY, f"{bad},95,18,140,260")).rows[-1].sample
    assert (sample.failed, sample.fields()["c2h2"], sample.source) == (("h2",), 260, "monitor")


@pytest.mark.parametrize(
    ("times", "options"),
    [
        ([f"202{year}-04-18" for year in range(4)], {}),
        (["2024-04-16", "2024-04-17", "2024-04-18"] * 3, {}),
        (HOURLY, {"source": "lab"}),
    ],
)
def test_a_laboratory_is_asked_to_correct_it(times, options):
    assert "h2 must not be negative" in fields(readings(times, "-9,95,18,140,260"), **options)[-1]


def test_a_value_over_the_range_counts_as_the_end_of_the_range():
    text = f"{HEADER}\n420,95,18,140,>260"
    assert (fields(text), "over_range" in notes(text)) == ([ARC], True)


def test_sources_in_other_words():
    rows = "".join(f"\n{source},5" for source in ("Online monitor", "Manual", "ACME"))
    assert [row.get("source") for row in fields(f"Source,H2{rows}")] == ["monitor", "lab", None]


def tagged(asset, time="06:00:00", quality="Good"):
    return "".join(
        f"\n{asset}.{gas}.PV,2024-04-18 {time.format(second)},{value},{quality}"
        for second, (gas, value) in enumerate(zip(NAMES, VALUES, strict=True))
    )


def test_tags_name_their_transformers():
    text = "Tag,Time,Value,Quality" + tagged("North.TX1") + tagged("North.TX10")
    assert assets(text) == ["North.TX1", "North.TX10"]
    assert fields(text) == [ARC | {"sampled_at": "2024-04-18T06:00:00Z"}] * 2


def test_gases_that_are_stamped_seconds_apart_are_one_reading():
    text = "Tag,Time,Value,Quality" + tagged("TX1", "06:00:0{}") + tagged("TX1", "07:00:1{}")
    assert [row.keys() - {"sampled_at"} for row in fields(text)] == [ARC.keys()] * 2


def test_a_value_of_bad_quality_is_no_reading():
    text = "Tag,Time,Value,Quality" + tagged("TX1").replace("260,Good", "0,Bad input")
    assert read(text, source="monitor").rows[0].sample.failed == ("c2h2",)


@pytest.mark.parametrize("stamp", ["202404181430", "20240418143000", "18/04/2024 14.30"])
def test_a_time_without_colons(stamp):
    assert fields(f"Timestamp,{HEADER}\n{stamp},{ROW}")[0]["sampled_at"] == "2024-04-18T14:30:00Z"


def test_short_dates_that_would_lie_in_the_future_may_have_the_year_first(monkeypatch):
    read_on(monkeypatch, 2026, 1, 1)
    text = readings(["24-04-29", "24-04-30"], ROW)
    assert fields(text, **taking(stop(text)))[1]["sampled_at"] == "2024-04-30T00:00:00Z"


def test_short_dates_that_only_a_year_first_keeps_together_are_asked_about():
    text = readings(["23-04-18", "24-04-03"], ROW)
    assert fields(text, **taking(stop(text)))[1]["sampled_at"] == "2024-04-03T00:00:00Z"
    day_first = readings(["18-04-23", "03-04-24"], ROW)
    assert fields(day_first)[1]["sampled_at"] == "2024-04-03T00:00:00Z"


@pytest.mark.parametrize("header", ["Oil Source", "Tank"])
def test_the_tanks_that_one_monitor_samples_are_kept_apart(header):
    samples = fields(f"{header},H2\nTank A,420\nTank B,5")
    assert [sample["position"] for sample in samples] == ["Tank A", "Tank B"]


@pytest.mark.parametrize(
    ("last", "failed"), [("9999,9999,9999,9999,9999", 5), ("9999,2100,180,3400,9999", 0)]
)
def test_all_nines_among_plain_numbers_are_judged_by_their_row(last, failed):
    assert [len(row.sample.failed) for row in read(readings(HOURLY, last)).rows] == [
        0,
        0,
        0,
        failed,
    ]


def test_nines_that_are_marked_over_the_range_are_gas():
    assert fields(f"{HEADER}\n{','.join(['>9999'] * 5)}") == [dict.fromkeys(ARC, 10_000)]


def test_the_notes_say_how_a_short_date_was_read():
    assert "2014-03-21" in notes(readings(["21/03/14"], ROW))["year_last"]["cause"]
