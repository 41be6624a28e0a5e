"""What opens a finding in a laboratory's samples, and what steps it down."""

import pytest

from tests.diagnosis.lives import ALARM, ARC, CALM, CLEAN, SMALL_ARC, ago, day, gases
from tests.support import codes

OLD_HEAT = gases(60, 400, 250, 600, 0)
HOT_SPOT = gases(90, 300, 80, 500, 0)


def with_old_gas(unit, values=OLD_HEAT, last=365):
    for year in range(4):
        unit.lab(last + 365 * year, values)


@pytest.mark.parametrize(
    ("gas", "ppm", "priority"),
    [
        ("h2", 95, CALM),
        ("h2", 150, "investigate"),
        ("h2", 900, "urgent"),
        ("ch4", 120, "investigate"),
        ("ch4", 210, "urgent"),
        ("c2h6", 85, CALM),
        ("c2h6", 700, "urgent"),
        ("c2h4", 48, CALM),
        ("c2h4", 60, "investigate"),
        ("c2h4", 204, "urgent"),
        ("c2h2", 1.4, CALM),
        ("c2h2", 2, "investigate"),
        ("c2h2", 5, "urgent"),
        ("co", 1500, "investigate"),
        ("co2", 20000, "watch"),
    ],
)
def test_new_gas(unit, gas, ppm, priority):
    unit.lab(300, CLEAN)
    unit.lab(1, CLEAN | {gas: ppm})
    unit.expect(priority)


@pytest.mark.parametrize(
    ("values", "priority"),
    [
        (gases(190, 140, 170, 95, 3), "watch"),
        (gases(20, 160, 30, 30, 0), "investigate"),
        (gases(20, 8, 6, 4, 5), "investigate"),
        (gases(40, 6, 2, 5, 8), "urgent"),
        (gases(90, 240, 70, 610, 12), "investigate"),  # heat explains this much acetylene
        (gases(90, 240, 70, 610, 35), "urgent"),
        (gases(1000, 8, 6, 4, 0), "urgent"),
        ({"c2h2": 9}, "urgent"),
    ],
)
def test_a_level_with_no_history(unit, diagnose, values, priority):
    unit.lab(1, values)
    unit.expect(priority)
    assert diagnose(values)["priority"] == priority


def test_flat_gas_steps_down_after_three_months_and_after_a_year(unit):
    unit.lab(500, CLEAN)
    for days, priority in ((400, "urgent"), (320, "urgent"), (300, "investigate")):
        unit.lab(days, HOT_SPOT)
        unit.expect(priority, family="thermal")
    unit.lab(100, HOT_SPOT)
    assert unit.expect("investigate")["since"].startswith(day(300))
    for days in (30, 10, 1):
        unit.lab(days, HOT_SPOT)
        unit.expect("watch")


def test_time_alone_steps_nothing_down(unit):
    unit.lab(4000, ARC)
    unit.expect("urgent", overdue=True)
    for days in (3000, 2000, 1000):
        unit.lab(days, CLEAN | {"c2h2": None, "c2h4": None})
    unit.expect("urgent", family="discharge", rests_on="earlier_sample", overdue=True)


def test_gas_that_keeps_growing_stays_urgent(unit):
    unit.lab(700, CLEAN)
    for step in range(10):
        unit.lab(600 - 60 * step, {gas: ppm * 1.15**step for gas, ppm in HOT_SPOT.items()})
        unit.expect("urgent")


def test_gas_that_creeps_up_has_not_stopped(unit):
    unit.lab(900, CLEAN)
    for quarter in range(8):
        unit.lab(800 - 95 * quarter, {gas: ppm * 1.08**quarter for gas, ppm in HOT_SPOT.items()})
    assert unit.priorities() == ["none", "urgent"]


@pytest.mark.parametrize(("hydrogen", "priority"), [(90, "investigate"), (42, "watch")])
def test_more_acetylene_on_old_counts_when_hydrogen_comes_with_it(unit, hydrogen, priority):
    with_old_gas(unit, gases(40, 20, 10, 30, 40))
    assert "has not grown since" in unit.expect("watch")["reason"]
    unit.lab(1, gases(hydrogen, 30, 10, 38, 47))
    assert "has not grown" not in unit.expect(priority)["reason"]


def test_an_arc_that_restarts_below_its_old_level_is_urgent_again(unit):
    unit.lab(400, CLEAN)
    for days, acetylene in ((300, 100), (200, 80), (100, 60)):
        unit.lab(days, SMALL_ARC | {"c2h2": acetylene})
    unit.expect("investigate")
    unit.lab(1, SMALL_ARC | {"c2h2": 90})
    unit.expect("urgent")


def test_a_fast_rise_on_old_gas_is_not_lost_in_its_error(unit):
    with_old_gas(unit, gases(60, 1400, 450, 2000, 40), last=40)
    unit.expect("watch")
    unit.lab(1, gases(70, 1600, 480, 2300, 41))
    assert unit.expect("investigate", family="thermal")["findings"][0]["kind"] == "fast_growth"


@pytest.mark.parametrize("growth", [1.08, 1.12, 1.25])
def test_slow_growth_stays_in_alarm_while_it_lasts(unit, growth):
    for year in range(10):
        unit.lab(365 * (10 - year), {gas: ppm * growth**year for gas, ppm in OLD_HEAT.items()})
        if year >= 4:
            unit.expect(ALARM)


@pytest.mark.parametrize("interval", [30, 180, 365])
@pytest.mark.parametrize("seed", range(4))
def test_ordinary_error_on_old_gas_does_not_alarm(unit, interval, seed):
    unit.random.seed(seed)
    for days in range(3650, 0, -interval):
        unit.lab(days, unit.noisy(gases(60, 400, 250, 600, 12), 0.04))
    assert {answer["priority"] for answer in unit.answers()[900 // interval + 1 :]} == {"watch"}


@pytest.mark.parametrize(("dip", "back"), [(60, 30), (365, 1)])
def test_a_sample_that_lost_its_gas_is_not_a_baseline(unit, dip, back):
    with_old_gas(unit, last=730)
    unit.lab(dip, CLEAN)
    unit.expect("watch", warning="gas_loss")
    unit.lab(back, gases(64, 390, 260, 610, 0))
    unit.expect("watch")


def test_gas_that_returns_after_an_unrecorded_treatment_is_new(unit):
    with_old_gas(unit, last=730)
    unit.lab(365, CLEAN)
    unit.lab(1, gases(70, 250, 90, 480, 0))
    unit.expect("urgent", family="thermal")


def test_an_arc_that_comes_back_after_one_clean_sample_is_urgent(unit):
    for days, values in ((20, ARC), (10, CLEAN), (1, ARC)):
        unit.lab(days, values)
    assert unit.priorities() == ["urgent", "investigate", "urgent"]


def test_gas_that_falls_and_is_still_an_arc_has_not_gone(unit):
    for days, acetylene in ((300, 0), (20, 260), (10, 40), (1, 40)):
        unit.lab(days, ARC | {"c2h2": acetylene} if acetylene else CLEAN)
    unit.expect("urgent")


@pytest.mark.parametrize("recorded", [True, False])
def test_what_a_degassing_leaves_behind_is_judged_for_itself(unit, recorded):
    unit.lab(300, CLEAN)
    unit.lab(60, ARC)
    if recorded:
        unit.event(50, "oil_treatment")
    for days in (30, 1):
        unit.lab(days, CLEAN | {"c2h2": 4.5})
        unit.expect("investigate")


def test_a_confirmed_arc_that_goes_is_watched_for_a_year(unit):
    for days, values in ((600, ARC), (595, ARC), (500, CLEAN), (490, CLEAN), (200, CLEAN)):
        unit.lab(days, values)
    assert unit.expect("watch")["resample_by"] == day(200 - 90)
    unit.lab(100, CLEAN)
    unit.expect("none")


@pytest.mark.parametrize(("reported", "priority"), [("<1", CALM), ("ND", CALM), ("<50", "urgent")])
def test_a_non_detect_is_evidence_only_if_its_limit_is_low(unit, reported, priority):
    unit.lab(30, CLEAN | {"c2h2": 12})
    unit.lab(20, CLEAN | {"c2h2": reported})
    unit.lab(10, CLEAN | {"c2h2": reported})
    unit.expect(priority)


def test_a_coarse_non_detect_opens_nothing(unit):
    for days, reported in ((700, 0), (300, "<20"), (1, "<100")):
        unit.lab(days, CLEAN | {"c2h2": reported})
    assert unit.expect(CALM, warning="detection_limit")["findings"] == []


def test_new_acetylene_after_non_detects(unit):
    unit.lab(300, CLEAN | {"c2h2": "<1"})
    unit.lab(1, CLEAN | {"c2h2": 6})
    unit.expect("urgent")


def test_a_gas_that_is_measured_for_the_first_time_has_no_history(unit):
    with_old_gas(unit, CLEAN | {"c2h2": None})
    unit.lab(1, SMALL_ARC)
    unit.expect("urgent", family="discharge")


def test_zeros_are_neither_a_baseline_nor_a_recovery(unit):
    with_old_gas(unit)
    unit.lab(200, gases(0, 0, 0, 0, 0))
    unit.lab(100, OLD_HEAT)
    unit.expect("watch")
    unit.lab(50, OLD_HEAT | {"c2h2": 30})
    unit.lab(20, gases(0, 0, 0, 0, 0))
    unit.lab(10, gases(0, 0, 0, 0, 0))
    unit.expect("urgent")
    assert unit.answers()[-1]["priority"] is None


@pytest.mark.parametrize(
    ("days", "values", "priority"),
    [
        (200, gases(260, 35, 40, 1, 0), "investigate"),
        (1.2, gases(260, 35, 40, 1, 0), "urgent"),
        (200, gases(900, 120, 140, 1, 0), "urgent"),
        (200, gases(260, 35, 40, 30, 0), "urgent"),
        (200, gases(260, 35, 40, 1, 1), "urgent"),
    ],
)
def test_only_slow_modest_and_clean_gas_is_stray(unit, days, values, priority):
    unit.lab(days, gases(5, 1, 0, 0, 0))
    unit.lab(1, values)
    assert ("stray_gassing" in codes(unit.expect(priority))) == (priority != "urgent")


def test_paper_burning_beneath_old_carbon_dioxide(unit):
    unit.lab(300, CLEAN | {"co": 500, "co2": 12000})
    unit.lab(1, CLEAN | {"co": 2500, "co2": 13000})
    assert "furfural" in unit.expect("investigate", warning="paper_involvement")["advice"]


def test_ageing_paper_is_not_burning(unit):
    unit.lab(300, CLEAN | {"co": 500, "co2": 5000})
    unit.lab(1, CLEAN | {"co": 1200, "co2": 12000})
    unit.expect("watch")


def test_the_fault_is_named_from_the_new_gas_and_the_totals_are_given_too(unit):
    with_old_gas(unit)
    unit.lab(1, gases(160, 425, 253, 640, 30))
    increase = unit.expect("urgent", family="discharge", rests_on="increase")["increase"]
    assert (increase["gases"]["c2h2"], increase["totals"]["family"]) == (30, "thermal")
    assert increase["since"].startswith(day(365))


def test_new_ethane_alone_is_named_from_the_totals(unit):
    unit.lab(300, gases(12, 101, 78, 5, 0))
    unit.lab(1, gases(12, 101, 122, 8, 0))
    unit.expect("investigate", family="thermal", rests_on="totals")


def test_an_arc_is_resampled_the_next_day_and_then_weekly(unit):
    unit.lab(300, CLEAN)
    assert unit.expect("none", overdue=False)["resample_by"] == day(300 - 365)
    unit.lab(10, ARC)
    assert unit.expect("urgent", overdue=True)["resample_by"] == day(9)
    unit.lab(8, {"h2": 430})
    assert unit.condition["resample_by"] == day(9)
    unit.lab(5, ARC)
    assert unit.expect(overdue=False)["resample_by"] == day(-2)


# Events.
@pytest.mark.parametrize("kind", ["oil_treatment", "repair"])
def test_a_treatment_clears_only_the_gases_that_are_then_measured_low(unit, kind):
    unit.lab(500, ARC)
    unit.event(480, kind)
    unit.lab(470, CLEAN | {"c2h2": None})
    unit.expect("urgent")
    unit.lab(460, CLEAN)
    assert "gas_loss" not in codes(unit.expect("watch"))
    unit.lab(100, CLEAN)
    unit.expect("none")


def test_a_treatment_of_healthy_oil_changes_nothing(unit):
    unit.lab(300, CLEAN)
    unit.event(200, "oil_treatment")
    unit.lab(100, gases(1, 1, 0, 0, 0, co=10, co2=100))
    unit.expect("none")


def test_a_treatment_that_removes_nothing_clears_nothing(unit):
    unit.lab(300, CLEAN)
    unit.lab(60, CLEAN | {"c2h4": 90})
    unit.event(50, "oil_treatment")
    unit.lab(40, CLEAN | {"c2h4": 78})
    unit.expect("investigate")


def test_a_sample_of_a_treatments_own_date_follows_it(unit):
    unit.lab(30, ARC)
    unit.lab(10, CLEAN)
    unit.event(10, "oil_treatment")
    assert "gas_loss" not in codes(unit.expect("watch"))


def test_a_baseline_accepts_the_sample_of_its_own_date_and_no_later_one(unit):
    unit.event(100, "baseline")
    unit.lab(60, ARC)
    unit.expect("urgent")
    unit.event(60, "baseline")
    assert unit.expect("watch")["since"].startswith(day(60))
    unit.lab(30, ARC | {"c2h2": 270})
    unit.expect("watch")
    unit.lab(1, ARC | {"c2h2": 400})
    unit.expect("urgent")


def test_an_accepted_level_that_is_treated_and_returns_is_new(unit):
    unit.lab(400, HOT_SPOT)
    unit.event(390, "baseline")
    unit.event(300, "oil_treatment")
    unit.lab(290, CLEAN)
    unit.lab(1, HOT_SPOT)
    unit.expect("urgent")


@pytest.mark.parametrize("kind", ["note", "inspection", "monitor_removed"])
def test_other_events_clear_nothing(unit, kind):
    unit.lab(10, ARC)
    unit.event(5, kind)
    assert unit.expect("urgent")["since"] == f"{ago(10):%Y-%m-%dT%H:%M:%SZ}"
