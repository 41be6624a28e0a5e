"""IEEE C57.104-2019 DGA status: levels (Tables 1-2), changes (Table 3) and rates (Table 4).

A value equal to a limit is not over it.
"""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np
from msgspec import Struct

from faultgas.domain.arrays import Bools, Floats
from faultgas.domain.diagnosis import Level, Test
from faultgas.domain.gases import C2H2, N2, O2

# A row for each of FAULT_GASES. Columns: O2/N2 <= 0.2 at an age that is unknown, under 10, 10 to
# 30 and over 30 years; then the same four for O2/N2 > 0.2.
TABLE_1 = np.array(
    [
        [80, 75, 75, 100, 40, 40, 40, 40],
        [90, 45, 90, 110, 20, 20, 20, 20],
        [90, 30, 90, 150, 15, 15, 15, 15],
        [50, 20, 50, 90, 50, 25, 60, 60],
        [1, 1, 1, 1, 2, 2, 2, 2],
        [900, 900, 900, 900, 500, 500, 500, 500],
        [9000, 5000, 10000, 10000, 5000, 3500, 5500, 5500],
    ],
    dtype=np.float64,
).T
TABLE_2 = np.array(
    [
        [200, 200, 200, 200, 90, 90, 90, 90],
        [150, 100, 150, 200, 50, 60, 60, 30],
        [175, 70, 175, 250, 40, 30, 40, 40],
        [100, 40, 95, 175, 100, 80, 125, 125],
        [2, 2, 2, 4, 7, 7, 7, 7],
        [1100, 1100, 1100, 1100, 600, 600, 600, 600],
        [12500, 7000, 14000, 14000, 7000, 5000, 8000, 8000],
    ],
    dtype=np.float64,
).T
#: The columns of Tables 1 and 2 for a unit of unknown age.
SEALED, UNKNOWN = 0, 4

#: The tables say "any increase" of acetylene. A rise of up to this many ppm does not count.
ACETYLENE_DEAD_BAND = 0.5

#: ppm between consecutive samples, for O2/N2 <= 0.2 and > 0.2.
TABLE_3 = np.array(
    [
        [40, 30, 25, 20, ACETYLENE_DEAD_BAND, 250, 2500],
        [25, 10, 7, 20, ACETYLENE_DEAD_BAND, 175, 1750],
    ]
)
#: ppm a year, for O2/N2 <= 0.2 and > 0.2, each over 4-9 and over 10-24 months.
TABLE_4 = np.array(
    [
        [[50, 15, 15, 10, 0, 200, 1750], [20, 10, 9, 7, 0, 100, 1000]],
        [[25, 4, 3, 7, 0, 100, 1000], [10, 3, 2, 5, 0, 80, 800]],
    ],
    dtype=np.float64,
)

#: For each column: each gas, with its limits in Table 1 and Table 2.
_COLUMNS: list[list[tuple[int, float, float]]] = [
    list(zip(count(), table_1, table_2))
    for table_1, table_2 in zip(TABLE_1.tolist(), TABLE_2.tolist(), strict=True)
]


@dataclass(slots=True)
class Trends:
    """What n samples' histories show. Gas arrays are (n, 7), NaN where a test cannot run."""

    #: ppm since the previous sample, and the value it rose from.
    change: Floats
    previous: Floats
    #: The least-squares slope in ppm a year, the years it spans, and where that line starts.
    rate: Floats
    years: Floats
    origin: Floats


#: Each test's name and table, and the status that failing it gives.
TESTS: tuple[tuple[Test, int, Level], ...] = (
    ("level", 1, 2),
    ("level", 2, 3),
    ("change", 3, 2),
    ("rate", 4, 3),
)
OVER_TABLE_1, OVER_TABLE_2, OVER_CHANGE, OVER_RATE = range(len(TESTS))


class Status(Struct, gc=False):
    """One sample's DGA status."""

    column: int
    level: Level
    #: The gas, test, value and limit of each failed test, gas by gas.
    failed: list[tuple[int, int, float, float]]


def table_column(ppm: Sequence[float], age_years: float | None, was_breathing: bool = False) -> int:
    """The column of Tables 1 and 2. An unknown O2/N2, 0/0 included, takes those for > 0.2.

    So does a unit that `was_breathing`: one of its two samples before had a ratio over 0.2.
    """
    is_sealed = ppm[N2] > 0 and 5 * ppm[O2] <= ppm[N2] and not was_breathing
    column = SEALED if is_sealed else UNKNOWN
    if age_years is None:
        return column
    return column + (1 if age_years < 10 else 2 if age_years <= 30 else 3)


def status_by_levels(ppm: Sequence[float], column: int) -> Status:
    """Tables 1 and 2. Whatever is over Table 2 is over Table 1 too, and only the higher counts."""
    status = Status(column, 1, [])
    for gas, table_1, table_2 in _COLUMNS[column]:
        if ppm[gas] > table_1:
            if ppm[gas] > table_2:
                status.level = 3
                status.failed.append((gas, OVER_TABLE_2, ppm[gas], table_2))
            else:
                status.level = 3 if status.level == 3 else 2
                status.failed.append((gas, OVER_TABLE_1, ppm[gas], table_1))
    return status


def add_trend_tests(statuses: Sequence[Status], trends: Trends) -> tuple[Bools, Bools]:
    """Tables 3 and 4. Gives the (n, 7) gases whose change, and whose rate, is over its limit."""
    half = np.array([status.column // UNKNOWN for status in statuses])
    change_limits = TABLE_3[half]
    rate_limits = np.where(trends.years < 10 / 12, TABLE_4[half, 0], TABLE_4[half, 1])
    over_change, over_rate = trends.change > change_limits, trends.rate > rate_limits
    fitted_rise = trends.rate[:, C2H2] * trends.years[:, C2H2]
    over_rate[:, C2H2] &= fitted_rise > ACETYLENE_DEAD_BAND + 1e-6
    _add_failures(statuses, OVER_CHANGE, over_change, trends.change, change_limits)
    _add_failures(statuses, OVER_RATE, over_rate, trends.rate, rate_limits)
    return over_change, over_rate


def _add_failures(
    statuses: Sequence[Status], test: int, over: Bools, values: Floats, limits: Floats
) -> None:
    rows, gases = over.nonzero()
    if not len(rows):
        return
    level = TESTS[test][2]
    failures = zip(gases.tolist(), repeat(test), values[over].tolist(), limits[over].tolist())
    for row, failure in zip(rows.tolist(), failures, strict=True):
        status = statuses[row]
        insort(status.failed, failure)
        if level > status.level:
            status.level = level
