"""An asset's condition from its compartments', and what the clock does to it."""

from datetime import timedelta

import pytest

from faultgas.diagnosis.conditions import at_time
from faultgas.diagnosis.course import Course, Event, Unit
from tests.diagnosis.lives import ARC, CLEAN, NOW, SMALL_ARC, ago, day, gases

BAD_BUSHING = gases(9000, 400, 90, 2, 0)


def test_an_asset_is_as_bad_as_its_worst_compartment_and_due_when_its_first_is(unit):
    unit.lab(400, CLEAN)
    unit.lab(2, CLEAN, compartment="bushing", position="H1")
    unit.lab(3, BAD_BUSHING, compartment="bushing", position="H2")
    condition = unit.expect("urgent", compartment="bushing", position="H2", overdue=True)
    assert condition["resample_by"] == day(400 - 365)
    assert condition["last_sampled_at"].startswith(day(2))
    listed = [(c["position"], c["priority"], c["overdue"]) for c in condition["compartments"]]
    assert listed == [("H2", "urgent", False), (None, "none", True), ("H1", "none", False)]


def test_a_failed_monitor_shows_whichever_compartment_is_worst(unit):
    unit.lab(3, BAD_BUSHING, compartment="bushing")
    unit.monitor(5, 2, CLEAN)
    unit.monitor(2, 0, CLEAN | {"h2": 65535})
    unit.expect("urgent", "monitor_channel", compartment="bushing", quality="suspect")


@pytest.mark.parametrize(("hours", "stale"), [(72, False), (73, True)])
def test_a_monitor_goes_stale(unit, hours, stale):
    unit.reading(0, CLEAN)
    later = at_time(unit.condition, NOW + timedelta(hours=hours), timedelta(hours=72))
    assert (later["stale"], later["quality"]) == (stale, "stale" if stale else "good")


@pytest.mark.parametrize(("days", "overdue"), [(365, False), (366, True)])
def test_a_sample_is_overdue_the_day_after_it_is_due(unit, days, overdue):
    unit.lab(days, CLEAN)
    unit.expect(overdue=overdue, stale=False)


def test_a_hydrogen_monitor_does_not_hide_the_laboratorys_whole_sample(unit):
    unit.lab(100, CLEAN)
    unit.monitor(10, 0, {"h2": 15})
    unit.expect("none", source="lab", fault="normal", quality="good")


def test_events_alone_give_no_condition(diagnoser):
    (progress,) = diagnoser.advance([Course(Unit(), None, [Event("repair", ago(1))])])
    assert (progress.condition, progress.changes) == (None, [])
    assert list(diagnoser.advance([])) == []


def test_severity_orders_within_a_priority(diagnose):
    def severities(*samples):
        found = [diagnose(sample) for sample in samples]
        assert len({diagnosis["priority"] for diagnosis in found}) == 1
        return [diagnosis["severity"] for diagnosis in found]

    urgent = severities(gases(40, 6, 2, 5, 9), SMALL_ARC, ARC, gases(4200, 950, 180, 1400, 2600))
    watch = severities(gases(50, 6, 2, 5, 0), gases(150, 80, 60, 40, 0))
    assert (urgent, watch) == (sorted(set(urgent)), sorted(set(watch)))


def test_advice_fits_the_fault(diagnose):
    words = {
        "out of service": ARC,
        "reduce the load": gases(110, 500, 150, 1500, 0),
        "coolers": gases(50, 200, 80, 20, 0),
        "partial discharge": gases(1800, 90, 14, 1, 0),
        "all the gases": {"h2": 400},
        "all five": {"h2": 10},
        "routine": CLEAN,
    }
    for phrase, sample in words.items():
        assert phrase in diagnose(sample)["advice"], sample
