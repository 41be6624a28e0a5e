"""What a laboratory's values and a monitor's readings do to each gas's baseline and finding."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from faultgas.diagnosis import baselines, channels, dips, findings, stepping_down
from faultgas.diagnosis.causes import RELATIVE_ERROR, error, find_cause, quiet_levels
from faultgas.diagnosis.periods import DAY, MONTH, QUARTER
from faultgas.diagnosis.ranks import ALARMS
from faultgas.diagnosis.state import ChannelRecord, Loss, OpenFinding, Record, Series, Track
from faultgas.diagnosis.stepping_down import GONE_SHARE
from faultgas.domain.gases import FAULT_GASES
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile

#: A monitor's daily points that are kept, to tell a jump within a week.
DAYS_KEPT = 9
#: A monitor's level must hold this many days to be a baseline, so that a dropout is never one.
HELD_DAYS = 3


def take_laboratory_values(
    record: Record,
    lab: Series,
    sample: Sample,
    values: Sequence[float],
    at: float,
    profile: Profile,
) -> None:
    dips.check_dips(lab, values, at, profile)
    monitor = record.monitor
    evidence = values
    if sample.non_detects:
        # A non-detect whose limit could hide a finding is no evidence, though it is a baseline.
        shown = zip(sample.ppm, values, quiet_levels(profile), strict=False)
        evidence = [
            math.nan if ppm == 0 and value > quiet else value for ppm, value, quiet in shown
        ]
    _follow_gases(lab, monitor, evidence, at, profile)
    baselines.remember(lab.tracks, values, at)
    if monitor is None:
        return
    for gas, (track, value) in enumerate(zip(monitor.tracks, evidence, strict=True)):
        if track.finding and value == value:
            before = track.finding
            track.finding = stepping_down.checked_by_laboratory(before, gas, value, at, profile)
            if before.disputed and (track.finding is None or track.finding.kind == "cleared"):
                # What the monitor still shows is its own offset, and not new gas.
                baselines.accept(track, at)
    channels.compare_with_laboratory(monitor, lab, at, profile)


def take_reading(
    record: Record,
    monitor: Series,
    sample: Sample,
    values: Sequence[float],
    at: float,
    profile: Profile,
) -> tuple[list[float], list[OpenFinding]]:
    """Gives the confirmed levels, and the findings that this reading would open on its own."""
    tracks, days, quiet = monitor.tracks, monitor.days, quiet_levels(profile)
    monitor.before = tuple([track.value for track in tracks]) if days else ()
    monitor.seen_at = at
    levels = channels.read_channels(monitor, values, sample.failed, at, profile)
    if sample.non_detects:
        for gas, level in enumerate(levels):
            if sample.ppm[gas] == 0 and values[gas] > quiet[gas]:
                levels[gas] = math.nan if level <= values[gas] else level
    _follow_gases(monitor, record.lab, levels, at, profile)

    unconfirmed = []
    for gas, level in enumerate(levels):
        value = values[gas]
        if value > level and value > quiet[gas] and sample.ppm[gas] > 0:
            noise = max(error(monitor, gas, level, profile), monitor.channels[gas].scatter)
            if value - level > noise and (
                cause := find_cause(monitor, gas, values, at, profile, is_old=False)
            ):
                unconfirmed.append(findings.opened(monitor, gas, values, at, cause, profile))
        if len(monitor.channels[gas].readings) < channels.WINDOW and level == level:
            _begin_baseline(tracks[gas], monitor.channels[gas], level, at)
    if not days or at // DAY != days[-1][0] // DAY:
        _begin_day(monitor, levels, at)
    if record.lab:
        channels.compare_with_laboratory(monitor, record.lab, at, profile)
    return levels, unconfirmed


def keep_unconfirmed(
    monitor: Series, sample: Sample, source: Source, new: Sequence[OpenFinding]
) -> None:
    """One high reading waits for the next. If the monitor fails instead, it opens a finding: the
    unit may have tripped."""
    waiting = []
    for finding in monitor.unconfirmed:
        gas = FAULT_GASES.index(finding.gas)
        track = monitor.tracks[gas]
        failed = not sample.has_signal or monitor.channels[gas].just_failed
        if source == "monitor" and failed:
            if track.finding is None or track.finding.priority == "watch":
                track.finding = replace(
                    finding, priority="investigate", opened_as="investigate", interrupted=True
                )
        elif not sample.has_signal or math.isnan(sample.ppm[gas]):
            waiting.append(finding)
    monitor.unconfirmed = (*waiting, *new)


def _begin_baseline(track: Track, channel: ChannelRecord, level: float, at: float) -> None:
    """The first level is the baseline, until the scatter shows that it was only noise."""
    if not track.lows:
        baselines.remember([track], [level], at)
    elif (
        track.first_at == track.low_times[0]
        and 0 < channel.steady - track.lows[0] < channel.scatter
    ):
        track.lows, track.low_times = [channel.steady], track.low_times[:1]


def _begin_day(monitor: Series, levels: Sequence[float], at: float) -> None:
    point, days = (at, *levels), monitor.days
    if days:
        # NaN stays if it is today's, since it comes first, and is passed over otherwise.
        held = list(map(max, point, *days[-HELD_DAYS:]))[1:]
        baselines.remember(monitor.tracks, held, at, MONTH)
    monitor.days = [*days[1 - DAYS_KEPT :], point]
    channels.add_rate_point(monitor, levels, at)


def _follow_gases(
    series: Series, other: Series | None, values: Sequence[float], at: float, profile: Profile
) -> None:
    """Open, renew, step down or close the finding of each gas that was measured."""
    quiet = quiet_levels(profile)
    series.losses = ()
    for gas, track in enumerate(series.tracks):
        value = values[gas]
        if value != value:
            continue
        cause = None
        if value > quiet[gas]:
            if other is not None and not track.lows:
                baselines.borrow(track, other.tracks[gas], value, profile.urgent_rise[gas])
            is_old = other is not None and _is_known(other, gas, value, profile)
            cause = find_cause(series, gas, values, at, profile, is_old)
        if track.finding:
            track.finding = findings.measured(
                track.finding, series, gas, values, at, cause, profile
            )
        elif cause:
            track.finding = findings.opened(series, gas, values, at, cause, profile)
        before = track.value
        if track.first_at is None:
            track.first_at = at
        elif (
            value < GONE_SHARE * before
            and before > profile.typical[gas]
            and not (track.finding and stepping_down.follows_treatment(track.finding, at))
            and stepping_down.fell_too_fast(gas, before, value, at - track.measured_at, profile)
        ):
            series.losses += (Loss(FAULT_GASES[gas], before, value),)
        track.value = value
        track.measured_at = at


def _is_known(other: Series, gas: int, value: float, profile: Profile) -> bool:
    """Whether the other source has shown that this much gas is old."""
    track = other.tracks[gas]
    return (
        track.first_at is not None
        and track.measured_at - track.first_at >= QUARTER
        and (track.finding is None or track.finding.priority not in ALARMS)
        and value - track.value <= max(RELATIVE_ERROR["lab"] * track.value, profile.error_ppm[gas])
    )
