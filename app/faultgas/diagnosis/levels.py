"""What the amount of gas settles before the networks see its pattern."""

import numpy as np

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import GasLevel
from faultgas.domain.gases import C2H2, GASES, KEY_GASES
from faultgas.standards import ieee
from faultgas.standards.ieee import (
    OVER_CHANGE,
    OVER_RATE,
    OVER_TABLE_1,
    OVER_TABLE_2,
    Status,
    Trends,
)
from faultgas.standards.profiles import Profiles

_FIVE = len(KEY_GASES)
#: The networks were trained under the built-in limits, so a utility's own do not move these.
_ERROR_PPM = np.array(Profiles().choose().error_ppm[:_FIVE])
_RELATIVE_ERROR = 0.3
_TABLE_1_UNKNOWN = ieee.TABLE_1[ieee.UNKNOWN, :_FIVE]
_LOW, _BETWEEN, _HIGH, _HEALTHY = (
    int(level) for level in (GasLevel.LOW, GasLevel.BETWEEN, GasLevel.HIGH, GasLevel.HEALTHY)
)


def assess_levels(status: Status, trends: Trends | None) -> tuple[Ints, Bools]:
    """Each sample's GasLevel, and whether any of the five gases fails any IEEE test."""
    ppm, over = status.values[:, 0, :_FIVE], status.over[:, :, :_FIVE]
    failed: Bools = np.logical_or.reduce(over, axis=2)  # (n, tests)
    over_a_limit: Bools = np.logical_or.reduce(failed, axis=1)
    high = failed[:, OVER_TABLE_2]
    # The sealed-unit column alone is too tolerant to rule a fault out.
    raised = failed[:, OVER_TABLE_1] | np.logical_or.reduce(ppm > _TABLE_1_UNKNOWN, axis=1)
    if trends is not None:
        change, rise = trends.change[:, :_FIVE], (trends.rate * trends.years)[:, :_FIVE]
        jumped = over[:, OVER_CHANGE] & _beyond_error(change, trends.previous[:, :_FIVE])
        climbing = over[:, OVER_RATE] & _beyond_error(rise, trends.origin[:, :_FIVE])
        rising = jumped | climbing
        raised |= rising.any(axis=1)
        high = high | rising[:, C2H2]
    level = np.where(over_a_limit | (ppm[:, C2H2] > 0), _LOW, _HEALTHY)
    level[raised] = _BETWEEN
    level[high] = _HIGH
    return level, over_a_limit


def gas_levels(ppm: Floats) -> Ints:
    """The GasLevel of (n, 5) gases, with no history and with O2/N2 and age unknown."""
    padded = np.pad(ppm, ((0, 0), (0, len(GASES) - _FIVE)), constant_values=np.nan)
    return assess_levels(ieee.dga_status(padded, np.full(len(ppm), np.nan)), None)[0]


def _beyond_error(rise: Floats, start: Floats) -> Bools:
    beyond: Bools = rise > np.maximum(_ERROR_PPM, _RELATIVE_ERROR * start)
    return beyond
