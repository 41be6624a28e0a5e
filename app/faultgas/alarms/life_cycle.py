"""An alarm's life, after ISA-18.2. Each step changes the record, and says what to announce."""

from datetime import datetime, timedelta

from msgspec import Struct

from faultgas.alarms.alarm import AlarmRecord, Headline, Mark, Transition
from faultgas.domain.faults import PRIORITIES

#: A cause that has come this often within the window is chattering.
CHATTER_ONSETS = 3
CHATTER_WINDOW = timedelta(days=7)
#: The alarm then ends only once its cause has stayed away for this long: an off-delay.
OFF_DELAY = timedelta(days=1)


class Cause(Struct, gc=False):
    """One thing that makes an alarm escalate when its level rises by 1 or more."""

    level: float
    #: Says that it has.
    news: str
    #: A return to a level that was announced within this time is no news.
    quiet_for: timedelta


class Concern(Struct, gc=False):
    """Why an asset should have an alarm of some kind."""

    headline: Headline
    #: By a name that lasts, the gravest first.
    causes: dict[str, Cause]


class Moment(Struct, gc=False):
    now: datetime
    #: The time of the evidence, by which chatter is judged: for gas, that of the newest sample.
    #: A backlog of readings that arrives in a minute is then judged like the days that it covers.
    evidence: datetime


def begin(alarm: AlarmRecord, concern: Concern, moment: Moment) -> Transition | None:
    """For a new record, and for one whose cause has come back."""
    alarm.present, alarm.ended_at = concern.headline, None
    alarm.onsets = [*alarm.onsets, moment.evidence][-CHATTER_ONSETS:]
    alarm.marks = {
        name: Mark(cause.level, cause.level, moment.evidence)
        for name, cause in concern.causes.items()
    }
    if not alarm.id:
        alarm.change = "Raised."
        return _announce(alarm, "raised")
    higher = _rank(concern.headline) > _rank(alarm.headline)
    lower = _rank(concern.headline) < _rank(alarm.headline)
    back = f"It is back, at {concern.headline.priority}. {concern.headline.reason}"
    back = back if lower else "It had ended, and is back."
    # Gas that returns is new gas. A monitor that comes and goes is what shelving is for.
    if alarm.kind != "gas" and alarm.state(moment.now) == "shelved":
        alarm.change, alarm.headline = back, concern.headline
        return None
    return _ask_again(alarm, back, moment.now, "escalated" if higher else "raised")


def follow(alarm: AlarmRecord, concern: Concern | None, moment: Moment) -> Transition | None:
    """Bring a standing alarm into line with its asset's condition."""
    if concern is None:
        return _lull(alarm, moment) if alarm.present else None
    held_until, alarm.held_until = alarm.held_until, None
    if alarm.present is None or (held_until and held_until <= moment.evidence):
        return begin(alarm, concern, moment)
    if held_until:
        alarm.onsets = [*alarm.onsets[1:], moment.evidence]
        alarm.change = "Its cause keeps coming and going."
    news = _news(alarm.marks, concern.causes, moment.evidence)
    # However lately it was announced, nobody has answered this rise.
    if _rank(concern.headline) > _rank(alarm.present) and alarm.state(moment.now) != "open":
        news = news or f"It is {concern.headline.priority} again."
    alarm.present = concern.headline
    if news:
        return _ask_again(alarm, news, moment.now, "escalated")
    if alarm.acknowledged_at or _rank(concern.headline) >= _rank(alarm.headline):
        alarm.headline = concern.headline
    return None


def return_to_service(alarm: AlarmRecord, now: datetime) -> Transition | None:
    """Whoever acknowledged it while the unit was switched off did not accept it in service."""
    return _ask_again(alarm, "The unit is back in service, and the alarm stands.", now, "raised")


def pass_time(alarm: AlarmRecord, now: datetime) -> Transition | None:
    """End an off-delay or a shelving whose time is up."""
    transition = None
    if alarm.held_until and alarm.held_until <= now:
        transition = _end(alarm, now)
    if alarm.shelved_until and alarm.shelved_until <= now:
        alarm.shelved_until = alarm.shelved_by = None
        if alarm.present:
            return _ask_again(alarm, "Its shelving is over, and the alarm stands.", now, "raised")
    return transition


def acknowledge(
    alarm: AlarmRecord, actor: str, note: str | None, now: datetime
) -> Transition | None:
    alarm.acknowledged_at, alarm.acknowledged_by, alarm.note = now, actor, note
    alarm.shelved_until = alarm.shelved_by = None
    alarm.change = f"Acknowledged by {actor}."
    if alarm.present:
        alarm.headline = alarm.present
    else:
        alarm.closed_at = now
    return None if alarm.silent else "acknowledged"


def shelve(alarm: AlarmRecord, actor: str, note: str, until: datetime) -> None:
    alarm.shelved_until, alarm.shelved_by, alarm.note = until, actor, note
    alarm.change = f"Shelved by {actor}."


def withdraw(alarm: AlarmRecord, now: datetime) -> Transition | None:
    """Close the alarm of an asset that has been deleted."""
    transition = _end(alarm, now) if alarm.present else None
    alarm.closed_at, alarm.change = now, "The asset was deleted."
    return transition


def _news(marks: dict[str, Mark], causes: dict[str, Cause], at: datetime) -> str | None:
    """What has grown, in the words of the gravest such cause. Brings the marks up to date."""
    for name in marks.keys() - causes.keys():
        marks[name].lowest = 0
    grown = [cause for name, cause in causes.items() if _has_grown(marks.get(name), cause, at)]
    for name, cause in causes.items():
        mark = marks.get(name)
        if mark is None or cause in grown or (grown and cause.level >= mark.announced):
            marks[name] = Mark(cause.level, cause.level, at)
        else:
            # A rise that was passed over as a repetition does not become news by lasting.
            repeated = cause.level >= mark.lowest + 1
            mark.lowest = cause.level if repeated else min(mark.lowest, cause.level)
    return grown[0].news if grown else None


def _has_grown(mark: Mark | None, cause: Cause, at: datetime) -> bool:
    if mark is None:
        return cause.level >= 1
    recent = abs(at - mark.announced_at) < cause.quiet_for
    return cause.level >= (mark.announced if recent else mark.lowest) + 1


def _lull(alarm: AlarmRecord, moment: Moment) -> Transition | None:
    onsets = alarm.onsets
    if len(onsets) < CHATTER_ONSETS or moment.evidence - onsets[0] > CHATTER_WINDOW:
        return _end(alarm, moment.now)
    if alarm.held_until is None:
        alarm.held_until = moment.evidence + OFF_DELAY
        alarm.change = "Its cause keeps coming and going. It ends after a day without it."
    return None


def _end(alarm: AlarmRecord, now: datetime) -> Transition | None:
    alarm.present = alarm.held_until = None
    alarm.ended_at = now
    if alarm.acknowledged_at:
        alarm.closed_at, alarm.change = now, "It has ended."
    else:
        alarm.change = "It has ended, and has yet to be acknowledged."
    # Whoever heard of it hears of its end, even if the unit has been taken out of service.
    announced, alarm.announced = alarm.announced, False
    return "cleared" if announced else None


def _ask_again(
    alarm: AlarmRecord, change: str, now: datetime, transition: Transition
) -> Transition | None:
    if alarm.present and (alarm.acknowledged_at or _rank(alarm.present) >= _rank(alarm.headline)):
        alarm.headline = alarm.present
    alarm.acknowledged_at = alarm.acknowledged_by = alarm.note = None
    alarm.shelved_until = alarm.shelved_by = None
    alarm.change, alarm.escalated_at = change, now
    alarm.escalations += 1
    return _announce(alarm, transition)


def _announce(alarm: AlarmRecord, transition: Transition) -> Transition | None:
    if alarm.silent:
        return None
    alarm.announced = True
    return transition


def _rank(headline: Headline) -> int:
    return PRIORITIES.index(headline.priority)
