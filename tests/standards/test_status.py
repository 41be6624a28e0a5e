"""IEEE C57.104-2019 status, through the diagnoses that users get."""

import pytest

from tests.support import QUIET, SEALED, codes, on

UNIT = {**QUIET, **SEALED, "age_years": 20}
# For each gas, Table 1 then Table 2: sealed, then breathing; age unknown, 5, 20 and 40.
TABLES = {
    "h2": ("80 75 75 100 40 40 40 40", "200 200 200 200 90 90 90 90"),
    "ch4": ("90 45 90 110 20 20 20 20", "150 100 150 200 50 60 60 30"),
    "c2h6": ("90 30 90 150 15 15 15 15", "175 70 175 250 40 30 40 40"),
    "c2h4": ("50 20 50 90 50 25 60 60", "100 40 95 175 100 80 125 125"),
    "c2h2": ("1 1 1 1 2 2 2 2", "2 2 2 4 7 7 7 7"),
    "co": ("900 900 900 900 500 500 500 500", "1100 1100 1100 1100 600 600 600 600"),
    "co2": (
        "9000 5000 10000 10000 5000 3500 5500 5500",
        "12500 7000 14000 14000 7000 5000 8000 8000",
    ),
}


def series(gas, values, days, unit=UNIT):
    *history, last = [
        {**unit, gas: v, "sampled_at": on(day)} for v, day in zip(values, days, strict=True)
    ]
    return {**last, "history": history}


def failed(diagnosis):
    return [(r["gas"], r["test"], r["limit"]) for r in diagnosis["status"]["reasons"]]


@pytest.mark.parametrize("gas", TABLES)
def test_every_cell_of_tables_1_and_2_and_equal_is_not_over(diagnose, gas):
    units = [{**oxygen, "age_years": age} for oxygen in (SEALED, {}) for age in (None, 5, 20, 40)]
    for unit, *limits in zip(units, *map(str.split, TABLES[gas]), strict=True):
        first, second = map(float, limits)
        values = (first, first + 0.01, second, second + 0.01)
        assert [diagnose(QUIET | unit | {gas: v})["status"]["level"] for v in values] == [
            1,
            2,
            2,
            3,
        ]


@pytest.mark.parametrize(("age", "limit"), [(0.5, 30), (9.9, 30), (10, 90), (30, 90), (30.1, 150)])
def test_age_bands(diagnose, age, limit):
    assert failed(diagnose(UNIT, age_years=age, c2h6=limit + 1)) == [("c2h6", "level", limit)]


@pytest.mark.parametrize(
    ("o2", "n2", "level"),
    [
        (12_000, 60_000, 1),
        (12_001, 60_000, 2),
        (100, 0, 2),
        (0, 0, 2),
        (0, 60_000, 1),
        (100, None, 2),
    ],
)
def test_the_column_follows_o2_over_n2(diagnose, o2, n2, level):
    assert diagnose(QUIET, h2=75, o2=o2, n2=n2)["status"]["level"] == level


def test_samples_that_straddle_the_ratio_use_the_breathing_column(diagnose):
    sample = series("h2", [70, 70, 70, 70], [0, 200, 400, 600])
    sample["history"][0]["o2"] = 20_000
    assert diagnose(sample)["status"]["level"] == 1
    sample["history"][1]["o2"] = 20_000
    assert failed(diagnose(sample)) == [("h2", "level", 40)]


@pytest.mark.parametrize(
    ("values", "level", "confirm", "reasons"),
    [
        ([20, 65], 2, True, [("change", 45, 40)]),
        ([65, 20], 1, False, []),
        ([20, 28, 41, 52], 3, True, [("rate", 21.83, 20)]),
        ([20, 24, 27, 31], 1, False, []),
        ([120, 135, 150, 165], 3, False, [("level", 165, 75), ("rate", 30.04, 20)]),
    ],
)
def test_changes_and_rates(diagnose, values, level, confirm, reasons):
    status = diagnose(series("h2", values, [0, 182, 365, 547][: len(values)]))["status"]
    assert (status["level"], status["confirm_by_resampling"]) == (level, confirm)
    assert [(r["test"], round(r["value"], 2), r["limit"]) for r in status["reasons"]] == reasons


@pytest.mark.parametrize(
    ("gas", "changes", "rates"),
    [
        ("h2", (40, 25), (50, 20, 25, 10)),
        ("ch4", (30, 10), (15, 10, 4, 3)),
        ("c2h6", (25, 7), (15, 9, 3, 2)),
        ("c2h4", (20, 20), (10, 7, 7, 5)),
        ("co", (250, 175), (200, 100, 100, 80)),
        ("co2", (2500, 1750), (1750, 1000, 1000, 800)),
    ],
)
def test_every_cell_of_tables_3_and_4(diagnose, gas, changes, rates):
    found = [
        dict(reason[1:] for reason in failed(diagnose(series(gas, [1, 2, 9000], days, unit))))
        for unit in (UNIT, QUIET)
        for days in ([0, 150, 304], [0, 150, 305])
    ]
    assert (found[0]["change"], found[2]["change"]) == changes
    assert tuple(limits["rate"] for limits in found) == rates


@pytest.mark.parametrize(
    ("days", "has_rate"),
    [([0, 400], False), ([0, 60, 121], False), ([0, 60, 122], True), ([0, 500, 800], False)],
)
def test_a_rate_needs_three_samples_over_4_to_24_months(diagnose, days, has_rate):
    status = diagnose(series("h2", [10, 40, 70][: len(days)], days))["status"]
    assert any(reason["test"] == "rate" for reason in status["reasons"]) == has_rate
    assert any(skipped["test"] == "rate" for skipped in status["not_tested"]) != has_rate


def test_only_the_newest_six_samples_are_fitted(diagnose):
    days = range(0, 350, 50)
    assert failed(diagnose(series("h2", [1, 70, 70, 70, 70, 70, 70], days))) == []
    assert failed(diagnose(series("h2", [70, 1, 70, 70, 70, 70, 70], days))) == [("h2", "rate", 50)]


def test_acetylene_has_a_dead_band(diagnose):
    assert failed(diagnose(series("c2h2", [0.7, 0.7, 0.7], [0, 111, 333]))) == []
    assert failed(diagnose(series("c2h2", [0.3, 0.8], [0, 180]))) == []
    assert failed(diagnose(series("c2h2", [0.2, 0.8], [0, 180]))) == [("c2h2", "change", 0.5)]
    assert failed(diagnose(series("c2h2", [0, 0.4, 0.8], [0, 180, 360]))) == [("c2h2", "rate", 0)]


def test_a_non_detect_is_never_over_a_limit_or_a_rise(diagnose):
    coarse = diagnose(series("c2h2", [0, 0, "<10"], [0, 180, 360]))
    assert (failed(coarse), codes(coarse)) == ([], ["detection_limit"])
    assert codes(diagnose(UNIT, c2h2="<1")) == []
    assert failed(diagnose(series("c2h2", ["<1", 0.9], [0, 180]))) == []


def test_a_gas_missing_from_the_last_sample_is_compared_with_the_one_before(diagnose):
    assert ("c2h2", "change", 0.5) in failed(diagnose(series("c2h2", [0, None, 9], [0, 30, 60])))


def test_the_2008_conditions_are_not_used(diagnose):
    assert diagnose(QUIET, ch4=110)["status"]["level"] == 3  # Condition 1 in 2008


def test_a_communicating_tap_changer_never_relaxes_the_acetylene_limit(diagnose):
    found = diagnose(QUIET, c2h2=100)
    assert (found["priority"], codes(found)[-1]) == ("urgent", "tap_changer_contamination")
