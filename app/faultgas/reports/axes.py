"""Round numbers and round dates for a chart's axes."""

import math
from datetime import UTC, datetime

from faultgas.diagnosis.periods import to_datetime
from faultgas.reports.wording import day

_HOUR, _DAY, _MONTH = 3600, 86_400, 2_629_800
_EARLIEST = datetime.min.replace(tzinfo=UTC).timestamp()
_SHORT_STEPS = (
    *(n * 60 for n in (1, 5, 15, 30)),
    *(n * _HOUR for n in (1, 2, 3, 6, 12)),
    *(n * _DAY for n in (1, 2, 4, 7, 14)),
)
_STEPS_IN_MONTHS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 200, 2000)))


def value_ticks(highest: float, least_step: float = 0) -> list[float]:
    """From 0 to the first round number that is not below `highest`, in at most four steps."""
    rough = max((highest or 1) / 4, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [n * step for n in range(max(1, math.ceil(highest / step)) + 1)]


def time_ticks(first: float, last: float, most: int) -> list[tuple[float, str]]:
    """Times between two Unix times, each with its label. There is room for `most` long labels."""
    first = max(first, _EARLIEST)
    rough = (last - first) / most
    if rough <= _SHORT_STEPS[-1]:
        step = next(step for step in _SHORT_STEPS if step >= rough)
        seconds = range(math.ceil(first / step) * step, math.floor(last) + 1, step)
        times = [to_datetime(second) for second in seconds]
        labels = [f"{t:%H:%M}" if t.hour or t.minute else f"{t.day} {t:%b}" for t in times]
    else:
        months = next(
            months for months in _STEPS_IN_MONTHS if months * _MONTH >= rough * _room(months)
        )
        start, end = (12 * time.year + time.month for time in map(to_datetime, (first, last)))
        numbers = range(math.ceil(start / months) * months, end, months)
        times = [datetime(n // 12, n % 12 + 1, 1, tzinfo=UTC) for n in numbers]
        labels = [str(time.year) if months >= 12 else f"{time:%b %Y}" for time in times]
    ticks = [(time.timestamp(), label) for time, label in zip(times, labels, strict=True)]
    return ticks or [(last, day(to_datetime(last)))]


def _room(months: int) -> float:
    """A year's label is narrower than a month's."""
    return 0.65 if months >= 12 else 1
