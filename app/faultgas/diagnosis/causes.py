"""What opens a finding: new gas, growth that error hides, or a high level with no history.

The limits are the profile's. `docs/watching.md` gives each rule in words.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from faultgas.diagnosis.baselines import BASELINE_PERIOD, MEMORY, lowest
from faultgas.diagnosis.periods import QUARTER
from faultgas.diagnosis.shared_oil import ARC_RISE_PPM, is_arc_by_level, is_arc_by_rise
from faultgas.diagnosis.state import Gases, Series
from faultgas.domain.diagnosis import FindingKind
from faultgas.domain.faults import Priority
from faultgas.domain.gases import C2H2, C2H4, CH4, CO, CO2, H2
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile

#: Two laboratory samples, each good to 15 %, may differ by 30 %. A monitor repeats itself better.
RELATIVE_ERROR: dict[Source, float] = {"lab": 0.3, "monitor": 0.15}
#: But that is not assumed until so many readings have shown its scatter.
SCATTER_KNOWN = 8
#: A rise of this share is growth, where the gas is already high.
GROWTH = 0.1
#: Slow growth has gone on if the last year added this share.
SLOW_GROWTH = 0.05

#: With no history, acetylene over IEEE's Table 2 for a breathing unit is an arc, if it has the
#: share of methane, ethylene and acetylene at which Duval's triangle begins its discharge zones.
ARC_PPM = 7
ARC_SHARE = 0.13

#: IEC 60599: CO2/CO under 3 points to burning paper.
PAPER_RATIO = 3
#: IEEE's Table 2 for CO in a breathing unit.
PAPER_PPM = 600


class Cause(Struct, gc=False):
    priority: Priority
    kind: FindingKind
    #: The level that the gas rose from, and its time; NaN where there is no history.
    baseline: float = math.nan
    baseline_at: float = math.nan
    #: How far back that level was looked for.
    period: float = BASELINE_PERIOD


def error(series: Series, gas: int, level: float, profile: Profile) -> float:
    """The largest rise from `level` that measurement error explains."""
    share, floor = RELATIVE_ERROR[series.source] * level, profile.error_ppm[gas]
    if series.channels:
        channel = series.channels[gas]
        if len(channel.readings) < SCATTER_KNOWN:
            share = RELATIVE_ERROR["lab"] * level
        # A monitor's levels are medians, which scatter about a third as widely as its readings.
        return max(share, floor, channel.scatter / 3)
    return share if share > floor else floor


@lru_cache(maxsize=4096)
def quiet_levels(profile: Profile) -> Gases:
    """Up to these no rule can apply, and most samples are under them."""
    levels = [
        min(typical, math.nextafter(rise, 0))
        for typical, rise in zip(profile.typical, profile.urgent_rise, strict=True)
    ]
    levels[CO] = min(levels[CO], _paper_level(profile))
    if profile.shared_oil:
        levels[C2H2] = min(levels[C2H2], math.nextafter(ARC_RISE_PPM, 0))
    return tuple(levels)


def _paper_level(profile: Profile) -> float:
    """The CO above which paper may be burning. Some fluids make more than mineral oil does."""
    if not profile.furfural or profile.methods == "none":
        return math.inf
    usual = profile.watch[CO]
    return usual if PAPER_PPM < usual < math.inf else PAPER_PPM


def find_cause(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile, is_old: bool
) -> Cause | None:
    """Why one gas of a sample needs attention. `is_old` is the other source's word for it."""
    track = series.tracks[gas]
    rise = _rise(series, gas, values, at, profile) if track.lows else None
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
        heat = max(0.0, values[CH4]) + max(0.0, values[C2H4])  # 0 where not measured
        if value >= ARC_SHARE * (value + heat):
            return Cause("urgent", "level")
    return Cause("investigate", "level")


def _rise(
    series: Series, gas: int, values: Sequence[float], at: float, profile: Profile
) -> Cause | None:
    """The rules for a gas with a history. The first that applies wins."""
    track, value = series.tracks[gas], values[gas]
    baseline, baseline_at = lowest(track, at - BASELINE_PERIOD)
    rise = value - baseline
    if rise <= 0:
        return None
    if gas == C2H2 and profile.shared_oil:
        old_hydrogen = _last_years_low(series, H2, at)
        if is_arc_by_rise(value, baseline, values[H2], old_hydrogen, profile):
            return Cause("urgent", "arc_in_shared_oil", baseline, baseline_at)

    # New gas: a rise beyond error. The whole of it then counts.
    urgent_rise = profile.urgent_rise[gas]
    if rise > error(series, gas, baseline, profile):
        if rise >= urgent_rise:
            return Cause("urgent", "new_gas", baseline, baseline_at)
        if (
            gas == CO
            and value > _paper_level(profile)
            and _is_paper_burning(series, values, rise, at)
        ):
            return Cause("investigate", "paper", baseline, baseline_at)
        if value > profile.typical[gas]:
            return Cause("investigate", "new_gas", baseline, baseline_at)

    # Old gas can keep an urgent-sized rise within error. It counts if it is acetylene that comes
    # with new hydrogen, or if it comes within three months.
    if rise >= urgent_rise:
        if (
            gas == C2H2
            and rise >= GROWTH * baseline
            and _is_hydrogen_new(series, values, at, profile)
        ):
            return Cause("investigate", "with_hydrogen", baseline, baseline_at)
        low, low_at = lowest(track, at - QUARTER)
        enough = max(urgent_rise, GROWTH * low, error(series, gas, 0.0, profile))
        if low_at >= at - QUARTER and value - low >= enough:
            return Cause("investigate", "fast_growth", low, low_at, QUARTER)

    # Slow growth: a new high that is beyond error over five years, though over no one of them.
    if value >= track.highest and value > profile.high[gas] and rise > SLOW_GROWTH * baseline:
        low, low_at = lowest(track, at - MEMORY)
        if value - low > error(series, gas, low, profile):
            return Cause("investigate", "slow_growth", low, low_at, MEMORY)
    return None


def _last_years_low(series: Series, gas: int, at: float) -> float:
    track = series.tracks[gas]
    return lowest(track, at - BASELINE_PERIOD)[0] if track.lows else math.nan


def _is_hydrogen_new(series: Series, values: Sequence[float], at: float, profile: Profile) -> bool:
    baseline = _last_years_low(series, H2, at)
    return values[H2] - baseline > error(series, H2, baseline, profile)


def _is_paper_burning(series: Series, values: Sequence[float], new_co: float, at: float) -> bool:
    """A low CO2/CO in the totals or, where much CO is new, in the new gas."""
    new_co2 = values[CO2] - _last_years_low(series, CO2, at)
    return values[CO2] < PAPER_RATIO * values[CO] or (
        new_co > PAPER_PPM and new_co2 < PAPER_RATIO * new_co
    )
