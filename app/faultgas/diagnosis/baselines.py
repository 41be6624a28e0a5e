"""A gas's baseline: its lowest level over a period, however often the unit was sampled."""

from bisect import bisect_left

from faultgas.diagnosis.periods import DAY, YEAR
from faultgas.diagnosis.state import NEVER, Track

#: About a year, with room for an annual sample that is late.
BASELINE_PERIOD = 400 * DAY
#: Slow growth is looked for over this long.
MEMORY = 5 * YEAR + 60 * DAY


def lowest(track: Track, since: float) -> tuple[float, float]:
    """The lowest level from `since` on, or else the last one before it; and its time."""
    index = min(bisect_left(track.low_times, since), len(track.lows) - 1)
    return track.lows[index], track.low_times[index]


def remember(track: Track, value: float, at: float, spacing: float = 0.0) -> None:
    """Add a level. Of rising levels, one in every `spacing` is enough."""
    lows, times = track.lows, track.low_times
    while lows and (lows[-1] >= value):
        del lows[-1], times[-1]
    if not lows or at - times[-1] >= spacing:
        lows.append(value)
        times.append(at)
    while at - times[0] > MEMORY and len(lows) > 1:
        del lows[0], times[0]
    if value >= track.highest or at - track.highest_at > MEMORY:
        track.highest, track.highest_at = value, at


def forget(track: Track) -> None:
    """The next measurement has no history."""
    track.lows, track.low_times = [], []
    track.first_at = track.lost_from = None
    track.highest_at = NEVER


def accept(track: Track, at: float) -> None:
    """The last value becomes the baseline, and counts as old gas."""
    if track.lows:
        track.lows, track.low_times = [track.value], [at]
        track.first_at, track.highest, track.highest_at = NEVER, track.value, at
