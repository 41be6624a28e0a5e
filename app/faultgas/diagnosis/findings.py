"""The life of a finding. It opens on a cause, and steps down only on evidence about its own gas."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from faultgas.diagnosis.causes import GROWTH, Cause, error
from faultgas.diagnosis.new_gas import STRAY_GASES, has_jumped, increase_of, is_stray
from faultgas.diagnosis.periods import DAY, MONTH, QUARTER, WEEK, YEAR
from faultgas.diagnosis.state import Gases, OpenFinding, Series
from faultgas.domain.diagnosis import FindingKind
from faultgas.domain.faults import PRIORITIES, Priority
from faultgas.domain.gases import C2H2, FAULT_GASES, KEY_GASES
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile

RANK: dict[Priority | None, int] = {None: -1, **{p: rank for rank, p in enumerate(PRIORITIES)}}
ALARMS: tuple[Priority, ...] = ("investigate", "urgent")

#: Flat for this long, `urgent` becomes `investigate`.
FLAT_TO_INVESTIGATE: dict[Source, float] = {"lab": QUARTER, "monitor": MONTH}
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
#: Oil loses half of each gas in no less than about this time, even in a unit that breathes.
HALF_LIFE = tuple(months * MONTH for months in (1, 3, 6, 6, 6, 2, 3))

#: These stay at `watch` for a year, whatever the gas's level.
_SURVEILLANCE: tuple[FindingKind, ...] = ("treated", "cleared")


def opened(
    series: Series, gas: int, values: Sequence[float], at: float, cause: Cause, profile: Profile
) -> OpenFinding:
    """The finding that a cause opens. Stray gassing is never urgent."""
    increase = increase_of(series, gas, values, at, cause, profile)
    may_be_stray = cause.kind == "new_gas" and gas in STRAY_GASES
    if may_be_stray and is_stray(series, values, increase, at, profile):
        cause = replace(cause, priority="investigate", kind="stray_gassing")
    return new_finding(series.source, gas, values, at, cause, increase)


def new_finding(
    source: Source, gas: int, values: Sequence[float], at: float, cause: Cause, increase: Gases = ()
) -> OpenFinding:
    value = values[gas]
    return OpenFinding(
        gas=FAULT_GASES[gas],
        source=source,
        kind=cause.kind,
        priority=cause.priority,
        opened_as=cause.priority,
        since=at,
        baseline=cause.baseline,
        baseline_at=cause.baseline_at,
        level=value,
        grew_at=at,
        trough=value,
        value=value,
        measured_at=at,
        totals=tuple(values[: len(KEY_GASES)]),
        increase=increase,
    )


def measured(
    finding: OpenFinding,
    series: Series,
    gas: int,
    values: Sequence[float],
    at: float,
    cause: Cause | None,
    profile: Profile,
) -> OpenFinding | None:
    """A finding after its own source has measured its gas again. The first rule that applies wins.

    `cause` is what the sample would open if there were no finding.
    """
    value = values[gas]
    if cause:
        is_news = _is_news(finding, series, gas, value, at, cause, profile)
        if is_news or RANK[cause.priority] > RANK[finding.opened_as]:
            new = opened(series, gas, values, at, cause, profile)
            if is_news or RANK[new.priority] > RANK[finding.opened_as]:
                return _renewed(finding, new)
    if finding.kind in _SURVEILLANCE:
        return replace(finding, value=value, measured_at=at) if at - finding.since < YEAR else None
    if finding.treated_at is not None:
        if value < finding.level - profile.error_ppm[gas] or finding.priority == "watch":
            return _under_surveillance(finding, "treated", value, at)
        finding = replace(finding, treated_at=None)
    if not cause and (
        finding.gone_at is not None
        or is_gone(finding, gas, value, profile)
        or (value <= profile.typical[gas] < finding.level and _may_recede(finding, at))
    ):
        return _gone(finding, gas, value, at, profile)
    if _has_grown(finding, gas, value, profile) and at - finding.grew_at < RECALL:
        # Too little to be new gas, and too much to be flat.
        priority = max("investigate", _by_flat_time(finding, at), key=RANK.__getitem__)
        if finding.kind != "accepted":
            finding = replace(finding, opened_as=priority, level=value, trough=value, grew_at=at)
    priority, trough = _by_flat_time(finding, at), min(finding.trough, value)
    has_subsided = trough <= profile.typical[gas] < finding.level
    watched_long_enough = at - finding.grew_at >= MONITOR_FLAT_TO_WATCH
    if series.source == "monitor" and has_subsided and watched_long_enough:
        priority = "watch"
    return replace(
        finding, priority=priority, trough=trough, value=value, measured_at=at, confirmed=True
    )


def _is_news(
    finding: OpenFinding,
    series: Series,
    gas: int,
    value: float,
    at: float,
    cause: Cause,
    profile: Profile,
) -> bool:
    """Whether a cause is more than the rise that the finding already stands for."""
    if (
        finding.treated_at is not None
        or finding.gone_at is not None
        or _has_grown(finding, gas, value, profile)
        or (cause.kind == "slow_growth" and value > finding.level)
    ):
        return True
    # What is left is a rise after a fall. A monitor sees every gas but acetylene swing with the
    # load and the seasons, and a modest return to a recent level is not a new fault.
    swings = series.source == "monitor" and gas != C2H2 and cause.priority != "urgent"
    if swings and at - finding.grew_at < RECALL and not has_jumped(series, gas, value, at, profile):
        return False
    return value - finding.trough > error(series, gas, finding.trough, profile) or (
        finding.priority == "watch" and cause.baseline_at >= finding.grew_at
    )


def _has_grown(finding: OpenFinding, gas: int, value: float, profile: Profile) -> bool:
    growth = value - finding.level
    return growth > GROWTH * finding.level and growth > profile.error_ppm[gas]


def _renewed(old: OpenFinding, new: OpenFinding) -> OpenFinding:
    """More gas starts the flat time again, and never lowers the priority."""
    if old.priority == "watch":
        return new
    priority = new.priority
    if old.gone_at is None or not old.vanished:
        priority = max(priority, _by_flat_time(old, new.grew_at), key=RANK.__getitem__)
    if math.isnan(sum(new.totals)) and not math.isnan(sum(old.totals)):
        # A partial sample cannot name the fault, so the finding keeps the one that it has.
        new = replace(new, totals=old.totals, increase=old.increase)
    return replace(new, priority=priority, opened_as=priority, since=old.since, confirmed=True)


def _by_flat_time(finding: OpenFinding, at: float) -> Priority:
    flat = at - finding.grew_at
    watched_daily = finding.source == "monitor" and finding.opened_as != "urgent"
    if flat >= (MONITOR_FLAT_TO_WATCH if watched_daily else FLAT_TO_WATCH):
        return "watch"
    if finding.opened_as == "urgent" and (
        flat >= FLAT_TO_INVESTIGATE[finding.source] or finding.disputed
    ):
        return "investigate"
    return finding.opened_as


def is_gone(finding: OpenFinding, gas: int, value: float, profile: Profile) -> bool:
    """Most of the gas has left, and what is left would not have opened the finding."""
    if math.isnan(finding.baseline):
        return value <= GONE_SHARE * finding.level and value <= profile.high[gas]
    left = value - finding.baseline
    return left <= GONE_SHARE * (finding.level - finding.baseline) and (
        value <= profile.typical[gas]
        or left <= max(GROWTH * finding.baseline, profile.error_ppm[gas])
    )


def _may_recede(finding: OpenFinding, at: float) -> bool:
    """Whether a return to a typical level counts as gone. A monitor sees gas swing across it."""
    modest = finding.source == "lab" and finding.opened_as != "urgent"
    return modest or at - finding.grew_at >= RECALL


def has_vanished(gas: int, before: float, value: float, elapsed: float, profile: Profile) -> bool:
    """Whether gas fell faster than oil loses it, by more than error explains."""
    least_left: float = before * 0.5 ** (elapsed / HALF_LIFE[gas])
    return least_left - value > max(2 * GROWTH * least_left, profile.error_ppm[gas])


def _gone(
    finding: OpenFinding, gas: int, value: float, at: float, profile: Profile
) -> OpenFinding | None:
    """Gone once, a finding steps down. Gone twice, it closes."""
    waits = finding.source == "monitor" and finding.confirmed
    if finding.gone_at is None:
        finding = replace(finding, gone_at=at)
    elif not waits or at - finding.gone_at >= MONITOR_GONE_TWICE:
        return _closed(finding, value, at)
    if waits and at - (finding.gone_at or at) < MONITOR_GONE_ONCE:
        return replace(finding, value=value, measured_at=at)
    vanished = (
        finding.vanished
        or has_vanished(gas, finding.level, value, at - finding.grew_at, profile)
        or has_vanished(gas, finding.value, value, at - finding.measured_at, profile)
    )
    standing = _by_flat_time(finding, at)
    unexplained = finding.priority in ALARMS and (vanished or waits)
    serious = finding.opened_as == "urgent" or value > profile.typical[gas]
    doubted = unexplained or (serious and standing in ALARMS and finding.priority in ALARMS)
    priority: Priority = "investigate" if doubted else "watch"
    return replace(finding, priority=priority, vanished=vanished, value=value, measured_at=at)


def _closed(finding: OpenFinding, value: float, at: float) -> OpenFinding | None:
    if finding.opened_as == "urgent" and finding.confirmed:
        return _under_surveillance(finding, "cleared", value, at)
    return None


def _under_surveillance(
    finding: OpenFinding, kind: FindingKind, value: float, at: float
) -> OpenFinding:
    return replace(
        accepted(finding, at if finding.treated_at is None else finding.treated_at),
        kind=kind,
        value=value,
        measured_at=at,
    )


def accepted(finding: OpenFinding, at: float) -> OpenFinding:
    """An engineer has accepted the level. Only new gas raises the finding again."""
    if finding.kind in _SURVEILLANCE:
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


def checked_by_laboratory(
    finding: OpenFinding, gas: int, value: float, at: float, profile: Profile
) -> OpenFinding | None:
    """A monitor's finding after a laboratory has measured its gas. Two samples can close it."""
    if finding.kind in _SURVEILLANCE:
        return finding if at - finding.since < YEAR else None
    low = value <= profile.typical[gas] and value <= finding.level / 2
    if not low and not is_gone(finding, gas, value, profile):
        if _has_grown(finding, gas, value, profile):
            return replace(finding, disputed=False)
        priority = min(finding.priority, _by_flat_time(finding, at), key=RANK.__getitem__)
        return replace(finding, priority=priority, disputed=False)
    if finding.treated_at is not None:
        return _under_surveillance(finding, "treated", value, at)
    if finding.disputed or finding.gone_at is not None:
        return _closed(finding, value, at)
    priority = min(finding.priority, "investigate", key=RANK.__getitem__)
    return replace(finding, priority=priority, disputed=True)
