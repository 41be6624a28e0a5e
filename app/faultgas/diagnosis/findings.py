"""How a finding opens, and what each later measurement of its gas does to it."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from faultgas.diagnosis import stepping_down
from faultgas.diagnosis.causes import Cause, error
from faultgas.diagnosis.new_gas import STRAY_GASES, has_jumped, increase_of, is_stray
from faultgas.diagnosis.ranks import RANK, higher
from faultgas.diagnosis.state import Gases, OpenFinding, Series
from faultgas.diagnosis.stepping_down import RECALL, by_flat_time, has_crept, has_grown, swings
from faultgas.domain.faults import Priority
from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile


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
        increase_since=cause.baseline_at,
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
    """A finding after its own source has measured its gas again. None once it has closed.

    `cause` is what the sample would open if there were no finding. If it is news, or graver than
    the finding, it renews the finding. Otherwise the value is evidence for stepping down.
    """
    value = values[gas]
    if cause:
        is_news = _is_news(finding, series, gas, value, at, cause, profile)
        if is_news or RANK[cause.priority] > RANK[finding.opened_as]:
            new = opened(series, gas, values, at, cause, profile)
            if is_news or RANK[new.priority] > RANK[finding.opened_as]:
                return _renewed(finding, new)
    return stepping_down.weighed(finding, gas, value, at, cause, profile)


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
        or has_grown(finding, gas, value, profile)
    ):
        return True
    if cause.kind == "slow_growth":
        # On a plateau, error alone makes a new high now and then.
        going_on = finding.kind == "slow_growth" and finding.priority != "watch"
        return going_on and has_crept(finding, gas, value, profile)
    # What is left is a rise after a fall. A modest swing back to a recent level is no new fault.
    modest = swings(finding) and cause.priority != "urgent" and at - finding.grew_at < RECALL
    if modest and not has_jumped(series, gas, value, at, profile):
        return False
    return value - finding.trough > error(series, gas, finding.trough, profile) or (
        finding.priority == "watch" and cause.baseline_at >= finding.grew_at
    )


def _renewed(old: OpenFinding, new: OpenFinding) -> OpenFinding:
    """The flat time starts again. The priority does not fall, unless the old gas has left."""
    treated_at = stepping_down.treatment_under_way(old, new.grew_at)
    if old.priority == "watch":
        return replace(new, treated_at=treated_at)
    has_left = old.vanished or (old.treated_at is not None and new.level <= old.level / 2)
    # Gas that is there after a treatment was made since, and so has not been flat.
    standing: Priority = old.priority
    if old.treated_at is None:
        standing = by_flat_time(old, new.grew_at, creeping=new.level > old.level)
    priority = new.priority if has_left else higher(new.priority, standing)
    if math.isnan(sum(new.totals)) and not math.isnan(sum(old.totals)):
        # A partial sample cannot name the fault, so the finding keeps the one that it has.
        new = replace(
            new, totals=old.totals, increase=old.increase, increase_since=old.increase_since
        )
    return replace(
        new,
        priority=priority,
        opened_as=priority,
        since=old.since,
        confirmed=True,
        treated_at=treated_at,
    )
