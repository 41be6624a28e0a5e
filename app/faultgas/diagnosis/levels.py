"""What the amount of gas settles before the networks see its pattern."""

import numpy as np

from faultgas.diagnosis.causes import RELATIVE_ERROR
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import GasLevel
from faultgas.domain.gases import C2H2, FAULT_GASES, KEY_GASES
from faultgas.standards.ieee import (
    OVER_CHANGE,
    OVER_RATE,
    OVER_TABLE_1,
    OVER_TABLE_2,
    TABLE_1,
    UNKNOWN,
    Statuses,
    Trends,
    dga_status,
)
from faultgas.standards.profiles import Profiles

#: Each GasLevel as a plain integer, which numpy takes in faster.
LOW, BETWEEN, HIGH, HEALTHY = (
    int(level) for level in (GasLevel.LOW, GasLevel.BETWEEN, GasLevel.HIGH, GasLevel.HEALTHY)
)

_FIVE = len(KEY_GASES)
#: The networks were trained under the built-in limits, so a utility's own do not move these.
_ERROR_PPM = np.array(Profiles().choose().error_ppm)
_TABLE_1_UNKNOWN = TABLE_1[UNKNOWN, :_FIVE]


def levels_of_gas(ppm: Floats, statuses: Statuses, trends: Trends | None = None) -> Ints:
    """The GasLevel of each sample. Only the five gases count."""
    failed = statuses.failed[:, :_FIVE]
    is_high = np.logical_or.reduce(failed[:, :, OVER_TABLE_2], 1)
    # The sealed-unit column alone is too tolerant to rule a fault out.
    raised = failed[:, :, OVER_TABLE_1] | (ppm[:, :_FIVE] > _TABLE_1_UNKNOWN)
    if trends:
        rising = _rising_gases(statuses, trends)
        is_high |= rising[:, C2H2]
        raised |= rising[:, :_FIVE]
    levels = np.where((ppm[:, C2H2] > 0) | statuses.key_gas_failed, LOW, HEALTHY)
    levels[np.logical_or.reduce(raised, 1)] = BETWEEN
    levels[is_high] = HIGH
    return levels


def gas_levels(ppm: Floats) -> Ints:
    """The GasLevel of (n, 5) gases, with no history and with O2/N2 and age unknown."""
    gases = np.full((len(ppm), len(FAULT_GASES)), np.nan)
    gases[:, :_FIVE] = ppm
    return levels_of_gas(gases, dga_status(gases, [UNKNOWN] * len(ppm)))


def _rising_gases(statuses: Statuses, trends: Trends) -> Bools:
    """The gases that fail a change or rate test by more than error explains."""
    jumped = _beyond_error(trends.change, trends.previous)
    climbing = _beyond_error(trends.rate * trends.years, trends.origin)
    failed = statuses.failed
    return (failed[:, :, OVER_CHANGE] & jumped) | (failed[:, :, OVER_RATE] & climbing)


def _beyond_error(rise: Floats, start: Floats) -> Bools:
    beyond: Bools = rise > np.maximum(_ERROR_PPM, RELATIVE_ERROR["lab"] * start)
    return beyond
