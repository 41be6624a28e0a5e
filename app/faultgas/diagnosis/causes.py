"""What opens a finding: new gas, growth that error hides, or a high level with no history.

The limits are the profile's. `docs/watching.md` gives each rule in words.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from faultgas.diagnosis.baselines import BASELINE_PERIOD, MEMORY, lowest
from faultgas.diagnosis.periods import QUARTER, WEEK
from faultgas.diagnosis.shared_oil import ARC_RISE_PPM, is_arc_by_level, is_arc_by_rise
from faultgas.diagnosis.state import Gases, Series
from faultgas.domain.diagnosis import FindingKind
from faultgas.domain.faults import Priority
from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, CO, CO2, H2, KEY_GASES
from faultgas.domain.values import Source
from faultgas.standards.pentagons import duval_pentagon_1
from faultgas.standards.profiles import Profile

#: Two laboratory samples, each good to 15 %, may differ by 30 %. A monitor repeats itself better.
RELATIVE_ERROR: dict[Source, float] = {"lab": 0.3, "monitor": 0.15}
#: A rise of this share is growth, where the gas is already high.
GROWTH = 0.1
#: Slow growth has gone on if the last year added this share.
SLOW_GROWTH = 0.05

#: With no history, acetylene over IEEE's Table 2 for a breathing unit is an arc, if it has the
#: share of methane, ethylene and acetylene at which Duval's triangle begins its discharge zones.
ARC_PPM = 7
ARC_SHARE = 0.13

STRAY_GASES = (H2, CH4, C2H6)
#: More new gas than this is not modest.
STRAY_PPM = 500
#: A rise of this much within a week is a jump, which neither stray gassing nor the seasons make.
JUMP_PPM = 50

#: IEC 60599: CO2/CO under 3 points to burning paper.
PAPER_RATIO = 3
#: IEEE's Table 2 for CO in a breathing unit.
PAPER_PPM = 600


class Cause(NamedTuple):
    priority: Priority
    kind: FindingKind
    #: The level that the gas rose from, and its time; NaN where there is no history.
    baseline: float = math.nan
    baseline_at: float = math.nan
    #: How much of each of the five gases is new over the same period.
    increase: Gases = ()


def error(series: Series, gas: int, level: float, profile: Profile) -> float:
    """The largest rise from `level` that measurement error explains."""
    stated = max(RELATIVE_ERROR[series.source] * level, profile.error_ppm[gas])
    # A monitor's levels are medians, which scatter about a third as widely as its readings.
    return max(stated, series.channels[gas].scatter / 3) if series.channels else stated


def could_alarm(gas: int, value: float, profile: Profile) -> bool:
    """False where the gas is too low for any rule, as it is in most samples."""
    if gas == CO:
        return (value > PAPER_PPM and profile.networks) or value > profile.typical[CO]
    if gas == C2H2 and profile.shared_oil:
        return value >= ARC_RISE_PPM
    return value > profile.typical[gas] or value >= profile.urgent_rise[gas]


def find_cause(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile, is_old: bool
) -> Cause | None:
    """Why one gas of a sample needs attention. `is_old` is the other source's word for it."""
    track = series.tracks[gas]
    rise = None
    if track.lows:
        rise = (
            _arc_in_shared_oil(series, gas, values, at, profile)
            or _new_gas(series, gas, values, at, profile)
            or _burning_paper(series, gas, values, at, profile)
            or _fast_growth(series, gas, values, at, profile)
            or _slow_growth(series, gas, values, at, profile)
        )
    if is_old or (track.first_at is not None and at - track.first_at >= QUARTER):
        return rise
    level = high_level(gas, values, profile)
    if rise is None or (level and level.priority == "urgent" and rise.priority != "urgent"):
        return level
    return rise


def high_level(gas: int, values: Sequence[float], profile: Profile) -> Cause | None:
    """A high level with no history to show that it is old."""
    value = values[gas]
    if value >= profile.extreme[gas]:
        return Cause("urgent", "level")
    shared = gas == C2H2 and profile.shared_oil
    if shared and is_arc_by_level(value, values[H2], profile):
        return Cause("urgent", "arc_in_shared_oil")
    if not value > profile.high[gas]:
        return None
    if gas == C2H2 and not shared and value > max(ARC_PPM, profile.urgent_rise[gas]):
        heat = sum(ppm for ppm in (values[CH4], values[C2H4]) if ppm == ppm)
        if value >= ARC_SHARE * (value + heat):
            return Cause("urgent", "level")
    return Cause("investigate", "level")


def _new_gas(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile
) -> Cause | None:
    """A rise over the last year's baseline, beyond error. The whole rise then counts."""
    since = at - BASELINE_PERIOD
    baseline, baseline_at = lowest(series.tracks[gas], since)
    rise = values[gas] - baseline
    if rise <= error(series, gas, baseline, profile):
        return None
    if rise < profile.urgent_rise[gas] and values[gas] <= profile.typical[gas]:
        return None
    increase = _increase(series, values, since, rise, profile)
    if gas in STRAY_GASES and _is_stray(series, values, increase, at, profile):
        return Cause("investigate", "stray_gassing", baseline, baseline_at, increase)
    priority: Priority = "urgent" if rise >= profile.urgent_rise[gas] else "investigate"
    return Cause(priority, "new_gas", baseline, baseline_at, increase)


def _arc_in_shared_oil(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile
) -> Cause | None:
    """New acetylene with its own hydrogen, which a tap changer's gas would not bring."""
    if gas != C2H2 or not profile.shared_oil or not series.tracks[H2].lows:
        return None
    since = at - BASELINE_PERIOD
    baseline, baseline_at = lowest(series.tracks[C2H2], since)
    old_hydrogen, _ = lowest(series.tracks[H2], since)
    if not is_arc_by_rise(values[C2H2], baseline, values[H2], old_hydrogen, profile):
        return None
    increase = _increase(series, values, since, values[C2H2] - baseline, profile)
    return Cause("urgent", "arc_in_shared_oil", baseline, baseline_at, increase)


def _fast_growth(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile
) -> Cause | None:
    """An urgent-sized rise within three months, which is within error only on top of old gas."""
    since = at - QUARTER
    baseline, baseline_at = lowest(series.tracks[gas], since)
    rise = values[gas] - baseline
    noise = error(series, gas, 0.0, profile)
    if baseline_at < since or rise < max(profile.urgent_rise[gas], GROWTH * baseline, noise):
        return None
    increase = _increase(series, values, since, rise, profile)
    return Cause("investigate", "fast_growth", baseline, baseline_at, increase)


def _slow_growth(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile
) -> Cause | None:
    """A new high that is beyond error over five years, though over no one of them."""
    track, value = series.tracks[gas], values[gas]
    if value <= profile.high[gas] or value < track.highest:
        return None
    last_year, _ = lowest(track, at - BASELINE_PERIOD)
    baseline, baseline_at = lowest(track, at - MEMORY)
    rise = value - baseline
    if value <= (1 + SLOW_GROWTH) * last_year or rise <= error(series, gas, baseline, profile):
        return None
    increase = _increase(series, values, at - MEMORY, rise, profile)
    return Cause("investigate", "slow_growth", baseline, baseline_at, increase)


def _burning_paper(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile
) -> Cause | None:
    """New CO, with a low CO2/CO in the totals or, where much is new, in the new gas."""
    if gas != CO or values[CO] <= PAPER_PPM:
        return None
    since = at - BASELINE_PERIOD
    baseline, baseline_at = lowest(series.tracks[CO], since)
    rise = values[CO] - baseline
    if rise <= error(series, CO, baseline, profile):
        return None
    burning = values[CO2] < PAPER_RATIO * values[CO]
    if rise > PAPER_PPM and series.tracks[CO2].lows:
        burning |= values[CO2] - lowest(series.tracks[CO2], since)[0] < PAPER_RATIO * rise
    return Cause("investigate", "paper", baseline, baseline_at) if burning else None


def _increase(
    series: Series, values: Sequence[float], since: float, rise: float, profile: Profile
) -> Gases:
    """The new gas of each of the five; nothing unless all five have a baseline and a value.

    Error on a large old gas must not outweigh the `rise` that is certain.
    """
    increase = []
    for gas in range(len(KEY_GASES)):
        track = series.tracks[gas]
        if not track.lows or math.isnan(values[gas]):
            return ()
        baseline, _ = lowest(track, since)
        new = max(values[gas] - baseline, 0.0)
        increase.append(new if new > error(series, gas, baseline, profile) else min(new, rise))
    return tuple(increase)


def _is_stray(
    series: Series, values: Sequence[float], increase: Gases, at: float, profile: Profile
) -> bool:
    """Whether new gas is the oil's own. It builds up over months, and never jumps."""
    return (
        is_modest(increase, profile)
        and not any(has_jumped(series, gas, values[gas], at, profile) for gas in STRAY_GASES)
        and duval_pentagon_1(np.array([increase]))[0] == "S"
    )


def has_jumped(series: Series, gas: int, value: float, at: float, profile: Profile) -> bool:
    track = series.tracks[gas]
    if track.measured_at < at - WEEK:
        return False
    if series.source == "lab":
        before, _ = lowest(track, at - WEEK)
    else:
        before = min([track.value, *[day[1 + gas] for day in series.days]])
    return value - before > max(JUMP_PPM, error(series, gas, before, profile))


def is_modest(gases: Sequence[float], profile: Profile) -> bool:
    """Modest hydrogen, methane and ethane in mineral oil, with no ethylene or acetylene."""
    return (
        profile.networks
        and bool(gases)
        and all(gases[gas] <= STRAY_PPM for gas in STRAY_GASES)
        and gases[C2H4] <= profile.error_ppm[C2H4]
        and gases[C2H2] <= profile.error_ppm[C2H2] / 3
    )
