"""From a unit's earlier samples to the changes and rates that IEEE C57.104 tests.

The standard expects laboratory samples, months apart. A monitor's readings are thinned first, to
the median of the latest few and the same median as it stood one to five months before.
"""

from collections.abc import Hashable, Sequence
from datetime import timedelta

import numpy as np

from faultgas.domain.arrays import Floats, Ints
from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.domain.samples import SOURCES, Sample, Source
from faultgas.standards.ieee import Trends, oxygen_excess

YEAR = timedelta(days=365.25)
MONTH = YEAR / 12
#: A series whose median spacing is under this is a monitor's.
MONITOR_SPACING = timedelta(days=2)
#: A rate is fitted to a sample and at most this many points before it.
EARLIER_POINTS = 5
#: A monitor's point is the median of this many readings, from no longer ago than SMOOTHING_SPAN.
SMOOTHING_READINGS = 5
SMOOTHING_SPAN = timedelta(days=7)

_YEAR, _MONTH = YEAR.total_seconds(), MONTH.total_seconds()
_BACK = np.arange(1, EARLIER_POINTS + 1)
_GASES = len(FAULT_GASES)
_SOURCES: tuple[Source | None, ...] = (None, *SOURCES)
_LAB, _MONITOR = _SOURCES.index("lab"), _SOURCES.index("monitor")


def median(values: Floats) -> Floats:
    """Along axis 1, ignoring NaN. numpy's nanmedian warns where all values are NaN."""
    ordered = np.sort(values, axis=1)  # NaN sorts last
    count = (ordered == ordered).sum(axis=1, keepdims=True)
    lower = np.take_along_axis(ordered, np.maximum(count - 1, 0) // 2, axis=1)
    middle: Floats = (lower + np.take_along_axis(ordered, count // 2, axis=1))[:, 0] / 2
    return middle


class Timeline:
    """Samples of any number of series, in which each one's history is its series' earlier ones.

    A sample without a time or a series stands alone. So does one that is not `usable`.
    """

    def __init__(self, samples: Sequence[Sample], series: Sequence[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        # Complex numbers sort by their real part first: by series, then by time.
        keys = np.array(
            [
                complex(numbers.setdefault(name, len(numbers)), sample.sampled_at.timestamp())
                if name is not None and sample.sampled_at and sample.usable
                else complex(-1 - row, 0)
                for row, (sample, name) in enumerate(zip(samples, series, strict=True))
            ]
        )
        order = keys.argsort(kind="stable")
        self._place = order.argsort()
        self._keys = keys[order]
        self._times = self._keys.imag
        self._start = self._keys.real.searchsorted(self._keys.real)
        self._end = self._keys.searchsorted(self._keys)  # where the strictly earlier ones stop
        ppm = np.array([sample.ppm for sample in samples]).reshape(-1, len(GASES))[order]
        bounds = np.array([sample.upper_bounds() for sample in samples]).reshape(ppm.shape)[order]
        # A non-detect is 0 now and its limit in the past, so that it never makes a rise.
        self._now, self._past = ppm[:, :_GASES], bounds[:, :_GASES]
        self._breathing = oxygen_excess(ppm) > 0

        declared = np.array([_SOURCES.index(sample.source) for sample in samples])[order]
        gaps = np.diff(self._times, prepend=-np.inf)
        short = np.cumsum(gaps < MONITOR_SPACING.total_seconds())
        # The median gap so far is short when most gaps are.
        closely_spaced = 2 * (short - short[self._start]) > np.arange(len(keys)) - self._start
        inferred = np.where(closely_spaced, _MONITOR, _LAB) * (self._end > self._start)
        self._source = np.where(declared, declared, inferred)

    def sources(self, rows: Sequence[int] | slice) -> list[Source | None]:
        """Each sample's `source`: as given, or else as the spacing of its history suggests."""
        return [_SOURCES[source] for source in self._source[self._place[rows]].tolist()]

    def trends(self, rows: Sequence[int] | slice) -> Trends:
        """The trends of the samples at `rows`, in their order."""
        places = self._place[rows]
        start, end = self._start[places, None], self._end[places, None]
        now = self._now[places]
        earlier = end - _BACK  # (n, 5), newest first
        known = earlier >= start
        earlier = np.maximum(earlier, start)
        was_breathing = (self._breathing[earlier[:, :2]] & known[:, :2]).any(axis=1)

        points = np.where(known[:, :, None], self._past[earlier], np.nan)  # (n, 5, 7)
        newest = (points == points).argmax(axis=1, keepdims=True)
        previous = np.take_along_axis(points, newest, axis=1)[:, 0]
        latest = now.copy()

        monitor = (self._source[places] == _MONITOR) & known[:, 0]
        if monitor.any():
            thinned = self._thin(places[monitor])
            earlier[monitor], points[monitor], previous[monitor], latest[monitor] = thinned

        years = (self._times[earlier] - self._times[places, None]) / _YEAR
        rate, span, origin = _fit_rates(latest, points, years)
        change = (now - previous).round(6)
        return Trends(change, previous, rate, span, origin, was_breathing)

    def _thin(self, places: Ints) -> tuple[Ints, Floats, Floats, Floats]:
        """Monthly points' places and values, the value to measure a change from, and today's."""
        start, end = self._start[places, None], self._end[places, None]
        monthly = self._keys.searchsorted(self._keys[places, None] - 1j * _MONTH * _BACK, "right")
        monthly -= 1
        # A gap in the readings must not count one point twice.
        known = (monthly >= start) & (np.diff(monthly, prepend=-1) != 0)
        # Until the series is a month old, its first readings stand for the month before.
        opening = np.minimum(start + SMOOTHING_READINGS, end) - 1
        monthly = np.where(monthly >= start, monthly, opening)
        smoothed = self._smoothed(monthly.ravel()).reshape(*monthly.shape, _GASES)
        # The lower of the two catches both a sudden jump and a month's steady climb.
        previous = np.fmin(smoothed[:, 0], self._smoothed(end[:, 0] - 1))
        points = np.where(known[:, :, None], smoothed, np.nan)
        now = self._now[places]
        return monthly, points, previous, np.where(now > 0, self._smoothed(places), now)

    def _smoothed(self, places: Ints) -> Floats:
        distinct, position = np.unique(places, return_inverse=True)
        window = distinct[:, None] - np.arange(SMOOTHING_READINGS)
        since = self._keys.searchsorted(self._keys[distinct] - 1j * SMOOTHING_SPAN.total_seconds())
        values = self._past[np.maximum(window, 0)]
        return median(np.where((window >= since[:, None])[:, :, None], values, np.nan))[position]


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


def with_own_histories(samples: Sequence[Sample]) -> Timeline:
    """A timeline whose first rows are `samples`, each in a series with its `history`."""
    earlier = [(past, row) for row, sample in enumerate(samples) for past in sample.history]
    series = [*range(len(samples)), *(row for _, row in earlier)]
    return Timeline([*samples, *(past for past, _ in earlier)], series)
