"""A monitor, channel by channel: the level that its readings show, and whether to trust them."""

import math
from collections.abc import Sequence
from operator import ne, sub

from faultgas.diagnosis.causes import error
from faultgas.diagnosis.memory import thousandths
from faultgas.diagnosis.periods import DAY, MONTH, WEEK
from faultgas.diagnosis.ranks import ALARMS
from faultgas.diagnosis.state import NO_POINT, ChannelRecord, Point, Series
from faultgas.domain.diagnosis import Channel
from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.standards.profiles import Profile

#: The readings that a channel's steady level and scatter come from.
WINDOW = 24
#: Scatter is this many times a large step between readings: about six standard deviations.
SCATTER = 4.5
#: Noise that has been seen is forgotten slowly: this share is kept from day to day.
SCATTER_KEPT = 0.9
#: No noise may hide a step of this many times the gas's least error, such as 15 ppm of acetylene.
MOST_SCATTER = 10
#: After a longer silence, the earlier readings confirm nothing.
LONGEST_SILENCE = MONTH

#: A reading of this share of the gas's least error, such as 0.5 ppm of acetylene, is about 0.
ABOUT_ZERO = 1 / 3
#: A channel is frozen when this many readings, over this long, are the same.
FROZEN_READINGS, FROZEN_FOR = 12, 3 * DAY
#: A coarse or low channel may rest on one value. One whose readings differed this often does not.
LIVELY = 0.8
#: A laboratory sample and a reading are of the same days when they are no further apart.
SAME_DAYS = 3 * DAY


def read_channels(
    series: Series, values: Sequence[float], failed: Sequence[str], at: float, profile: Profile
) -> list[float]:
    """Take a reading. Gives each gas's level; NaN where its channel is silent or cannot be used."""
    levels = []
    repeats, midnight = False, at - at % DAY
    for gas, (channel, value) in enumerate(zip(series.channels, values, strict=True)):
        if value != value:
            if (has_failed := FAULT_GASES[gas] in failed) or channel.readings:
                _note_silence(channel, has_failed, at)
            levels.append(value)
            continue
        least_error = profile.error_ppm[gas]
        if value <= ABOUT_ZERO * least_error and _dropped_out(series, gas, values, profile):
            _note_silence(channel, True, at)
            levels.append(math.nan)
            continue
        levels.append(_level(channel, value, at, midnight, least_error))
        repeats = repeats or (value > 0 and at - channel.changed_at >= FROZEN_FOR)
    if repeats:
        for gas in _frozen(series, at):
            series.channels[gas].state = "frozen"
            levels[gas] = math.nan
    return levels


def read_no_signal(series: Series, sample: Sample, at: float) -> None:
    """A reading of only zeros and sentinels is a failure of each channel that sent one."""
    for gas, channel, ppm in zip(FAULT_GASES, series.channels, sample.ppm, strict=False):
        if channel.readings and (ppm == 0 or gas in sample.failed):
            _note_silence(channel, True, at)


def _level(
    channel: ChannelRecord, value: float, at: float, midnight: float, least_error: float
) -> float:
    """The steady level, unless two of the last three readings have stepped clear of the scatter."""
    readings = channel.readings
    if at - channel.read_at > LONGEST_SILENCE:
        readings.clear()
    if len(readings) < WINDOW or channel.read_at < midnight:
        _settle(channel, least_error)
    if not readings or value != readings[-1]:
        channel.changed_at = at
    elif channel.changed_at == channel.read_at:
        channel.used_to_vary = _should_vary(readings, least_error)
    readings.append(value)
    if len(readings) > WINDOW:
        del readings[0]
    channel.interval, channel.read_at = at - channel.read_at, at
    channel.just_failed = False
    channel.state = "good" if channel.laboratory_value is None else "at_odds"

    latest = _latest(readings)
    if abs(latest - channel.steady) < channel.scatter:
        return channel.steady
    # A reading that follows a clear step up is no lone spike, and counts in full.
    if value > latest and len(readings) == WINDOW:
        step = readings[-2] - max(readings[-3], channel.steady)
        if step > max(channel.scatter, 2 * least_error, channel.steady):
            return value
    return latest


def _latest(readings: Sequence[float]) -> float:
    """The middle one of the last three readings, or else the lowest."""
    if len(readings) < 3:
        return min(readings)
    low, high, last = readings[-3], readings[-2], readings[-1]
    if low > high:
        low, high = high, low
    return low if last < low else high if last > high else last


def _should_vary(readings: Sequence[float], least_error: float) -> bool:
    """Whether a channel's readings show that it would not rest on its last one.

    How it varied on much gas says nothing of a little that it rounds, or cannot detect.
    """
    last = readings[-1]
    coarse = last <= ABOUT_ZERO * least_error or all(ppm % 1 == 0 for ppm in readings)
    if len(readings) < FROZEN_READINGS or (coarse and max(readings) > 2 * last + least_error):
        return False
    return sum(map(ne, readings, readings[1:])) >= LIVELY * (len(readings) - 1)


def _settle(channel: ChannelRecord, least_error: float) -> None:
    """Noise both rises and falls between readings, where a fault or a treatment does only one.

    The largest steps are passed over, since they may be spikes.
    """
    readings = channel.readings
    if not readings:
        channel.steady, channel.scatter = math.nan, 0.0
        return
    ordered = sorted(readings)
    channel.steady = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    steps = sorted(map(sub, readings, readings[1:]))
    spikes = 1 if len(readings) < WINDOW else 2
    step = min(-steps[spikes], steps[-1 - spikes]) if len(steps) > spikes else 0.0
    scatter = max(SCATTER * step, SCATTER_KEPT * channel.scatter)
    channel.scatter = min(scatter, max(MOST_SCATTER * least_error, channel.steady / 2))


def _note_silence(channel: ChannelRecord, failed: bool, at: float) -> None:
    """As with gas, one bad reading changes nothing. Some channels are read less often."""
    if failed and channel.just_failed:
        channel.state = "failed"
    elif at - channel.read_at >= 1.9 * channel.interval and channel.state != "failed":
        channel.state = "missing"
    channel.just_failed = failed


def _dropped_out(series: Series, gas: int, values: Sequence[float], profile: Profile) -> bool:
    """Whether a reading of about 0 is a dead channel's. Oil does not lose a gas at a stroke.

    A gas in alarm cannot go while the gases that came with it stay. An exact 0 is believed only of
    a gas that the monitor used to read as about 0, while some of the five are still read.
    """
    track, least = series.tracks[gas], profile.error_ppm[gas]
    finding = track.finding if track.finding and track.finding.priority in ALARMS else None
    if not track.lows or not track.value > (least if finding else 2 * least):
        return False
    if values[gas] == 0 and (
        track.lows[0] > ABOUT_ZERO * least or not any(ppm > 0 for ppm in values[: len(KEY_GASES)])
    ):
        return True
    if finding is None or gas >= len(KEY_GASES) or values[gas] > track.value / 10:
        return False
    new = finding.increase or finding.totals
    others = [o for o in range(len(KEY_GASES)) if o != gas and new[o] > profile.error_ppm[o]]
    return bool(others) and all(values[o] > finding.totals[o] - new[o] / 2 for o in others)


def _frozen(series: Series, at: float) -> list[int]:
    """Channels that repeat one value: each that used to vary, or all together."""
    live = {
        gas: channel
        for gas, channel in enumerate(series.channels)
        if channel.read_at == at and channel.readings[-1] > 0
    }
    still = [
        gas
        for gas, channel in live.items()
        if at - channel.changed_at >= FROZEN_FOR
        and channel.readings[-FROZEN_READINGS:].count(channel.readings[-1]) == FROZEN_READINGS
    ]
    if len(still) == len(live) >= 3:
        return still
    return [gas for gas in still if live[gas].used_to_vary]


def compare_with_laboratory(monitor: Series, lab: Series, at: float, profile: Profile) -> None:
    """A channel is at odds from a laboratory sample that it contradicts until they agree."""
    for gas in range(len(KEY_GASES)):
        channel, level = monitor.channels[gas], monitor.tracks[gas].value
        sample = lab.tracks[gas]
        if channel.state == "failed" and sample.measured_at == at and sample.value < level / 2:
            # The gas has really gone, so a reading of 0 can be believed.
            monitor.tracks[gas].value, channel.readings = sample.value, []
            continue
        same_days = abs(monitor.tracks[gas].measured_at - sample.measured_at) <= SAME_DAYS
        if not same_days and channel.laboratory_value is None:
            continue
        low, high = sorted((level, sample.value))
        apart = high - low > max(low, 2 * profile.error_ppm[gas], channel.scatter)
        if not apart:
            channel.laboratory_value = None
        elif sample.measured_at == at:
            channel.laboratory_value = sample.value if same_days else channel.laboratory_value
        if channel.state in ("good", "at_odds"):
            channel.state = "good" if channel.laboratory_value is None else "at_odds"


def add_rate_point(series: Series, levels: Sequence[float], at: float) -> None:
    """Once a day. A steady level lags a climb and then catches up, so rates do not use it."""
    latest = [
        _latest(channel.readings) if level == level else level
        for channel, level in zip(series.channels, levels, strict=True)
    ]
    kept: list[Point] = []
    for point in series.rate_points:
        age, begins_week = at - point[0], not kept or point[0] // WEEK != kept[-1][0] // WEEK
        if age < WEEK + 2 * DAY or (begins_week and age < 6 * WEEK):
            kept.append(point)
    series.rate_points = [*kept, (at, *latest)]


def report_channels(series: Series, profile: Profile) -> dict[str, Channel]:
    at = series.latest.at if series.latest else 0.0
    points = series.rate_points[::-1]
    day, week, month = [_point_before(points, at, days * DAY) for days in (1, 7, 30)]
    report: dict[str, Channel] = {}
    for gas, channel in enumerate(series.channels):
        if channel.state == "good" and not channel.readings:
            continue
        track = series.tracks[gas]
        level = track.value if channel.state in ("good", "at_odds") else math.nan
        known, now = level == level, track.measured_at
        latest = _latest(channel.readings) if known and channel.readings else math.nan
        report[FAULT_GASES[gas]] = {
            "state": channel.state,
            "value": thousandths(level) if known else None,
            "error": thousandths(error(series, gas, level if known else 0.0, profile)),
            "rates": {
                "1d": _rate(latest - day[1 + gas], now - day[0]),
                "7d": _rate(latest - week[1 + gas], now - week[0]),
                "30d": _rate(latest - month[1 + gas], now - month[0]),
            },
        }
    return report


def _point_before(points: Sequence[Point], at: float, period: float) -> Point:
    """The newest point that is at least `period` old, unless a silence makes it twice that."""
    for point in points:
        if point[0] <= at - period:
            return point if point[0] > at - 2 * period else NO_POINT
    return NO_POINT


def _rate(rise: float, elapsed: float) -> float | None:
    return thousandths(rise * DAY / elapsed) if rise == rise and elapsed > 0 else None
