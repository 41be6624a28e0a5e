"""A compartment's condition, an asset's, and the three fields of them that depend on the clock."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar, cast

from faultgas.diagnosis.baselines import BASELINE_PERIOD
from faultgas.diagnosis.case import Case, worst_first
from faultgas.diagnosis.changes import past_of
from faultgas.diagnosis.channels import report_channels
from faultgas.diagnosis.memory import thousandths
from faultgas.diagnosis.notices import unconfirmed_reading
from faultgas.diagnosis.periods import write_instant
from faultgas.diagnosis.ranks import ALARMS, RANK
from faultgas.diagnosis.state import Latest, OpenFinding, Record, Series, Standing
from faultgas.diagnosis.step import bad_channels, due_from, open_findings
from faultgas.diagnosis.wording import finding_reason
from faultgas.domain.diagnosis import (
    AnyCondition,
    CompartmentOutline,
    Condition,
    Diagnosis,
    Finding,
    ShortCondition,
)
from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.standards.profiles import Profile

_AWAIT = "Look at the monitor's next reading. If none comes, check the unit and sample it at once."
_SILENT = "Check the monitor and its link, and take a laboratory sample if it stays silent."
_OUT_OF_USE = ("failed", "missing")
_Timed = TypeVar("_Timed", Condition, ShortCondition, CompartmentOutline)


def condition_cases(record: Record, profile: Profile) -> list[Case]:
    """For each source, the case that the condition would rest on."""
    findings = open_findings(record)
    sampled = [(series, series.latest) for series in record.series() if series.latest]
    newest = max((latest.at for _, latest in sampled), default=0.0)
    memories = [series.memory for series, _ in sampled if series.memory.furfural]
    waiting = worst_first(record.monitor.unconfirmed) if record.monitor else ()
    rank = RANK[findings[0].priority if findings else None]
    unconfirmed = waiting[0] if waiting and RANK[waiting[0].priority] > rank else None
    bad = bad_channels(record.monitor) if record.monitor else ()
    cases = []
    for series, latest in sampled:
        sample = _smoothed(series, latest) if series.source == "monitor" else _as_sample(latest)
        sample.compartment = record.described.compartment
        case = Case(sample, profile, series.source, latest.age_years, findings)
        case.due_from = due_from(record, findings, newest)
        case.past = past_of(series, latest.at, sample.ppm[: len(FAULT_GASES)])
        case.losses = series.losses
        case.bad_channels, case.unconfirmed = bad, unconfirmed
        case.paper = memories[0] if memories and profile.furfural else None
        cases.append(case)
    return cases


def _as_sample(latest: Latest) -> Sample:
    return Sample(latest.ppm, latest.non_detects, failed=latest.failed)


def _smoothed(monitor: Series, latest: Latest) -> Sample:
    """Each channel at its confirmed level, which outlasts one bad reading.

    A monitor that has failed altogether leaves its last levels, which still name the fault.
    """
    ppm, below = latest.ppm.copy(), {}
    is_alive = any(
        channel.readings and channel.state not in _OUT_OF_USE for channel in monitor.channels
    )
    for gas, (channel, track) in enumerate(zip(monitor.channels, monitor.tracks, strict=True)):
        if is_alive and channel.state in _OUT_OF_USE:
            ppm[gas] = math.nan
        elif not math.isnan(track.value):
            ppm[gas] = thousandths(track.value)
    if latest.non_detects:
        for gas, bound in enumerate(_as_sample(latest).upper_bounds()[: len(FAULT_GASES)]):
            if (text := latest.non_detects.get(FAULT_GASES[gas])) and ppm[gas] <= bound:
                ppm[gas], below[FAULT_GASES[gas]] = 0.0, text
    return Sample(ppm, below or None)


def choose_case(cases: Sequence[Case], record: Record, standing: Standing) -> int:
    """The source that gives the priority; else the one with all five gases, if it is recent."""
    if len(cases) == 1:
        return 0
    times = [series.latest.at for series in record.series() if series.latest]
    calm = standing.lab, standing.monitor

    def weight(index: int) -> tuple[bool, bool, int, bool, float]:
        case = cases[index]
        leads = bool(case.findings) and case.findings[0].source == case.source
        complete = not math.isnan(sum(case.sample.ppm[: len(KEY_GASES)]))
        recent = max(times) - times[index] < BASELINE_PERIOD
        return case.sample.has_signal, leads, RANK[calm[index]], complete and recent, times[index]

    return max(range(len(cases)), key=weight)


def as_condition(diagnosis: Diagnosis, case: Case, record: Record, standing: Standing) -> Condition:
    """Adds to `diagnosis` itself."""
    monitor = record.monitor if record.monitor and record.monitor.seen_at is not None else None
    assert case.past is not None
    taken_at = case.past.at
    as_of = write_instant(taken_at)

    def write(at: float | None) -> str | None:
        return None if at is None else as_of if at == taken_at else write_instant(at)

    times = [s.latest.at for s in record.series() if s.latest and _as_sample(s.latest).has_signal]
    condition = cast(Condition, diagnosis)
    if case.unconfirmed:
        notice = unconfirmed_reading(finding_reason(case.unconfirmed, case.profile))
        condition["warnings"].append(notice)
        condition["reason"] = f"{notice['message']} Before it: {condition['reason']}"
        condition["advice"] = _AWAIT
    condition["compartment"] = record.described.compartment
    condition["position"] = record.described.position
    condition["gases"] = case.sample.reported()
    condition["as_of"] = as_of
    condition["last_sampled_at"] = write(max(times, default=None))
    condition["since"] = write_instant(standing.since)
    condition["findings"] = [_finding(finding, case.profile) for finding in case.findings]
    condition["monitor_seen_at"] = write(monitor.seen_at if monitor else None)
    condition["stale"] = condition["overdue"] = False
    condition["channels"] = report_channels(monitor, case.profile) if monitor else {}
    condition["compartments"] = []
    return condition


def _finding(finding: OpenFinding, profile: Profile) -> Finding:
    return {
        "gas": finding.gas,
        "source": finding.source,
        "priority": finding.priority,
        "kind": finding.kind,
        "since": write_instant(finding.since),
        "value": thousandths(finding.value),
        "baseline": None if math.isnan(finding.baseline) else thousandths(finding.baseline),
        "reason": finding_reason(finding, profile),
    }


def worst_of(conditions: Sequence[AnyCondition]) -> AnyCondition:
    """An asset's condition, from one or more compartments'.

    It is the worst one's, but for the times that fall due first and for a suspect monitor.
    """
    ranked = sorted(conditions, key=_gravity, reverse=True)
    worst = ranked[0].copy()
    worst["compartments"] = [_outline(condition) for condition in ranked]
    if len(ranked) > 1:
        worst["resample_by"] = min(filter(None, (c["resample_by"] for c in ranked)), default=None)
        seen = filter(None, (condition["monitor_seen_at"] for condition in ranked))
        worst["monitor_seen_at"] = min(seen, key=datetime.fromisoformat, default=None)
        sampled = filter(None, (condition["last_sampled_at"] for condition in ranked))
        worst["last_sampled_at"] = max(sampled, key=datetime.fromisoformat, default=None)
        for other in ranked[1:]:
            if other["quality"] == "suspect" and other["channels"]:
                worst["quality"] = "suspect"
                faults = [w for w in other["warnings"] if w["code"] == "monitor_channel"]
                worst["warnings"] = worst["warnings"] + faults
            waiting = [w for w in other["warnings"] if w["code"] == "unconfirmed_reading"]
            worst["warnings"] = worst["warnings"] + waiting
    return worst


def _gravity(condition: CompartmentOutline) -> tuple[int, bool, float, str, str]:
    """At one priority the main tank comes first."""
    compartment = condition["compartment"]
    return (
        RANK[condition["priority"]],
        compartment == "main_tank",
        condition["severity"],
        compartment,
        condition["position"] or "",
    )


def _outline(condition: CompartmentOutline) -> CompartmentOutline:
    return {
        "compartment": condition["compartment"],
        "position": condition["position"],
        "priority": condition["priority"],
        "fault": condition["fault"],
        "family": condition["family"],
        "reason": condition["reason"],
        "severity": condition["severity"],
        "quality": condition["quality"],
        "since": condition["since"],
        "as_of": condition["as_of"],
        "resample_by": condition["resample_by"],
        "monitor_seen_at": condition["monitor_seen_at"],
        "stale": condition["stale"],
        "overdue": condition["overdue"],
    }


def at_time(condition: AnyCondition, now: datetime, stale_after: timedelta) -> AnyCondition:
    """A copy whose `stale`, `overdue` and `quality` hold at `now`. If stale, its words say so."""
    today, heard_by = now.astimezone(UTC).date().isoformat(), now - stale_after

    def timed(found: _Timed) -> _Timed:
        found, seen, due = found.copy(), found["monitor_seen_at"], found["resample_by"]
        found["overdue"] = due is not None and today > due
        if seen is not None and datetime.fromisoformat(seen) < heard_by:
            found["stale"], found["quality"] = True, "stale"
            found["reason"] += f" The monitor has sent nothing usable since {seen[:10]}."
        return found

    condition = timed(condition)
    if condition["stale"]:
        calm = condition["priority"] not in ALARMS and condition["advice"] != _AWAIT
        condition["advice"] = _SILENT if calm else f"{condition['advice']} Check the monitor too."
    condition["compartments"] = [timed(outline) for outline in condition["compartments"]]
    return condition
