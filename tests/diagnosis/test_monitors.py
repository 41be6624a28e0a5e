"""A monitor's readings: their noise, their channels, and a laboratory beside them."""

import math

import pytest

from tests.diagnosis.lives import ALARM, ARC, CALM, CLEAN, SMALL_ARC, day, gases
from tests.support import codes

ZEROS = gases(0, 0, 0, 0, 0)
OLD_HEAT = gases(60, 400, 250, 600, 0, co=250, co2=2500)


def states(condition):
    return {gas: c["state"] for gas, c in condition["channels"].items() if c["state"] != "good"}


@pytest.mark.parametrize("a_day", [0.25, 1, 4, 24, 1440])
def test_one_spike_is_answered_and_two_readings_move_the_condition(unit, a_day):
    step = 1 / a_day
    unit.monitor(40 * step, 6 * step, CLEAN, a_day)
    unit.reading(6 * step, ARC)
    assert (unit.answers()[-1]["priority"], unit.condition["priority"]) == ("urgent", "none")
    unit.monitor(5 * step, 2 * step, CLEAN, a_day)
    unit.monitor(2 * step, 0, SMALL_ARC, a_day)
    assert unit.priorities() == ["none", "urgent"]
    unit.expect(family="discharge")


@pytest.mark.parametrize("spread", [0.4, 1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_noise_raises_nothing_and_does_not_hide_an_arc(unit, spread, seed):
    unit.random.seed(seed)

    def noisy(acetylene):
        return lambda _: CLEAN | {"c2h2": max(0, unit.random.gauss(acetylene, spread))}

    unit.monitor(150, 2, noisy(0.3))
    # Its first days show how noisy it is.
    (progress,) = unit.diagnoser.outline(unit.courses())
    assert {change.after for change in progress.changes if change.item > 20} <= {"none", "watch"}
    unit.expect(CALM)
    unit.monitor(2, 1, noisy(8 + 8 * spread))
    unit.expect("urgent")


def test_a_small_arc_shows_through_noise_as_the_readings_add_up(unit):
    for start, end, acetylene in ((60, 6, 1), (6, 0, 8)):
        unit.monitor(
            start, end, lambda _, a=acetylene: CLEAN | {"c2h2": abs(unit.random.gauss(a, 1.5))}
        )
    unit.expect("urgent")


@pytest.mark.parametrize("a_day", [1, 6, 96])
def test_a_slow_climb_of_acetylene_is_seen_however_often_it_is_read(unit, a_day):
    unit.monitor(20, 0, lambda days: CLEAN | {"c2h2": (20 - days) * 0.4}, a_day)
    assert unit.priorities()[-2:] == ["investigate", "urgent"]


def test_a_daily_swing_on_old_gas_is_not_new_gas(unit):
    def swinging(days):
        return {gas: ppm * (1 + 0.06 * math.sin(days * 6.3)) for gas, ppm in OLD_HEAT.items()}

    unit.monitor(300, 0, swinging)
    assert unit.priorities() == ["investigate", "watch"]


@pytest.mark.parametrize("days", [0.5, 2])
def test_a_dropout_is_not_a_baseline(unit, days):
    unit.monitor(200, 30, OLD_HEAT, a_day=2)
    unit.monitor(30, 30 - days, {gas: ppm / 10 for gas, ppm in OLD_HEAT.items()})
    unit.monitor(30 - days, 0, OLD_HEAT)
    assert unit.priorities() == ["investigate", "watch"]


def test_an_arc_that_stops_steps_down_after_a_month_and_after_a_year(unit):
    unit.monitor(420, 400, CLEAN, a_day=1)
    for start, end, priority in (
        (400, 375, "urgent"),
        (375, 100, "investigate"),
        (100, 0, "watch"),
    ):
        unit.monitor(start, end, SMALL_ARC, a_day=1, jitter=0.02)
        unit.expect(priority)


def test_a_burst_that_goes_steps_down_over_a_week_and_is_watched(unit):
    unit.monitor(60, 30, CLEAN)
    unit.monitor(30, 29, CLEAN | {"h2": 900})
    unit.monitor(29, 25, CLEAN)
    unit.expect("investigate", warning="gas_loss")
    unit.monitor(25, 0, CLEAN)
    assert unit.priorities() == ["none", "urgent", "investigate", "watch"]


def test_hydrogen_that_returns_to_last_summers_level_is_news_only_if_it_jumps(unit):
    def seasonal(days):
        return CLEAN | {"h2": 130 + 50 * math.cos((days - 500) / 58)}

    unit.monitor(682, 0, seasonal, a_day=1)
    assert unit.priorities()[-2:] == ["investigate", "watch"]
    assert unit.priorities().count("investigate") == 1
    unit.monitor(0, -1, CLEAN | {"h2": 180})
    unit.expect("investigate")


def test_zeros_and_silence_never_clear_an_alarm(unit):
    unit.monitor(200, 190, CLEAN)
    unit.monitor(190, 189, ARC)
    unit.monitor(189, 0, ZEROS, a_day=1)
    unit.expect("urgent", family="discharge", quality="stale")


def test_a_monitor_that_has_only_sent_zeros(unit):
    unit.monitor(10, 0, ZEROS)
    unit.expect(warning="no_signal", quality="stale", last_sampled_at=None)
    assert unit.condition["priority"] is None


@pytest.mark.parametrize("broken", [0, 65535, None, "ERR", "frozen"])
def test_a_bad_acetylene_channel_holds_its_finding(unit, broken):
    unit.monitor(150, 120, CLEAN)
    unit.monitor(120, 115, SMALL_ARC)
    for step in range(460):
        value = 25.17 if broken == "frozen" else broken
        unit.reading(115 - step / 4, unit.noisy(SMALL_ARC, 0.03) | {"c2h2": value})
    condition = unit.expect("urgent", "monitor_channel", quality="suspect", family="discharge")
    assert list(states(condition)) == ["c2h2"]


def test_a_failed_channel_does_not_condemn_those_that_the_monitor_lacks(unit):
    unit.monitor(10, 5, {"h2": 15, "co": 250})
    unit.monitor(5, 0, {"h2": 65535, "co": 250})
    assert states(unit.condition) == {"h2": "failed"}


def test_channels_that_drop_to_zero_at_a_stroke_are_dead(unit):
    unit.monitor(90, 60, CLEAN)
    unit.monitor(60, 59, ARC)
    unit.monitor(59, 0, ZEROS | {"co": 260})
    unit.expect("urgent", quality="suspect", family="discharge")


def test_a_dead_channel_is_no_baseline_for_old_gas(unit):
    unit.monitor(200, 30, OLD_HEAT, a_day=2)
    unit.monitor(30, 10, OLD_HEAT | {"c2h4": 0})
    assert states(unit.condition) == {"c2h4": "failed"}
    unit.monitor(10, 0, OLD_HEAT)
    assert unit.priorities() == ["investigate", "watch"]


def test_a_laboratory_can_show_that_a_zero_is_true(unit):
    unit.monitor(90, 60, CLEAN)
    unit.monitor(60, 59, SMALL_ARC)
    unit.monitor(59, 0, SMALL_ARC | {"c2h2": 0})
    unit.lab(40, SMALL_ARC | {"c2h2": 0})
    unit.expect("watch", quality="good")


@pytest.mark.parametrize("ppm_a_day", [0.03, 0.05, 0.3])
def test_acetylene_that_keeps_climbing_never_steps_down(unit, ppm_a_day):
    unit.monitor(330, 300, CLEAN, a_day=2)
    unit.monitor(300, 0, lambda days: CLEAN | {"c2h2": ppm_a_day * (300 - days)}, 2, jitter=0.01)
    assert unit.priorities()[-2:] == ["investigate", "urgent"]
    assert unit.priorities().count("urgent") == 1


def test_a_last_reading_that_is_an_arc_stays_in_view(unit):
    unit.monitor(30, 10, CLEAN)
    unit.reading(10, ARC)
    condition = unit.expect(warning="unconfirmed_reading", quality="stale")
    for words in ("acetylene rose", "260 ppm", f"nothing usable since {day(10)}"):
        assert words in condition["reason"]
    assert "at once" in condition["advice"]
    unit.lab(5, CLEAN)
    assert "unconfirmed_reading" not in codes(unit.expect("none"))


@pytest.mark.parametrize("failure", [ZEROS, dict.fromkeys(ZEROS, 65535) | {"co": 250}])
def test_a_monitor_that_fails_straight_after_an_arc_alarms(unit, failure):
    unit.monitor(30, 10, CLEAN)
    unit.reading(10, ARC)
    unit.monitor(9.75, 5, failure)
    unit.expect("investigate", family="discharge")
    unit.monitor(5, 0, CLEAN)
    unit.expect(CALM)


def test_a_channel_recovers(unit):
    unit.monitor(30, 10, CLEAN)
    unit.monitor(10, 5, CLEAN | {"ch4": 65535})
    assert states(unit.condition) == {"ch4": "failed"}
    unit.monitor(5, 0, CLEAN)
    unit.expect("none", quality="good")


@pytest.mark.parametrize("lapse", [65535, None])
def test_one_bad_reading_does_not_make_the_condition_suspect(unit, lapse):
    unit.monitor(10, 0.25, CLEAN)
    unit.reading(0.25, CLEAN | {"h2": lapse})
    unit.expect("none", quality="good")


def test_channels_may_be_read_at_different_rates(unit):
    for hour in range(240):
        values = CLEAN if hour % 8 == 0 else {"h2": 15}
        unit.reading(10 - hour / 24, unit.noisy(values, 0.03))
    unit.expect("none", quality="good")


def test_a_coarse_channel_may_rest_on_one_value(unit):
    for step in range(120):
        unit.reading(30 - step / 4, unit.noisy(CLEAN, 0.03) | {"c2h6": 6, "c2h4": 4 + (step < 9)})
    unit.expect(quality="good")


def test_a_gateway_may_repeat_each_analysis_until_the_next(unit):
    for step in range(30):
        values = unit.noisy(CLEAN, 0.03)
        unit.monitor(5 - step / 6, 5 - (step + 1) / 6, values, a_day=240, jitter=0)
    unit.expect("none", quality="good")


def test_rates(unit):
    unit.monitor(60, 0, lambda days: CLEAN | {"ch4": 8 + (60 - days)}, jitter=0.001)
    channels = unit.condition["channels"]
    assert list(channels["ch4"]["rates"].values()) == pytest.approx([1, 1, 1], abs=0.2)
    assert list(channels["c2h4"]["rates"].values()) == pytest.approx([0, 0, 0], abs=0.02)


def test_a_rate_needs_readings_of_its_age(unit):
    unit.monitor(3, 0, CLEAN)
    rates = unit.condition["channels"]["h2"]["rates"]
    assert [period for period, rate in rates.items() if rate is None] == ["7d", "30d"]


# Beside a laboratory.
def test_a_new_monitor_on_old_gas_is_not_an_alarm(unit):
    for days in (1100, 730, 365):
        unit.lab(days, OLD_HEAT | {"c2h2": 12})
    unit.monitor(10, 0, OLD_HEAT | {"c2h2": 13})
    unit.expect("watch")


def test_a_new_monitor_that_finds_an_arc(unit):
    for days in (730, 365):
        unit.lab(days, CLEAN)
    unit.monitor(1, 0, SMALL_ARC)
    unit.expect("urgent", source="monitor")


def test_two_laboratory_samples_close_a_monitors_false_arc(unit):
    unit.monitor(60, 20, CLEAN)
    unit.monitor(20, 0, CLEAN | {"c2h2": 12})
    unit.lab(15, CLEAN)
    condition = unit.expect("investigate", "monitor_channel", quality="suspect")
    assert states(condition) == {"c2h2": "at_odds"}
    unit.lab(10, CLEAN)
    unit.expect(CALM, quality="suspect")
    unit.monitor(0, -1, CLEAN | {"c2h2": 40})
    unit.expect("urgent")


def test_a_laboratory_that_confirms_the_monitor_keeps_the_arc_when_the_monitor_loses_it(unit):
    unit.monitor(60, 30, CLEAN)
    unit.monitor(30, 25, SMALL_ARC)
    unit.lab(27, SMALL_ARC)
    unit.monitor(25, 0, CLEAN)
    unit.expect("urgent", source="lab")


def test_a_channel_at_odds_with_the_laboratory_is_suspect_until_they_agree(unit):
    unit.monitor(30, 0, CLEAN)
    unit.lab(20, CLEAN | {"ch4": 60})
    assert states(unit.expect(quality="suspect")) == {"ch4": "at_odds"}
    unit.lab(10, CLEAN)
    unit.expect(quality="good")


def test_gas_that_rises_after_a_laboratory_sample_is_not_at_odds_with_it(unit):
    unit.monitor(30, 2, CLEAN)
    unit.lab(2.1, CLEAN)
    unit.monitor(2, 0, ARC)
    unit.expect("urgent", quality="good")


def test_a_laboratory_sample_just_before_a_monitor_sees_the_same_arc(unit):
    unit.monitor(30, 2, CLEAN)
    unit.lab(2.1, ARC)
    unit.monitor(2, 0, ARC)
    unit.expect("urgent", quality="good")


def test_a_removed_monitor_is_not_stale_and_its_finding_waits_for_a_laboratory(unit):
    unit.monitor(200, 190, CLEAN)
    unit.monitor(190, 189, ARC)
    unit.expect("urgent", stale=True)
    unit.event(180, "monitor_removed")
    unit.expect("urgent", stale=False, channels="{}")
    unit.lab(100, CLEAN)
    unit.expect(ALARM)
    unit.lab(50, CLEAN)
    assert "monitor_channel" not in codes(unit.expect("watch", quality="good"))


def test_a_treatment_gives_the_monitor_a_new_baseline(unit):
    unit.monitor(60, 50, CLEAN)
    unit.monitor(50, 40, ARC)
    unit.event(35, "oil_treatment")
    unit.monitor(30, 10, CLEAN)
    assert "gas_loss" not in codes(unit.expect("watch"))
    unit.monitor(10, 9, CLEAN | {"c2h2": 7})
    unit.expect("urgent")


def test_a_treatment_that_takes_days_with_the_monitor_running(unit):
    unit.monitor(60, 50, CLEAN)
    unit.monitor(50, 40, ARC)
    unit.event(40, "oil_treatment")
    unit.monitor(40, 37, lambda days: {g: v * 0.1 ** (40 - days) for g, v in ARC.items()})
    unit.monitor(37, 30, gases(2, 1, 1, 1, 0.3, co=10, co2=100))
    assert "gas_loss" not in codes(unit.expect("watch"))


def test_a_monitors_arc_calls_for_a_laboratory_sample_the_next_day(unit):
    unit.lab(100, CLEAN)
    unit.monitor(30, 5, CLEAN)
    assert unit.condition["resample_by"] == day(100 - 365)
    unit.monitor(5, 0, lambda days: SMALL_ARC | {"c2h2": 25 + 10 * (5 - days)})
    assert unit.expect("urgent", overdue=True)["resample_by"] == day(3.75)


@pytest.mark.parametrize("five", [(15, 8, 6, 4, 9999), (9999, 2100, 180, 3400, 9999)])
def test_saturated_channels_are_an_arc(unit, five):
    unit.monitor(30, 1, CLEAN)
    unit.monitor(1, 0, gases(*five), jitter=0)
    unit.expect("urgent")


def test_nines_on_every_channel_are_a_failed_monitor_and_no_gas(unit):
    unit.monitor(30, 1, CLEAN)
    unit.monitor(1, 0, dict.fromkeys(CLEAN, 9999), jitter=0)
    assert states(unit.expect("none")) == dict.fromkeys(CLEAN, "failed")


def test_an_arc_that_goes_on_to_saturate_every_channel_stays_in_alarm(unit):
    unit.monitor(30, 1.25, CLEAN)
    unit.reading(1.25, ARC)
    unit.monitor(1, 0, dict.fromkeys(CLEAN, 999.9), jitter=0)
    unit.expect(ALARM)
