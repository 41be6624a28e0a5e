"""From a series' earlier samples to the changes and rates that IEEE C57.104 tests.

The standard expects laboratory samples, months apart, so a monitor's are thinned to one a month.
"""

from collections.abc import Sequence
from operator import gt

import numpy as np
from msgspec import Struct

from faultgas.diagnosis.periods import MONTH, QUARTER, YEAR
from faultgas.diagnosis.state import NO_POINT, Gases, Point, Series
from faultgas.domain.arrays import Floats
from faultgas.domain.gases import FAULT_GASES, KEY_GASES, N2, O2
from faultgas.domain.samples import Sample
from faultgas.standards.ieee import Trends

#: A rate is fitted to a sample and at most this many points before it.
EARLIER_POINTS = 5
#: A laboratory's points of the last three months are kept too, up to this many.
MOST_POINTS = 100

_GASES = len(FAULT_GASES)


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
    points.append((at, *sample.upper_bounds()[:_GASES]))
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
    flat: list[float] = []
    for past in pasts:
        for point in reversed(past.points):
            flat += point
        flat += NO_POINT * (EARLIER_POINTS - len(past.points))
    table = np.array(flat).reshape(len(pasts), EARLIER_POINTS, 1 + _GASES)
    points = table[:, :, 1:]  # (n, 5, 7), newest first
    years = (table[:, :, 0] - np.array([past.at for past in pasts])[:, None]) / YEAR

    now = ppm[:, :_GASES]
    newest_measured = (~np.isnan(points)).argmax(axis=1, keepdims=True)
    previous = np.take_along_axis(points, newest_measured, axis=1)[:, 0]
    latest = now
    if rows := [row for row, past in enumerate(pasts) if past.before]:
        smoothed = np.array([pasts[row].smoothed for row in rows])
        before = np.array([pasts[row].before for row in rows])
        month_ago = np.array([pasts[row].month_ago for row in rows])[:, 1:]
        # The lower of the two catches both a sudden jump and a month's steady climb.
        previous[rows] = np.fmin(before, month_ago)
        latest = now.copy()
        latest[rows] = np.where(now[rows] > 0, smoothed, now[rows])

    rate, span, origin = _fit_rates(latest, points, np.where(years == years, years, 0))
    was_breathing = np.array([past.was_breathing for past in pasts])
    return Trends((now - previous).round(6), previous, rate, span, origin, was_breathing)


def _fit_rates(latest: Floats, points: Floats, years: Floats) -> tuple[Floats, Floats, Floats]:
    """Each gas's least-squares slope, its span in years and the fitted value at its start.

    There is a rate where three or more points of the last 24 months span four months or more.
    """
    values = np.concatenate([latest[:, None], points], axis=1)  # (n, 6, 7)
    times = np.concatenate([np.zeros((len(years), 1)), years], axis=1)[:, :, None]
    # 24 calendar months are 731 days when they hold a leap day.
    used = (values == values) & (times >= -731 / 365.25)
    count = used.sum(axis=1)
    span = -(times * used).min(axis=1)
    valid = used[:, 0] & (count >= 3) & (span >= 4 / 12)
    count = np.where(valid, count, np.nan)
    values = np.where(used, values, 0)
    mean_time, mean_value = (times * used).sum(axis=1) / count, values.sum(axis=1) / count
    centred = (times - mean_time[:, None]) * used
    rate = (centred * values).sum(axis=1) / (centred * centred).sum(axis=1)
    return rate.round(6), span, mean_value - rate * (span + mean_time)
