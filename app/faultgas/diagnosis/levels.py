"""What the amount of gas settles before the networks see its pattern."""

import numpy as np

from faultgas.diagnosis.causes import RELATIVE_ERROR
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
_IS_ACETYLENE = np.arange(_FIVE) == C2H2
_TABLE_1_UNKNOWN = ieee.TABLE_1[ieee.UNKNOWN, :_FIVE]
_LOW, _BETWEEN, _HIGH, _HEALTHY = (
    int(level) for level in (GasLevel.LOW, GasLevel.BETWEEN, GasLevel.HIGH, GasLevel.HEALTHY)
)


def assess_levels(status: Status, trends: Trends | None) -> tuple[list[int], list[bool]]:
    """Each sample's GasLevel, and whether any of the five gases fails any IEEE test."""
    ppm, over = status.values[:, 0, :_FIVE], status.over[:, :, :_FIVE]
    # The sealed-unit column alone is too tolerant to rule a fault out.
    raised = over[:, OVER_TABLE_1] | (ppm > _TABLE_1_UNKNOWN)
    high = over[:, OVER_TABLE_2]
    if trends is not None:
        change, rise = trends.change[:, :_FIVE], (trends.rate * trends.years)[:, :_FIVE]
        jumped = over[:, OVER_CHANGE] & _beyond_error(change, trends.previous[:, :_FIVE])
        climbing = over[:, OVER_RATE] & _beyond_error(rise, trends.origin[:, :_FIVE])
        rising = jumped | climbing
        raised |= rising
        high = high | (rising & _IS_ACETYLENE)
    over_a_limit = np.logical_or.reduce(over, axis=(1, 2)).tolist()
    levels = map(_level, high.tolist(), raised.tolist(), over_a_limit, ppm[:, C2H2].tolist())
    return list(levels), over_a_limit


def _level(high: list[bool], raised: list[bool], over_a_limit: bool, acetylene: float) -> int:
    if True in high:
        return _HIGH
    if True in raised:
        return _BETWEEN
    return _LOW if over_a_limit or acetylene > 0 else _HEALTHY


def gas_levels(ppm: Floats) -> Ints:
    """The GasLevel of (n, 5) gases, with no history and with O2/N2 and age unknown."""
    padded = np.pad(ppm, ((0, 0), (0, len(GASES) - _FIVE)), constant_values=np.nan)
    status = ieee.dga_status(padded, np.full(len(ppm), np.nan))
    return np.array(assess_levels(status, None)[0], dtype=np.intp)


def _beyond_error(rise: Floats, start: Floats) -> Bools:
    beyond: Bools = rise > np.maximum(_ERROR_PPM, RELATIVE_ERROR["lab"] * start)
    return beyond
