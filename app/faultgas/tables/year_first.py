"""Whether short dates such as 21/03/14 look more like 2021-03-14 than like a day in 2014.

Read the wrong way round, days of the month become years. Neighbouring rows then lie years apart
and out of order, and the newest sample is seldom recent.
"""

import math
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

#: How much stranger the usual reading must be to ask, as a natural logarithm of the odds. Dashes
#: need less, since they are ISO 8601's. Both were set on made-up fleets.
_ODDS, _ODDS_WITH_DASHES = 3.0, 2.0
#: Days that are added to each gap, so that the smallest ones do not outweigh the rest.
_NEAR = 3
#: The cost of each row at which the dates turn from rising to falling, and of a day yet to come.
_TURN, _FUTURE = 1.0, 4.0


def reads_better(
    dates: Sequence[tuple[datetime, datetime]], now: datetime, *, dashes: bool, monitored: bool
) -> bool:
    """`dates` are in the file's order, each as read with its year first and with its year last."""
    if not dates:
        return True
    year_first, usual = (_strangeness(days, now, monitored) for days in zip(*dates, strict=True))
    return usual - year_first > (_ODDS_WITH_DASHES if dashes else _ODDS)


def _strangeness(days: Sequence[datetime], now: datetime, monitored: bool) -> float:
    steps = list(pairwise(days))
    unit = 1 if monitored else _unit(days)
    gaps = (abs((b - a).days) / unit for a, b in steps)
    turns = sum(first != second for first, second in pairwise(a < b for a, b in steps))
    age = (now - max(days)).days
    staleness = math.log(1 + age / 365) if age >= -1 else _FUTURE
    return sum(math.log(gap + _NEAR) for gap in gaps) + _TURN * turns + staleness


def _unit(days: Sequence[datetime]) -> float:
    """The days that count as one in a gap. Owners may sample on a fixed day of the month.

    That is no stranger than a reading every day, though the same day of every year is a little.
    """
    months = sorted({12 * day.year + day.month for day in days})
    steps = {later - earlier for earlier, later in pairwise(months)}
    if len({day.day for day in days}) == len(steps) == 1 and max(steps) <= 12:
        return 30.4 * min(*steps, 6)
    return 1
