"""How pressing a sample is: its IEEE status, what its gas level settles, and its priority.

Priority is this project's convention; `docs/diagnosis.md` has its table.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import FAMILIES, Fault, GasLevel, Priority
from faultgas.domain.gases import C2H2, GASES
from faultgas.standards import ieee
from faultgas.standards.ieee import (
    OVER_CHANGE,
    OVER_RATE,
    OVER_TABLE_1,
    OVER_TABLE_2,
    Status,
    Trends,
)

# Each array has a value for H2, CH4, C2H6, C2H4 and C2H2.
#: A rise is beyond measurement error when it is over both this many ppm and RELATIVE_ERROR of the
#: value it rose from: two readings, each good to 15 %.
ERROR_PPM = np.array([15, 10, 10, 10, 1.5])
RELATIVE_ERROR = 0.3
#: Far beyond the tables. IEEE's examples are a level of 1000 ppm and a jump of 200 ppm.
EXTREME_LEVEL = np.array([1000, 1000, 1000, 1000, 35])
EXTREME_JUMP = 200


@dataclass(slots=True)
class Severity:
    """Findings on the five key gases of n samples."""

    #: A GasLevel for each.
    level: Ints
    over_a_limit: Bools
    #: Status 3 that rests neither on carbon oxides nor on measurement error.
    suspicious: Bools
    acetylene_high: Bools
    #: Acetylene is rising, or a level or jump is extreme.
    alarming: Bools

    def findings(self) -> Iterator[tuple[bool, bool, bool]]:
        """For each sample, the last three arguments of `priority`."""
        columns = self.suspicious.tolist(), self.acetylene_high.tolist(), self.alarming.tolist()
        return zip(*columns, strict=True)


def assess(status: Status, trends: Trends | None) -> Severity:
    ppm, over = status.values[:, 0, :5], status.over[:, :, :5]
    failed: Bools = np.logical_or.reduce(over, axis=2)
    high = suspicious = failed[:, OVER_TABLE_2]
    # The sealed-unit column alone is too tolerant to rule a fault out.
    raised = failed[:, OVER_TABLE_1] | (ppm > ieee.TABLE_1[ieee.UNKNOWN, :5]).any(axis=1)
    alarming: Bools = np.logical_or.reduce(ppm >= EXTREME_LEVEL, axis=1)
    if trends is not None:
        change = trends.change[:, :5]
        jumped = over[:, OVER_CHANGE] & _beyond_error(change, trends.previous[:, :5])
        rise = (trends.rate * trends.years)[:, :5]
        climbing = over[:, OVER_RATE] & _beyond_error(rise, trends.origin[:, :5])
        rising = jumped | climbing
        raised |= rising.any(axis=1)
        suspicious = high | climbing.any(axis=1)
        high = high | rising[:, C2H2]
        alarming |= rising[:, C2H2] | (jumped & (change >= EXTREME_JUMP)).any(axis=1)
    level = np.where(high, int(GasLevel.HIGH), raised)
    return Severity(
        level,
        np.logical_or.reduce(failed, axis=1),
        suspicious,
        over[:, OVER_TABLE_2, C2H2],
        alarming,
    )


def gas_levels(ppm: Floats) -> Ints:
    """The GasLevel of (n, 5) gases, with no history and with O2/N2 and age unknown."""
    padded = np.pad(ppm, ((0, 0), (0, len(GASES) - 5)), constant_values=np.nan)
    return assess(ieee.dga_status(padded, np.full(len(ppm), np.nan)), None).level


def _beyond_error(rise: Floats, start: Floats) -> Bools:
    beyond: Bools = rise > np.maximum(ERROR_PPM, RELATIVE_ERROR * start)
    return beyond


def priority(
    status: int, fault: Fault | None, suspicious: bool, acetylene_high: bool, alarming: bool
) -> Priority:
    """The highest row of the priority table that applies."""
    if alarming or (acetylene_high and fault and FAMILIES[fault] == "discharge"):
        return "urgent"
    if suspicious:
        return "investigate"
    return "none" if status == 1 and fault in (None, "normal") else "watch"
