"""What in an asset's condition calls for an alarm, and what makes that alarm escalate."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from faultgas.alarms.alarm import Headline, Kind
from faultgas.alarms.life_cycle import Cause, Concern
from faultgas.domain.compartments import COMPARTMENT_NAMES
from faultgas.domain.diagnosis import ShortCondition
from faultgas.domain.faults import Family, Priority

_GAS_LEVELS: dict[Priority | None, int] = {"investigate": 1, "urgent": 2}
#: A gas alarm escalates when its fault moves up this list, and when its gas grows this many times.
_GRAVITY: dict[Family | None, int] = {"partial_discharge": 1, "thermal": 2, "discharge": 3}
_GROWTH = 3

_DAY, _WEEK, _MONTH = timedelta(days=1), timedelta(days=7), timedelta(days=30)
_CHECK_MONITOR = (
    "Check the monitor and its link, and sample by hand while it cannot be trusted. "
    "If it is gone for good, record a monitor_removed event."
)
_CHECK_UNIT = "Check the unit and its protection, and sample it at once. Then check the monitor."


def concerns(
    conditions: Sequence[ShortCondition], in_service: bool, outages: Mapping[str, str]
) -> dict[Kind, Concern | None]:
    """`conditions` are the compartments', worst first; `outages` are problems by monitor.

    Nobody reads or samples a unit that is out of service, but its gas still matters.
    """
    return {
        "gas": _gas([c for c in conditions if c["priority"] in _GAS_LEVELS]),
        "monitor": _monitor(conditions, outages) if in_service else None,
        "overdue": _overdue([c for c in conditions if c["overdue"]]) if in_service else None,
    }


def _gas(alarming: Sequence[ShortCondition]) -> Concern | None:
    if not alarming:
        return None
    causes = {}
    for condition in alarming:
        place = _place(condition)
        # The headline is the worst compartment's, so news of another must bring its own words.
        more = "" if condition is alarming[0] else f" {condition['reason']} {condition['advice']}"
        news = f"The {place} has reached {condition['priority']}.{more}"
        causes[f"priority/{place}"] = Cause(_GAS_LEVELS[condition["priority"]], news, _DAY)
        news = f"The fault in the {place} has become {condition['fault']}.{more}"
        causes[f"fault/{place}"] = Cause(_GRAVITY.get(condition["family"], 0), news, _MONTH)
        # Severity counts the gas in urgent rises. Growth below one of those is no news.
        size = math.log(max(condition["severity"], 1), _GROWTH)
        news = f"The gas in alarm in the {place} has tripled, or more.{more}"
        causes[f"gas/{place}"] = Cause(size, news, _DAY)
    worst = alarming[0]
    assert worst["priority"]
    headline = Headline(
        worst["priority"],
        worst["reason"],
        worst["advice"],
        worst["fault"],
        worst["compartment"],
        worst["position"],
        datetime.fromisoformat(worst["as_of"]),
    )
    return Concern(headline, causes)


def _monitor(conditions: Sequence[ShortCondition], outages: Mapping[str, str]) -> Concern | None:
    causes = {}
    for monitor, problem in sorted(outages.items()):
        news = f"The monitor {monitor} cannot be read: {problem.rstrip('.')}."
        causes[f"outage/{monitor}"] = Cause(1, news, _WEEK)
    troubled, cut_short = [], False
    for condition in conditions:
        place, before = _place(condition), len(causes)
        if condition["stale"] and (seen := condition["monitor_seen_at"]):
            since = f"{datetime.fromisoformat(seen):%Y-%m-%d %H:%M} UTC"
            news = f"The monitor of the {place} has sent nothing usable since {since}."
            causes[f"stale/{place}"] = Cause(1, news, _WEEK)
        elif condition["monitor_seen_at"] and _has_never_worked(condition):
            news = f"The monitor of the {place} has sent only zeros or error codes."
            causes[f"stale/{place}"] = Cause(1, news, _WEEK)
        silent = condition["stale"] or bool(outages)
        for warning in condition["warnings"]:
            if warning["code"] == "monitor_channel":
                bad = sum(channel["state"] != "good" for channel in condition["channels"].values())
                causes[f"channels/{place}"] = Cause(max(bad, 1), warning["message"], _WEEK)
            elif warning["code"] == "unconfirmed_reading" and silent:
                # No gas alarm can come of that reading, and the unit may have tripped.
                causes[f"last_reading/{place}"] = Cause(1, warning["message"], _DAY)
                cut_short = True
        if len(causes) > before:
            troubled.append(condition)
    if not causes:
        return None
    reason = " ".join(cause.news for cause in causes.values())
    if cut_short:
        return Concern(_upkeep(reason, _CHECK_UNIT, troubled, "investigate"), causes)
    return Concern(_upkeep(reason, _CHECK_MONITOR, troubled), causes)


def _has_never_worked(condition: ShortCondition) -> bool:
    return condition["quality"] == "suspect" and condition["last_sampled_at"] is None


def _overdue(late: Sequence[ShortCondition]) -> Concern | None:
    if not late:
        return None
    reason = " ".join(
        f"A laboratory sample of the {_place(condition)} was due by {condition['resample_by']}."
        for condition in late
    )
    advice = "Take the sample. If the unit is no longer in service, say so in its details."
    # One visit samples every compartment, so another that falls due is no escalation.
    return Concern(_upkeep(reason, advice, late), {})


def _upkeep(
    reason: str, advice: str, conditions: Sequence[ShortCondition], priority: Priority = "watch"
) -> Headline:
    if len(conditions) != 1:
        return Headline(priority, reason, advice)
    (only,) = conditions
    return Headline(priority, reason, advice, None, only["compartment"], only["position"])


def _place(condition: ShortCondition) -> str:
    return f"{COMPARTMENT_NAMES[condition['compartment']]} {condition['position'] or ''}".strip()
