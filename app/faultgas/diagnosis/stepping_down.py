"""A finding steps down only on evidence about its own gas: flat, gone, treated or accepted."""

import math

from msgspec.structs import replace

from faultgas.diagnosis.causes import GROWTH, RELATIVE_ERROR, Cause
from faultgas.diagnosis.periods import DAY, MONTH, QUARTER, WEEK, YEAR
from faultgas.diagnosis.ranks import ALARMS, higher, lower
from faultgas.diagnosis.state import OpenFinding
from faultgas.domain.diagnosis import FindingKind
from faultgas.domain.faults import Priority
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile

#: Gas that has risen by this share is not flat, though it has not yet grown.
CREEP = 0.05
#: Flat for this long, `urgent` becomes `investigate`. A quarterly sample counts.
FLAT_TO_INVESTIGATE: dict[Source, float] = {"lab": 90 * DAY, "monitor": 30 * DAY}
#: Flat for this long, any finding becomes `watch`. An annual sample that is a month early counts.
FLAT_TO_WATCH = YEAR - MONTH
#: A monitor sees every day of a flat quarter. That is enough where the gas was never urgent, or
#: has been back at a typical level.
MONITOR_FLAT_TO_WATCH = QUARTER
#: A finding's level is what its gas is compared with for this long: two rounds of the seasons.
RECALL = 2 * YEAR

#: Gas is gone when no more than this share of what was new is left.
GONE_SHARE = 0.3
#: A monitor's gas must stay gone this long to count as gone once, and then to close a finding.
MONITOR_GONE_ONCE, MONITOR_GONE_TWICE = DAY, WEEK
#: The least time in which oil is taken to lose half of each gas. These are this project's figures:
#: the less soluble a gas is, the sooner it leaves a unit that breathes.
HALF_LIFE = tuple(months * MONTH for months in (1, 3, 6, 6, 6, 2, 3))

#: Gas that is still there this soon after a treatment's date may yet be removed by it.
TREATMENT_TAKES = 2 * WEEK
#: Findings of these kinds stay at `watch` for a year, whatever the gas's level.
SURVEILLANCE: tuple[FindingKind, ...] = ("treated", "cleared")


def weighed(
    finding: OpenFinding, gas: int, value: float, at: float, cause: Cause | None, profile: Profile
) -> OpenFinding | None:
    """A finding after a value that brings no news. The first rule that applies wins."""
    if finding.kind in SURVEILLANCE:
        return replace(finding, value=value, measured_at=at) if at - finding.since < YEAR else None
    if finding.treated_at is not None:
        if value <= profile.typical[gas] or value <= finding.level / 2:
            return _under_surveillance(finding, "treated", value, at)
        finding = replace(finding, treated_at=treatment_under_way(finding, at))
    if finding.gone_at is not None or _has_just_gone(finding, gas, value, at, cause, profile):
        return _gone(finding, gas, value, at, profile)
    return _still_there(finding, gas, value, at, profile)


def _still_there(
    finding: OpenFinding, gas: int, value: float, at: float, profile: Profile
) -> OpenFinding:
    recent = at - finding.grew_at < RECALL and finding.kind != "accepted"
    creeping = value > finding.level and has_crept(finding, gas, value, profile)
    if recent and creeping and has_grown(finding, gas, value, profile):
        # Too little to be new gas, and too much to be flat.
        opened_as = higher("investigate", by_flat_time(finding, at, creeping))
        finding = replace(finding, opened_as=opened_as, level=value, trough=value, grew_at=at)
    priority, trough = by_flat_time(finding, at, creeping), min(finding.trough, value)
    if (
        finding.source == "monitor"
        and trough <= profile.typical[gas] < finding.level
        and at - finding.grew_at >= MONITOR_FLAT_TO_WATCH
    ):
        priority = "watch"
    return replace(
        finding, priority=priority, trough=trough, value=value, measured_at=at, confirmed=True
    )


def by_flat_time(finding: OpenFinding, at: float, creeping: bool = False) -> Priority:
    """Gas that is `creeping` up, by less than growth, stays urgent three times as long."""
    flat = at - finding.grew_at
    watched_daily = finding.source == "monitor" and finding.opened_as != "urgent"
    if flat >= (MONITOR_FLAT_TO_WATCH if watched_daily else FLAT_TO_WATCH):
        return "watch"
    if finding.opened_as == "urgent" and (
        flat >= FLAT_TO_INVESTIGATE[finding.source] * (3 if creeping else 1) or finding.disputed
    ):
        return "investigate"
    return finding.opened_as


def has_crept(finding: OpenFinding, gas: int, value: float, profile: Profile) -> bool:
    growth = value - finding.level
    return growth > CREEP * finding.level and growth > profile.error_ppm[gas] / 3


def has_grown(finding: OpenFinding, gas: int, value: float, profile: Profile) -> bool:
    growth, share = value - finding.level, GROWTH
    if growth <= 0:
        return False
    if finding.source == "monitor" and finding.priority == "urgent":
        # Its level is a median of many readings, and so small steps count.
        return has_crept(finding, gas, value, profile)
    if finding.priority == "watch" and swings(finding):
        share += RELATIVE_ERROR["monitor"]
    return growth > share * finding.level and growth > profile.error_ppm[gas]


def swings(finding: OpenFinding) -> bool:
    """A monitor sees every gas but acetylene swing with the load and the seasons."""
    return finding.source == "monitor" and finding.gas != "c2h2" and finding.kind != "accepted"


def _has_just_gone(
    finding: OpenFinding, gas: int, value: float, at: float, cause: Cause | None, profile: Profile
) -> bool:
    lab, modest = finding.source == "lab", finding.opened_as != "urgent"
    if lab and value >= finding.value and finding.priority in ALARMS:
        return False
    if cause:
        # What is left still needs attention, but less than what vanished did.
        less = lab and not modest and cause.priority != "urgent" and _mostly_gone(finding, value)
        return less and _has_vanished(finding, gas, value, at, profile)
    recent = at - finding.grew_at < RECALL
    if modest and recent and swings(finding):
        # Gas that ebbs with the season will be back, and is not news then either.
        gone = _is_gone(finding, gas, value, profile)
        return gone and _has_vanished(finding, gas, value, at, profile)
    if value <= profile.typical[gas]:
        back_at_baseline = value - finding.baseline <= profile.error_ppm[gas] / 2
        if (lab and modest and finding.kind != "paper") or back_at_baseline or not recent:
            return True
    return _is_gone(finding, gas, value, profile)


def _mostly_gone(finding: OpenFinding, value: float) -> bool:
    baseline = 0.0 if math.isnan(finding.baseline) else finding.baseline
    return value - baseline <= GONE_SHARE * (finding.level - baseline)


def _is_gone(finding: OpenFinding, gas: int, value: float, profile: Profile) -> bool:
    """Most of the gas has left, and what is left would not have opened the finding."""
    if not _mostly_gone(finding, value):
        return False
    if math.isnan(finding.baseline):
        return value <= profile.high[gas]
    harmless = max(GROWTH * finding.baseline, profile.error_ppm[gas])
    return value <= profile.typical[gas] or value - finding.baseline <= harmless


def fell_too_fast(gas: int, before: float, value: float, elapsed: float, profile: Profile) -> bool:
    """Whether gas fell faster than oil loses it, by more than error explains."""
    least_left: float = before * 0.5 ** (elapsed / HALF_LIFE[gas])
    return least_left - value > max(2 * GROWTH * least_left, profile.error_ppm[gas])


def _has_vanished(
    finding: OpenFinding, gas: int, value: float, at: float, profile: Profile
) -> bool:
    since_it_grew = fell_too_fast(gas, finding.level, value, at - finding.grew_at, profile)
    return since_it_grew or fell_too_fast(
        gas, finding.value, value, at - finding.measured_at, profile
    )


def _gone(
    finding: OpenFinding, gas: int, value: float, at: float, profile: Profile
) -> OpenFinding | None:
    """Gone once, a finding steps down. Gone twice, it closes."""
    waits = finding.source == "monitor" and finding.confirmed
    gone_for = 0.0 if finding.gone_at is None else at - finding.gone_at
    if finding.gone_at is None:
        finding = replace(finding, gone_at=at)
    elif not waits or gone_for >= MONITOR_GONE_TWICE:
        return _closed(finding, value, at)
    if waits and gone_for < MONITOR_GONE_ONCE:
        return replace(finding, value=value, measured_at=at)
    vanished = finding.vanished or _has_vanished(finding, gas, value, at, profile)
    priority: Priority = "watch"
    if vanished or waits:
        priority = lower(finding.priority, "investigate")
    elif finding.opened_as == "urgent" or value > profile.typical[gas]:
        priority = lower(lower(finding.priority, "investigate"), by_flat_time(finding, at))
    return replace(finding, priority=priority, vanished=vanished, value=value, measured_at=at)


def _closed(finding: OpenFinding, value: float, at: float) -> OpenFinding | None:
    if finding.opened_as == "urgent" and finding.confirmed:
        return _under_surveillance(finding, "cleared", value, at)
    return None


def _under_surveillance(
    finding: OpenFinding, kind: FindingKind, value: float, at: float
) -> OpenFinding:
    since = at if finding.treated_at is None else finding.treated_at
    return replace(accepted(finding, since), kind=kind, grew_at=at, value=value, measured_at=at)


def accepted(finding: OpenFinding, at: float) -> OpenFinding:
    """An engineer has accepted the last value. Only new gas raises the finding again."""
    if finding.kind in SURVEILLANCE:
        return finding
    return replace(
        finding,
        kind="accepted",
        priority="watch",
        opened_as="watch",
        since=at,
        gone_at=None,
        vanished=False,
        disputed=False,
        treated_at=None,
    )


def treatment_under_way(finding: OpenFinding, at: float) -> float | None:
    began = finding.treated_at
    return began if began is not None and at - began < TREATMENT_TAKES else None


def follows_treatment(finding: OpenFinding, at: float) -> bool:
    """Whether a treatment on record explains a fall in the finding's gas."""
    first_low = finding.kind == "treated" and finding.grew_at == at
    return first_low or finding.treated_at is not None


def checked_by_laboratory(
    finding: OpenFinding, gas: int, value: float, at: float, profile: Profile
) -> OpenFinding | None:
    """A monitor's finding after a laboratory has measured its gas. Two samples can close it."""
    if finding.kind in SURVEILLANCE:
        return finding if at - finding.since < YEAR else None
    low = value <= profile.typical[gas] and value <= finding.level / 2
    if not low and not _is_gone(finding, gas, value, profile):
        flat = not has_grown(finding, gas, value, profile)
        priority = lower(finding.priority, by_flat_time(finding, at)) if flat else finding.priority
        return replace(finding, priority=priority, disputed=False)
    if finding.treated_at is not None:
        return _under_surveillance(finding, "treated", value, at)
    if finding.disputed or finding.gone_at is not None:
        return _closed(finding, value, at)
    return replace(finding, priority=lower(finding.priority, "investigate"), disputed=True)
