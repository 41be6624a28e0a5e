"""The engine: one step from a compartment's record and a sample or event to its next record.

A step reads no clock, no database and no model. `history`, files and the stored fleet all take it.
"""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from faultgas.diagnosis import baselines, findings, stepping_down
from faultgas.diagnosis.case import BadChannel, Case, worst_first
from faultgas.diagnosis.causes import high_level
from faultgas.diagnosis.changes import add_point, past_of, pasts_without_resamples
from faultgas.diagnosis.channels import read_no_signal
from faultgas.diagnosis.checks import after_event, run_checks
from faultgas.diagnosis.course import TREATMENTS, Event, Unit
from faultgas.diagnosis.held_checks import check_finding, hold_checks, needs_checks
from faultgas.diagnosis.measurements import keep_unconfirmed, take_laboratory_values, take_reading
from faultgas.diagnosis.memory import Memory
from faultgas.diagnosis.periods import QUARTER
from faultgas.diagnosis.ranks import RANK
from faultgas.diagnosis.state import ChannelRecord, Latest, OpenFinding, Record, Series
from faultgas.domain.channels import GAS_INDEX
from faultgas.domain.gases import C2H2, FAULT_GASES
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile

_GASES = len(FAULT_GASES)


def take_sample(
    record: Record, sample: Sample, source: Source, at: float, profile: Profile, unit: Unit
) -> Case:
    series = _series(record, source, at)
    age = unit.age_of(sample)
    case = Case(sample, profile, source, age)
    unconfirmed: list[OpenFinding] = []
    has_signal = sample.has_signal
    if has_signal:
        values = _values(sample)
        if source == "lab":
            take_laboratory_values(record, series, sample, values, at, profile)
        else:
            values, unconfirmed = take_reading(record, series, sample, values, at, profile)
        case.losses = series.losses
        add_point(series, sample, values, at)
        case.past = past_of(series, at, values)
        if source == "lab" and len(series.points) > 2 and series.points[-3][0] >= at - QUARTER:
            case.other_pasts = tuple(pasts_without_resamples(series, at))
    elif source == "monitor":
        read_no_signal(series, sample, at)
    if record.monitor and (unconfirmed or record.monitor.unconfirmed):
        keep_unconfirmed(record.monitor, sample, source, unconfirmed)
    if has_signal or series.latest is None:
        series.latest = Latest(at, sample.ppm, sample.non_detects, age, sample.failed)
    if needs_checks(sample, profile):
        unconfirmed += hold_checks(record, series, sample, at, profile)
        case.paper = None if sample.furfural is None else series.memory
    case.confirmed = open_findings(record)
    case.findings = worst_first((*unconfirmed, *case.confirmed)) if unconfirmed else case.confirmed
    case.due_from = due_from(record, case.findings, at)
    if source == "monitor":
        case.bad_channels = bad_channels(series)
    return case


def take_alone(sample: Sample, profile: Profile, age_years: float | None) -> Case:
    """A sample with no history. It is the first step, without the record that nothing will read."""
    at = sample.sampled_at.timestamp() if sample.sampled_at else None
    case = Case(sample, profile, sample.source, age_years, due_from=at)
    source, found, ppm = sample.source or "lab", [], sample.ppm
    for gas, limit in enumerate(profile.high):
        if (ppm[gas] > limit or profile.shared_oil) and (cause := high_level(gas, ppm, profile)):
            found.append(findings.new_finding(source, gas, ppm, at or 0.0, cause))
    if needs_checks(sample, profile):
        checks, memory = run_checks(profile, sample, Memory())
        found += [
            check_finding(c, sample, source, at or 0.0) for c in checks if c.priority != "none"
        ]
        case.paper = None if sample.furfural is None else memory
    if found:
        case.findings = worst_first(found)
    return case


def take_event(record: Record, event: Event) -> None:
    at = event.at.timestamp()
    for series in record.series():
        if event.source not in (None, series.source):
            continue
        series.memory = after_event(series.memory, event.kind)
        if event.kind in (*TREATMENTS, "baseline"):
            series.before_dip = {}
        if event.kind in TREATMENTS:
            _start_afresh(series, at)
        elif event.kind == "baseline":
            for track in series.tracks:
                baselines.accept(track, at)
                if track.finding:
                    level = track.finding.value
                    track.finding = stepping_down.accepted(replace(track.finding, level=level), at)
            for name, finding in series.checks.items():
                series.checks[name] = stepping_down.accepted(finding, at)
    if event.kind == "monitor_removed" and record.monitor:
        # Its findings stay for a laboratory to close. The next monitor has its own baseline.
        record.monitor.seen_at = None
        record.monitor.channels = [ChannelRecord() for _ in FAULT_GASES]
        _start_afresh(record.monitor, None)


def _start_afresh(series: Series, treated_at: float | None) -> None:
    series.points, series.breathing, series.days, series.rate_points = [], [], [], []
    series.before = ()
    series.unconfirmed = ()
    for channel in series.channels:
        channel.readings, channel.laboratory_value = [], None
    for track in series.tracks:
        baselines.forget(track)
        if track.finding and treated_at is not None:
            track.finding = replace(track.finding, treated_at=treated_at)


def _series(record: Record, source: Source, at: float) -> Series:
    if source == "lab":
        record.lab = record.lab or Series("lab")
        return record.lab
    if record.monitor is None:
        record.monitor = Series("monitor", channels=[ChannelRecord() for _ in FAULT_GASES])
    if record.monitor.seen_at is None:
        record.monitor.seen_at = at
    return record.monitor


def _values(sample: Sample) -> list[float]:
    """The gases, with each non-detect at half of the limit that it states."""
    values = sample.ppm[:_GASES]
    if sample.non_detects:
        return [(a + b) / 2 for a, b in zip(values, sample.upper_bounds(), strict=False)]
    return values


def open_findings(record: Record) -> tuple[OpenFinding, ...]:
    found: list[OpenFinding] = []
    for series in (record.lab, record.monitor):
        if series:
            for track in series.tracks:
                if track.finding:
                    found.append(track.finding)
            if series.checks:
                found += series.checks.values()
    return worst_first(found) if found else ()


def due_from(record: Record, found: Sequence[OpenFinding], at: float) -> float:
    """When a laboratory last measured what matters: the worst finding's gas, or else acetylene."""
    lead = found[0] if found and RANK[found[0].priority] > RANK["watch"] else None
    measured_at = -math.inf
    if record.lab and record.lab.latest:
        measured_at = record.lab.tracks[GAS_INDEX.get(lead.gas, C2H2) if lead else C2H2].measured_at
        if math.isinf(measured_at) and not lead:
            measured_at = record.lab.latest.at
    if lead:
        return max(measured_at, lead.measured_at if lead.source == "lab" else lead.since)
    return at if math.isinf(measured_at) else measured_at


def bad_channels(monitor: Series) -> tuple[BadChannel, ...]:
    bad: tuple[BadChannel, ...] = ()
    for gas, channel in enumerate(monitor.channels):
        if channel.state != "good":
            since = channel.changed_at if channel.state == "frozen" else channel.read_at
            value, found = monitor.tracks[gas].value, channel.laboratory_value
            bad += (BadChannel(FAULT_GASES[gas], channel.state, value, since, found),)
    return bad
