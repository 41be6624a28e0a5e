"""What the new gas consists of, and whether it is only the oil's own stray gassing."""

from collections.abc import Sequence

import numpy as np

from faultgas.diagnosis.baselines import lowest
from faultgas.diagnosis.causes import Cause, error
from faultgas.diagnosis.periods import WEEK
from faultgas.diagnosis.state import Gases, Series
from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, H2, KEY_GASES
from faultgas.standards.ieee import ACETYLENE_DEAD_BAND
from faultgas.standards.pentagons import duval_pentagon_1
from faultgas.standards.profiles import Profile

STRAY_GASES = (H2, CH4, C2H6)
#: More new gas than this is not modest.
STRAY_PPM = 500
#: A rise of this much within a week is a jump, which neither stray gassing nor the seasons make.
JUMP_PPM = 50


def increase_of(
    series: Series, gas: int, values: Sequence[float], at: float, cause: Cause, profile: Profile
) -> Gases:
    """The new gas of each of the five; nothing unless all five have a baseline and a value.

    Error on a large old gas must not outweigh the rise of `gas`, which is certain.
    """
    certain = values[gas] - cause.baseline
    if gas >= len(KEY_GASES) or certain != certain:
        return ()
    increase = []
    for other in range(len(KEY_GASES)):
        track, value = series.tracks[other], values[other]
        if not track.lows or value != value:
            return ()
        baseline, _ = lowest(track, at - cause.period)
        new = value - baseline if value > baseline else 0.0
        doubtful = new > certain and new <= error(series, other, baseline, profile)
        increase.append(certain if doubtful else new)
    return tuple(increase)


def is_stray(
    series: Series, values: Sequence[float], increase: Gases, at: float, profile: Profile
) -> bool:
    """Stray gas is modest, builds up over months, and falls in Pentagon 1's zone for it."""
    return (
        is_modest(increase, profile)
        and not any(has_jumped(series, gas, values[gas], at, profile) for gas in STRAY_GASES)
        and duval_pentagon_1(np.array([increase]))[0] == "S"
    )


def is_modest(gases: Gases, profile: Profile) -> bool:
    """Modest hydrogen, methane and ethane in mineral oil, with no ethylene or acetylene."""
    return (
        profile.networks
        and bool(gases)
        and gases[C2H4] <= profile.error_ppm[C2H4]
        and gases[C2H2] <= ACETYLENE_DEAD_BAND
        and all(gases[gas] <= STRAY_PPM for gas in STRAY_GASES)
    )


def has_jumped(series: Series, gas: int, value: float, at: float, profile: Profile) -> bool:
    track = series.tracks[gas]
    if series.source == "monitor":
        last_week = [day[1 + gas] for day in series.days if day[0] >= at - WEEK]
        before = min([value, *last_week])
    elif track.lows and track.low_times[-1] >= at - WEEK:
        before, _ = lowest(track, at - WEEK)
    else:
        return False
    return value - before > max(JUMP_PPM, error(series, gas, before, profile))
