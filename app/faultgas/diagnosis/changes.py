"""From a series' earlier samples to the changes and rates that IEEE C57.104 tests.

The standard expects laboratory samples, months apart, so a monitor's are thinned to one a month.
"""

from collections.abc import Sequence
from operator import gt

import numpy as np
from msgspec import Struct

from faultgas.diagnosis.periods import MONTH, QUARTER, YEAR
from faultgas.diagnosis.state import NO_POINT, Gases, Point, Series
from faultgas.domain.arrays import Floats, as_array
from faultgas.domain.gases import FAULT_GASES, KEY_GASES, N2, O2
from faultgas.domain.samples import Sample
from faultgas.standards.ieee import Trends

#: A rate is fitted to a sample and at most this many points before it.
EARLIER_POINTS = 5
#: A laboratory's points of the last three months are kept too, up to this many.
MOST_POINTS = 100

_GASES = len(FAULT_GASES)
_NO_POINTS = [NO_POINT] * EARLIER_POINTS


class Past(Struct, frozen=True, gc=False):
    """What one sample is compared with."""

    at: float
    #: Oldest first.
    points: Sequence[Point]
    #: One of the two samples before had O2/N2 above 0.2.
    was_breathing: bool
    #: A monitor's smoothed levels: at this reading, at the one before, and about a month ago.
    smoothed: Sequence[float] = ()
    before: Gases = ()
    month_ago: Point = ()


NO_PAST = Past(0.0, (), False)


def add_point(series: Series, sample: Sample, values: Sequence[float], at: float) -> None:
    points, breathing = series.points, series.breathing
    breathing.append(5 * sample.ppm[O2] > sample.ppm[N2])
    if series.source == "monitor":
        del breathing[:-3]
        if not points or at // MONTH != points[-1][0] // MONTH:
            points.append((at, *values))
            del points[: -EARLIER_POINTS - 1]
        return
    # A non-detect is 0 now and its limit in the past, so that it never makes a rise.
    points.append((at, *(sample.upper_bounds()[:_GASES] if sample.non_detects else values)))
    while len(points) > EARLIER_POINTS + 1 and (
        points[EARLIER_POINTS][0] < at - QUARTER or len(points) > MOST_POINTS
    ):
        del points[0], breathing[0]


def past_of(series: Series, at: float, smoothed: Sequence[float]) -> Past:
    """For the series' newest sample, once its point has been added."""
    points, was_breathing = series.points, True in series.breathing[-3:-1]
    if series.source == "lab":
        return Past(at, points[-EARLIER_POINTS - 1 : -1], was_breathing)
    if not series.before or not points:
        return Past(at, (), False)
    # This month's point is too close to count, unless the series is no older.
    earlier = points[:-1] or points[:]
    month_ago = points[-1] if at - points[-1][0] >= MONTH / 2 else earlier[-1]
    return Past(at, earlier, was_breathing, smoothed, series.before, month_ago)


def pasts_without_resamples(series: Series, at: float) -> list[Past]:
    """The newest laboratory sample's past, had there been no others since each recent lower one."""
    points, five = series.points, slice(1, 1 + len(KEY_GASES))
    now = points[-1]
    pasts = []
    for end in range(len(points) - 2, 0, -1):
        point = points[end - 1]
        if point[0] < at - QUARTER or any(map(gt, point[five], now[five])):
            break
        if point[1:] != now[1:]:
            was_breathing = True in series.breathing[max(end - 2, 0) : end]
            pasts.append(Past(at, points[max(end - EARLIER_POINTS, 0) : end], was_breathing))
    return pasts


def find_trends(ppm: Floats, pasts: Sequence[Past]) -> Trends:
    """For (n, 9) gases and the past of each."""
    listed: list[Point] = []
    for past in pasts:
        listed += _NO_POINTS[len(past.points) :]
        listed += past.points
    table = as_array(listed, 1 + _GASES).reshape(len(pasts), EARLIER_POINTS, -1)
    table = table.swapaxes(0, 1)[::-1]
    now = ppm[:, :_GASES]
    # The sample itself, and then its earlier points, newest first.
    values = np.empty((1 + EARLIER_POINTS, *now.shape))
    values[0], values[1:] = now, table[:, :, 1:]
    years = np.zeros_like(values)
    years[1:] = (table[:, :, :1] - np.array([past.at for past in pasts])[:, None]) / YEAR

    measured = values == values
    previous = values[-1].copy()
    for point in range(EARLIER_POINTS - 1, 0, -1):
        np.copyto(previous, values[point], where=measured[point])
    if rows := [row for row, past in enumerate(pasts) if past.before]:
        monitors, index = [pasts[row] for row in rows], np.array(rows)
        smoothed = as_array([past.smoothed for past in monitors], _GASES)
        before = as_array([past.before for past in monitors], _GASES)
        month_ago = as_array([past.month_ago for past in monitors], 1 + _GASES)[:, 1:]
        # The lower of the two catches both a sudden jump and a month's steady climb.
        previous[index] = np.fmin(before, month_ago)
        values[0, index] = np.where(now[index] > 0, smoothed, now[index])
    return Trends((now - previous).round(6), previous, *_fit_rates(values, years))


def _fit_rates(values: Floats, years: Floats) -> tuple[Floats, Floats, Floats]:
    """From (6, n, 7) points: each gas's least-squares slope, its span in years and the fitted
    value at its start.

    There is a rate where three or more points of the last 24 months span four months or more.
    """
    # 24 calendar months are 731 days when they hold a leap day.
    used = (values == values) & (years >= -731 / 365.25)
    values, years = np.where(used, values, 0), np.where(used, years, 0)
    count, span = used.sum(axis=0), -years.min(axis=0)
    count = np.where(used[0] & (count >= 3) & (span >= 4 / 12), count, np.nan)
    mean_time, mean_value = years.sum(axis=0) / count, values.sum(axis=0) / count
    centred = (years - mean_time) * used
    rate = (centred * values).sum(axis=0) / (centred * centred).sum(axis=0)
    return rate.round(6), span, mean_value - rate * (span + mean_time)
