"""The rules alone, with the clock in the test's hands."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from faultgas.alarms import life_cycle
from faultgas.alarms.alarm import AlarmRecord, Headline
from faultgas.alarms.life_cycle import Cause, Concern, Moment

START = datetime(2024, 1, 1, tzinfo=UTC)
LEVELS = {"investigate": 1, "urgent": 2}


def at(hours):
    return START + timedelta(hours=hours)


def concern(priority):
    if priority is None:
        return None
    cause = Cause(LEVELS[priority], f"It is {priority}.", timedelta(days=1))
    return Concern(Headline(priority, f"Why {priority}.", "Act."), {"priority": cause})


def raised(priority, kind="gas"):
    alarm = AlarmRecord("T-1", kind, START, concern(priority).headline, None)
    assert life_cycle.begin(alarm, concern(priority), Moment(START, START)) == "raised"
    alarm.id = 1
    return alarm


def follow(alarm, priority, hours):
    return life_cycle.follow(alarm, concern(priority), Moment(at(hours), at(hours)))


def test_an_unacknowledged_alarm_keeps_its_worst_priority_and_reason():
    alarm = raised("urgent")
    assert follow(alarm, "investigate", 100) is None
    shown = alarm.view(at(100))
    assert (shown["priority"], shown["reason"]) == ("urgent", "Why urgent.")
    assert shown["present_priority"] == "investigate"
    life_cycle.acknowledge(alarm, "ann", None, at(101))
    assert alarm.view(at(101))["priority"] == "investigate"


def test_a_priority_that_wavers_unanswered_escalates_once_a_day_at_most():
    alarm = raised("investigate")
    said = [follow(alarm, ["investigate", "urgent"][hour % 2], hour) for hour in range(1, 48)]
    assert said.count("escalated") == 2


def test_a_passed_over_rise_does_not_escalate_later_just_by_lasting():
    alarm = raised("urgent")
    steps = [("investigate", 1), ("urgent", 2), ("urgent", 100)]
    assert [follow(alarm, *step) for step in steps] == [None] * 3


def test_new_gas_just_after_a_step_down_escalates():
    alarm = raised("urgent")
    life_cycle.acknowledge(alarm, "ann", None, at(1))
    follow(alarm, "investigate", 720)
    assert follow(alarm, "urgent", 721) == "escalated"
    assert alarm.state(at(721)) == "open"


def test_a_rise_after_an_acknowledgement_always_escalates():
    alarm = raised("urgent")
    life_cycle.acknowledge(alarm, "ann", "A typing slip.", at(1))
    follow(alarm, "investigate", 2)
    assert follow(alarm, "urgent", 3) == "escalated"


def test_a_return_is_announced_where_nobody_ever_acknowledges():
    alarm = raised("urgent")
    assert follow(alarm, None, 100) == "cleared"
    assert follow(alarm, "investigate", 5000) == "raised"
    assert "Why investigate." in alarm.change
    assert alarm.headline.priority == "urgent"


def test_a_cause_that_comes_and_goes_is_held_until_it_stays_away():
    alarm = raised("investigate", "monitor")
    said = [follow(alarm, None if hour % 2 else "investigate", hour) for hour in range(1, 500)]
    assert list(filter(None, said)) == ["cleared", "raised", "cleared", "raised"]
    assert life_cycle.pass_time(alarm, at(499 + 23)) is None
    assert alarm.present
    assert life_cycle.pass_time(alarm, at(499 + 24)) == "cleared"


def test_an_off_delay_hides_no_escalation():
    alarm = raised("investigate")
    for hour in range(1, 8):
        follow(alarm, None if hour % 2 else "investigate", hour)
    assert alarm.held_until
    assert follow(alarm, "urgent", 8) == "escalated"


def test_shelving_hides_a_monitor_that_comes_back_but_not_gas():
    for kind, said, state in (("monitor", None, "shelved"), ("gas", "raised", "open")):
        alarm = raised("investigate", kind)
        life_cycle.shelve(alarm, "ann", "Known.", at(100))
        follow(alarm, None, 1)
        assert follow(alarm, "investigate", 50) == said
        assert alarm.state(at(50)) == state


_STEPS = st.sampled_from([None, "investigate", "urgent", "acknowledge", "shelve", "wait"])


@given(st.lists(st.tuples(_STEPS, st.sampled_from([1, 10, 200])), max_size=25))
def test_whatever_happens_a_gas_alarm_stands_and_is_announced_while_its_cause_does(steps):
    alarm, hours, heard, priority = raised("investigate"), 0, ["raised"], "investigate"
    told_of_urgent = False
    for step, later in steps:
        hours += later
        if step == "acknowledge":
            life_cycle.acknowledge(alarm, "ann", None, at(hours))
        elif step == "shelve":
            life_cycle.shelve(alarm, "ann", "Known.", at(hours + 50))
        else:
            priority = priority if step == "wait" else step
            said = [life_cycle.pass_time(alarm, at(hours))]
            said += [] if alarm.closed_at else [follow(alarm, priority, hours)]
            heard += filter(None, said)
            told_of_urgent |= priority == "urgent" and any(said)
        if alarm.closed_at:
            assert alarm.acknowledged_at
            assert priority is None
            return
        if priority:
            assert alarm.present
            assert heard[-1] != "cleared"
        if priority == "urgent":
            assert alarm.headline.priority == "urgent"
            assert told_of_urgent
