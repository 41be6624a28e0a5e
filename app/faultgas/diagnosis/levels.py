"""What the amount of gas settles before the networks see its pattern."""

import math
from collections.abc import Sequence
from operator import gt

import numpy as np

from faultgas.diagnosis.causes import RELATIVE_ERROR
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import GasLevel
from faultgas.domain.gases import C2H2, GASES, KEY_GASES
from faultgas.standards.ieee import (
    OVER_TABLE_1,
    OVER_TABLE_2,
    TABLE_1,
    UNKNOWN,
    Status,
    Trends,
    status_by_levels,
)
from faultgas.standards.profiles import Profiles

#: Each GasLevel as a plain integer, which numpy takes in faster.
LOW, BETWEEN, HIGH, HEALTHY = (
    int(level) for level in (GasLevel.LOW, GasLevel.BETWEEN, GasLevel.HIGH, GasLevel.HEALTHY)
)

_FIVE = len(KEY_GASES)
#: The networks were trained under the built-in limits, so a utility's own do not move these.
_ERROR_PPM = np.array(Profiles().choose().error_ppm)
_TABLE_1_UNKNOWN: list[float] = TABLE_1[UNKNOWN, :_FIVE].tolist()
_NONE_RISING = (False,) * _FIVE


def gas_level(ppm: Sequence[float], status: Status, rising: Sequence[bool] = _NONE_RISING) -> int:
    """A sample's GasLevel. `rising` is its row of `rising_gases`."""
    if rising[C2H2]:
        return HIGH
    raised = True in rising
    for gas, test, _, _ in status.failed:
        if gas < _FIVE:
            if test == OVER_TABLE_2:
                return HIGH
            raised = raised or test == OVER_TABLE_1
    # The sealed-unit column alone is too tolerant to rule a fault out.
    if raised or True in map(gt, ppm, _TABLE_1_UNKNOWN):
        return BETWEEN
    return LOW if ppm[C2H2] > 0 or is_over_a_limit(status) else HEALTHY


def is_over_a_limit(status: Status) -> bool:
    """Whether any of the five gases, which come first, fails any IEEE test."""
    return status.failed[0][0] < _FIVE if status.failed else False


def rising_gases(trends: Trends, over_change: Bools, over_rate: Bools) -> list[list[bool]]:
    """Which of each sample's five gases fail a change or rate test by more than error explains."""
    jumped = over_change & _beyond_error(trends.change, trends.previous)
    climbing = over_rate & _beyond_error(trends.rate * trends.years, trends.origin)
    rising: list[list[bool]] = (jumped | climbing)[:, :_FIVE].tolist()
    return rising


def gas_levels(ppm: Floats) -> Ints:
    """The GasLevel of (n, 5) gases, with no history and with O2/N2 and age unknown."""
    others = [math.nan] * (len(GASES) - _FIVE)
    levels = [gas_level(five, status_by_levels(five + others, UNKNOWN)) for five in ppm.tolist()]
    return np.array(levels, dtype=np.intp)


def _beyond_error(rise: Floats, start: Floats) -> Bools:
    beyond: Bools = rise > np.maximum(_ERROR_PPM, RELATIVE_ERROR["lab"] * start)
    return beyond
