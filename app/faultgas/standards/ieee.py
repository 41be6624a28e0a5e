"""IEEE C57.104-2019 DGA status: levels (Tables 1-2), changes (Table 3) and rates (Table 4).

A value equal to a limit is not over it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.diagnosis import Level, Test
from faultgas.domain.gases import C2H2, KEY_GASES, N2, O2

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


_GASES = TABLE_1.shape[1]
_HALVES = np.arange(len(TABLE_1)) // UNKNOWN
#: (columns, 7, 4): each gas's limit in each test, with rates as for 4-9 months.
_LIMITS = np.stack([TABLE_1, TABLE_2, TABLE_3[_HALVES], TABLE_4[_HALVES, 0]], axis=2)
_LIMITS_OF_LONG_RATES = TABLE_4[_HALVES, 1]
_LEVELS_ALONE = np.array([0 if name == "level" else np.nan for name, _, _ in TESTS])
_LEVEL_IF_FAILED = np.tile([level for _, _, level in TESTS], (_GASES, 1)).astype(np.int8)


@dataclass(slots=True)
class Statuses:
    """The DGA status of n samples."""

    level: Ints
    #: (n, 7, 4), for each gas and each of TESTS. A value is NaN where its test cannot run.
    values: Floats
    limits: Floats
    failed: Bools
    #: Whether any of the five key gases failed any test.
    key_gas_failed: Bools


def table_column(ppm: Sequence[float], age_years: float | None, was_breathing: bool = False) -> int:
    """The column of Tables 1 and 2. An unknown O2/N2, 0/0 included, takes those for > 0.2.

    So does a unit that `was_breathing`: one of its two samples before had a ratio over 0.2.
    """
    is_sealed = ppm[N2] > 0 and 5 * ppm[O2] <= ppm[N2] and not was_breathing
    column = SEALED if is_sealed else UNKNOWN
    if age_years is None:
        return column
    return column + (1 if age_years < 10 else 2 if age_years <= 30 else 3)


def dga_status(ppm: Floats, columns: Sequence[int], trends: Trends | None = None) -> Statuses:
    """For (n, 7 or more) gases and the `table_column` of each. Tables 3 and 4 need `trends`."""
    column = np.array(columns, dtype=np.intp)
    limits = _LIMITS.take(column, axis=0)
    values = ppm[:, :_GASES, None] + _LEVELS_ALONE
    if trends:
        values[:, :, OVER_CHANGE], values[:, :, OVER_RATE] = trends.change, trends.rate
        is_long = trends.years >= 10 / 12
        np.copyto(limits[:, :, OVER_RATE], _LIMITS_OF_LONG_RATES[column], where=is_long)
    failed = values > limits
    # Whatever is over Table 2 is over Table 1 too, and only the higher counts.
    failed[:, :, OVER_TABLE_1] &= ~failed[:, :, OVER_TABLE_2]
    if trends:
        fitted_rise = trends.rate[:, C2H2] * trends.years[:, C2H2]
        failed[:, C2H2, OVER_RATE] &= fitted_rise > ACETYLENE_DEAD_BAND + 1e-6
    level = np.maximum.reduce(failed * _LEVEL_IF_FAILED, (1, 2), initial=1)
    key_gas_failed = np.logical_or.reduce(failed[:, : len(KEY_GASES)], (1, 2))
    return Statuses(level, values, limits, failed, key_gas_failed)
