"""The stories' kinds again, with the noise, rounding and fluids that other fleets have."""

import pytest

from faultgas.diagnosis.course import Event
from tests.diagnosis.lives import ALARM, ARC, CLEAN, SMALL_ARC, ago, day, gases

HOT_SPOT = gases(90, 400, 160, 500, 0)
COKED = gases(500, 2342, 900, 3518, 12)


@pytest.mark.parametrize(("days", "priority"), [(85, "urgent"), (90, "investigate")])
def test_a_quarterly_sample_shows_three_flat_months(unit, days, priority):
    unit.lab(400, CLEAN)
    unit.lab(days, HOT_SPOT)
    unit.lab(0, HOT_SPOT)
    unit.expect(priority)


def test_error_on_a_plateau_is_not_slow_growth(unit):
    unit.lab(1200, CLEAN)
    for days, ethylene in ((900, 500), (700, 470), (500, 480), (300, 505), (150, 480), (1, 535)):
        unit.lab(days, HOT_SPOT | {"c2h4": ethylene})
    assert unit.priorities() == ["none", "urgent", "investigate", "watch"]
    unit.lab(-200, HOT_SPOT | {"c2h4": 580})
    unit.expect("investigate")


def test_gas_that_is_back_months_after_a_treatment_has_not_been_flat(unit):
    unit.lab(400, CLEAN)
    unit.lab(200, HOT_SPOT)
    unit.event(180, "oil_treatment")
    unit.lab(10, {gas: 0.8 * ppm for gas, ppm in HOT_SPOT.items()})
    unit.expect("urgent", family="thermal")


def test_the_reason_says_why_a_small_rise_is_urgent(unit):
    unit.lab(800, CLEAN | {"c2h2": 2})
    unit.lab(420, CLEAN | {"c2h2": 3})
    unit.lab(60, CLEAN | {"c2h2": 9})
    unit.lab(1, CLEAN | {"c2h2": 11})
    unit.lab(-30, CLEAN | {"c2h2": 12.7})
    assert f"keeps the alarm of {day(60)} urgent" in unit.expect("urgent")["reason"]


@pytest.mark.parametrize("fluid", ["natural_ester", "synthetic_ester", "silicone"])
def test_paper_burns_in_any_fluid(unit, fluid):
    unit.details(fluid=fluid)
    unit.lab(480, CLEAN | {"co": 200, "co2": 1000})
    unit.lab(240, CLEAN | {"co": 550, "co2": 1200})
    unit.expect("none watch")
    unit.lab(1, CLEAN | {"co": 6000, "co2": 7000})
    assert "burning paper" in unit.expect("investigate", "paper_involvement")["reason"]


def test_furfural_keeps_its_date_after_a_treatment_and_starts_a_new_trend(unit):
    unit.lab(900, CLEAN | {"furfural": 300})
    unit.lab(500, CLEAN | {"furfural": 600})
    unit.event(400, "oil_treatment")
    assert unit.condition["paper"]["sampled_on"] == day(500)
    unit.lab(100, CLEAN | {"furfural": 50})
    assert unit.condition["paper"]["trend_per_year"] is None


def test_a_tap_changer_has_no_paper_to_age(unit):
    unit.lab(1, CLEAN | {"furfural": 2766}, compartment="LTC")
    unit.expect("none", paper=None)


def test_a_check_keeps_its_fault_and_date_through_a_partial_sample(unit):
    unit.lab(30, COKED, compartment="LTC")
    unit.lab(1, {"h2": 10}, compartment="LTC")
    assert unit.expect("urgent", fault="T3")["reason"].startswith(f"As of {day(30)}, the ratio")


def test_hydrogen_with_a_tenth_as_much_methane_is_partial_discharge_in_a_bushing(unit):
    unit.lab(1, gases(9000, 900, 150, 20, 0), compartment="bushing")
    unit.expect("urgent", fault="PD")


def test_an_arc_in_a_vacuum_tap_changer_points_to_its_interrupters(unit):
    unit.details(tap_changer="vacuum")
    unit.lab(1, ARC, compartment="LTC")
    assert "interrupters" in unit.expect(ALARM)["advice"]


@pytest.mark.parametrize("dead", ["<0.5", 0.1])
def test_a_channel_that_dies_to_a_trace_holds_its_arc(unit, dead):
    unit.monitor(90, 60, CLEAN)
    unit.monitor(60, 58, SMALL_ARC)
    unit.monitor(58, 0, SMALL_ARC | {"c2h2": dead})
    unit.expect("urgent", "monitor_channel", quality="suspect", family="discharge")


@pytest.mark.parametrize("trace", ["<0.5", 1])
def test_a_channel_that_rests_on_a_trace_once_its_gas_has_gone_is_not_frozen(unit, trace):
    for start, end, values in ((90, 60, CLEAN), (60, 50, ARC), (50, 0, CLEAN)):
        for step in range(4 * (start - end)):
            noisy = unit.noisy(values, 0.03)
            acetylene = {} if values is ARC else {"c2h2": trace}
            unit.reading(start - step / 4, {g: round(v) for g, v in noisy.items()} | acetylene)
    unit.expect("watch", quality="good")


def test_a_burst_is_urgent_at_its_second_reading_though_the_first_was_modest(unit):
    unit.monitor(30, 0.5, CLEAN)
    unit.reading(0.5, CLEAN | {"h2": 160})
    unit.expect("none")
    unit.reading(0.25, CLEAN | {"h2": 1900})
    unit.expect("urgent")


@pytest.mark.parametrize("failure", [0, 32767])
def test_a_monitor_whose_every_channel_fails_is_suspect_at_once(unit, failure):
    unit.monitor(30, 2, CLEAN)
    unit.monitor(2, 1.5, dict.fromkeys(CLEAN, failure), jitter=0)
    (warning,) = unit.expect("none", quality="suspect")["warnings"]
    assert warning["message"].count("failed") == 1
    unit.monitor(1.5, 0, CLEAN)
    unit.expect("none", quality="good")


@pytest.mark.parametrize("a_day", [1, 4, 24])
def test_rates_follow_a_climb_that_is_within_a_readings_noise(unit, a_day):
    for end in (-9, -6, -3, 0):
        unit.items.clear()
        unit.monitor(45, -end, lambda days: {"h2": 20 + 3 * (45 - days)}, a_day, jitter=0.01)
        rates = unit.condition["channels"]["h2"]["rates"]
        assert [rates["7d"], rates["30d"]] == pytest.approx([3, 3], rel=0.2)


def test_a_new_monitor_is_compared_with_the_laboratorys_last_sample(unit):
    unit.lab(60, CLEAN)
    unit.monitor(2, 0, HOT_SPOT)
    assert f"from 4 ppm on {day(60)}" in unit.expect("urgent", family="thermal")["reason"]


def test_a_first_laboratory_sample_is_compared_with_the_monitor(unit):
    unit.monitor(100, 0, CLEAN)
    unit.lab(1, CLEAN | {"c2h2": 6.5})
    unit.expect("urgent", quality="suspect")


def test_a_monitors_first_readings_are_no_surer_than_a_laboratorys(unit):
    for step, hydrogen in enumerate((88, 108, 110, 96, 101)):
        unit.reading(2 - step / 4, CLEAN | {"h2": hydrogen})
    assert not set(unit.priorities()) & {"investigate", "urgent"}


def test_an_arc_that_brings_ebbing_gas_back_to_an_earlier_level(unit):
    for days, share in ((1400, 1), (1000, 0.7), (700, 0.5), (400, 0.35), (200, 0.24)):
        unit.lab(days, {gas: share * ppm for gas, ppm in ARC.items()})
    unit.expect("watch")
    unit.lab(1, {gas: 0.36 * ppm for gas, ppm in ARC.items()})
    unit.expect("urgent", family="discharge")


def test_a_removed_monitors_last_level_still_shows_a_laboratorys_gas_to_be_new(unit):
    unit.monitor(130, 100, CLEAN)
    unit.event(99, "monitor_removed")
    unit.lab(1, HOT_SPOT)
    unit.expect("urgent")


def test_a_second_monitor_does_not_find_the_first_ones_gas_new(unit):
    unit.lab(900, CLEAN)
    unit.monitor(500, 20, HOT_SPOT, a_day=1, jitter=0.01)
    unit.event(19, "monitor_removed")
    unit.monitor(10, 0, HOT_SPOT)
    unit.expect("watch investigate")


@pytest.mark.parametrize(("source", "priority"), [("monitor", "urgent"), ("lab", "watch")])
def test_a_baseline_may_accept_one_source_alone(unit, source, priority):
    unit.monitor(30, 0, CLEAN)
    unit.lab(5, ARC)
    unit.items["main_tank", ""].append(Event("baseline", ago(1), source))
    unit.expect(priority)
