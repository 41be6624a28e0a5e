"""The rules count time in seconds since 1970, in UTC."""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from faultgas.domain.values import write_time

DAY = 86_400.0
WEEK = 7 * DAY
YEAR = 365.25 * DAY
MONTH = YEAR / 12
#: The longest that three calendar months can be.
QUARTER = 92 * DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST_DAY, _LAST_DAY = _EPOCH.toordinal(), date.max.toordinal()
_LAST_SECOND = (_LAST_DAY - _FIRST_DAY + 1) * DAY - 1


def to_datetime(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=min(seconds, _LAST_SECOND))


@lru_cache(maxsize=4096)
def write_instant(seconds: float) -> str:
    return write_time(to_datetime(seconds))


@lru_cache(maxsize=4096)
def write_date(seconds: float) -> str:
    return _write_day(seconds // DAY)


@lru_cache(maxsize=16384)
def _write_day(day: float) -> str:
    return date.fromordinal(min(_FIRST_DAY + int(day), _LAST_DAY)).isoformat()
