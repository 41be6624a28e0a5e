"""Checks as findings. Each is held until its own quantity is measured again."""

from msgspec.structs import replace

from faultgas.diagnosis.causes import Cause
from faultgas.diagnosis.checks import run_checks
from faultgas.diagnosis.findings import new_finding
from faultgas.diagnosis.memory import Check
from faultgas.diagnosis.periods import WEEK
from faultgas.diagnosis.ranks import RANK
from faultgas.diagnosis.state import OpenFinding, Record, Series
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile


def needs_checks(sample: Sample, profile: Profile) -> bool:
    return sample.furfural is not None or not profile.networks


def check_finding(check: Check, sample: Sample, source: Source, at: float) -> OpenFinding:
    finding = new_finding(source, 0, [check.value], at, Cause(check.priority, "check"))
    totals = () if check.name == "furfural" else tuple(sample.ppm[: len(KEY_GASES)])
    return replace(finding, gas=check.name, totals=totals, reason=check.reason)


def hold_checks(
    record: Record, series: Series, sample: Sample, at: float, profile: Profile
) -> list[OpenFinding]:
    """Run the checks. Gives the findings that wait for a monitor's next reading.

    A monitor raises a finding with two readings, and lowers it with a week of them.
    """
    checks, series.memory = run_checks(profile, sample, series.memory)
    unconfirmed = []
    for check in checks:
        held = series.checks.get(check.name)
        rank, held_rank = RANK[check.priority], RANK[held.priority if held else "none"]
        finding = check_finding(check, sample, series.source, at)
        if series.source == "monitor":
            rank_before = RANK[series.checked_as.get(check.name, check.priority)]
            series.checked_as[check.name] = check.priority
            if rank > held_rank >= rank_before:
                unconfirmed.append(finding)
                continue
            if held and rank < held_rank and at - held.measured_at < WEEK:
                continue
        elif record.monitor and check.priority == "none":
            _dispute(record.monitor, check.name)
        if check.priority == "none":
            series.checks.pop(check.name, None)
        else:
            series.checks[check.name] = replace(finding, since=held.since) if held else finding
    return unconfirmed


def _dispute(monitor: Series, name: str) -> None:
    """Two laboratory samples close a monitor's check, as they do its other findings."""
    if (held := monitor.checks.pop(name, None)) and not held.disputed:
        monitor.checks[name] = replace(held, disputed=True)
