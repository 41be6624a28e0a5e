"""A gas's baseline: its lowest level over a period, however often the unit was sampled."""

from bisect import bisect_left
from collections.abc import Sequence

from faultgas.diagnosis.periods import DAY, WEEK, YEAR
from faultgas.diagnosis.state import NEVER, Track

#: About a year, with room for an annual sample that is late.
BASELINE_PERIOD = 400 * DAY
#: Slow growth is looked for over this long.
MEMORY = 5 * YEAR + 60 * DAY
#: Only a gas that rises at every one of very many samples has more levels than this to remember.
MOST_LOWS = 400


def lowest(track: Track, since: float) -> tuple[float, float]:
    """The lowest level from `since` on, or else the last one before it; and its time."""
    times = track.low_times
    index = bisect_left(times, since, 0, len(times) - 1)
    return track.lows[index], times[index]


def remember(
    tracks: Sequence[Track], levels: Sequence[float], at: float, spacing: float = 0.0
) -> None:
    """Add each gas's level, unless it is NaN. Of rising levels, one in each `spacing` is enough."""
    too_old = at - MEMORY
    for gas, track in enumerate(tracks):
        level = levels[gas]
        if level != level:
            continue
        lows, times = track.lows, track.low_times
        while lows and lows[-1] >= level:
            lows.pop()
            times.pop()
        if not lows or at - times[-1] >= spacing:
            lows.append(level)
            times.append(at)
        while times[0] < too_old:
            del lows[0], times[0]
        if len(lows) > MOST_LOWS:
            _thin(track)
        if level >= track.highest or track.highest_at < too_old:
            track.highest, track.highest_at = level, at


def _thin(track: Track) -> None:
    """Keep the first level of each week, and the last of all."""
    times, last = track.low_times, len(track.lows) - 1
    kept = [n for n, at in enumerate(times) if n in (0, last) or at // WEEK != times[n - 1] // WEEK]
    track.lows, track.low_times = [track.lows[n] for n in kept], [times[n] for n in kept]


def borrow(track: Track, other: Track, value: float, urgent_rise: float) -> None:
    """A source's first value has the other's last as its baseline, if it is far above that.

    Two instruments differ more than two samples do, so the gas must also have doubled.
    """
    # A monitor's predecessor may have seen the gas since. NaN, for none, is passed over.
    known = max(other.value, track.value)
    if value - known >= max(urgent_rise, known):
        track.lows, track.low_times = [other.value], [other.measured_at]


def forget(track: Track) -> None:
    """The next measurement has no history."""
    track.lows, track.low_times = [], []
    track.first_at = None
    track.highest_at = NEVER


def accept(track: Track, at: float) -> None:
    """The last value becomes the baseline, and counts as old gas."""
    if track.lows:
        track.lows, track.low_times = [track.value], [at]
        track.first_at, track.highest, track.highest_at = NEVER, track.value, at
