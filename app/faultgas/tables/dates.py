"""Dates as people write them. Whether the day or the month is first is settled from the file."""

import contextlib
import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cached_property

from faultgas.tables.cells import Cell, text_of
from faultgas.tables.messages import FileError, message
from faultgas.tables.numbers import MISSING
from faultgas.tables.options import DateOrder
from faultgas.tables.vocabulary import plain

#: How each month's name starts, in the languages of `vocabulary`.
_MONTHS = [
    re.compile(starts)
    for starts in (
        *("jan|ene|gen|oca|янв", "fe[bv]|sub|фев", "mae?r|mrz|мар", "a[pbv]r|nis|апр"),
        *("ma[yig]|ма[ия]", "jun|juin|giu|haz|июн", "jul|juil|lug|tem|июл"),
        *("aug|ag[ou]|aou|авг", "se[pt]|eyl|сен", "o[ckut]t|eki|окт", "nov|kas|ноя"),
        "de[cz]|dic|ara|дек",
    )
]
_CLOCK = re.compile(
    r"(?:(?P<zh>上午|下午) ?)?(?P<hour>\d{1,2})[:时h](?P<minute>\d\d)分?"
    r"(?::?(?P<second>\d\d(?:[.,]\d+)?)秒?)? ?(?:(?P<half>[ap])\.? ?m\.?)?(?: ?uhr)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$",
    re.ASCII,
)
#: A day and a time without colons, as in 18/04/2024 14.30 or 202404181430.
_BARE_CLOCK = re.compile(
    r"((?:19|20)\d{6}|\d+[-/.]\w+[-/.]\d+(?= )) ?(\d\d|\d(?=\.))\.?(\d\d)(?:\.?(\d\d))?"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
#: Eight digits are YYYYMMDD, and twelve or fourteen have the time too.
_COUNT = re.compile(r"(?!(?:\d{8}|(?:19|20)\d{10}(?:\d\d)?)$)\d+(?:[.,]\d+)?", re.ASCII)
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
#: Before gas analysis began. A year that is typed into a date cell becomes a day in 1905.
_EARLIEST_YEAR = 1950
#: ISO 8601 with its century left out, or else a day, a month and a year.
_SHORT = re.compile(r"(\d\d)-\d\d-(\d\d)", re.ASCII)
#: Read as years, days of the month are at least this much further apart than the true years.
_SCATTER = 5
_DATE_SHAPE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d{4}\D\d\d?\D\d|[a-zа-я]{3}")
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")


def _split(text: str) -> tuple[str, re.Match[str] | None]:
    text = " ".join(plain(text).split())
    if found := _BARE_CLOCK.fullmatch(text):
        text = f"{found[1]} {':'.join(filter(None, found.groups()[1:]))}"
    clock = _CLOCK.search(text)
    return (text[: clock.start()] if clock else text), clock


def _calendar_day(parts: dict[str, str]) -> datetime | None:
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX reads it
    with contextlib.suppress(ValueError, OverflowError):
        if year >= 1900:
            return datetime(year, int(parts["m"]), int(parts["d"]), tzinfo=UTC)
    return None


def _days(text: str, orders: Iterable[DateOrder] = _ORDERS) -> dict[DateOrder, datetime]:
    """The day that a date means under each order that can read it."""
    numbers = re.findall(r"[0-9]+", text)
    # The last name wins: in "mar. 5 nov. 2024" the first is Tuesday.
    months = [
        n
        for word in re.findall("[a-zа-я]{3,}", text)
        for n, m in enumerate(_MONTHS, 1)
        if m.match(word)
    ]
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    fixed = None
    if months and len(numbers) == 2:
        fixed = "ydm" if len(numbers[0]) == 4 else "dym"
        numbers.append(str(months[-1]))
    elif len(numbers) != 3:
        return {}
    elif len(numbers[0]) == 4 or "年" in text:
        fixed = "ymd"
    days = {
        order: _calendar_day(dict(zip(fixed or order, numbers, strict=True))) for order in orders
    }
    return {order: day for order, day in days.items() if day}


def _at(midnight: datetime, clock: re.Match[str]) -> datetime:
    hour, minute = int(clock["hour"]), int(clock["minute"])
    second = float((clock["second"] or "0").replace(",", "."))
    if half := clock["half"] or clock["zh"]:
        hour = hour % 12 + 12 * (half in ("p", "下午"))
    if minute > 59 or second >= 61 or (hour, minute, second) > (24, 0, 0):
        raise ValueError
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    zone = timezone(-offset if clock["sign"] == "-" else offset)
    return (midnight + timedelta(hours=hour, minutes=minute, seconds=second)).replace(tzinfo=zone)


def is_date(cell: Cell) -> bool:
    """Whether a cell is plainly a date. A bare number could be anything."""
    if not isinstance(cell, str):
        return isinstance(cell, date)
    day = _split(cell[:80])[0]
    return len(cell) < 50 and bool(_DATE_SHAPE.search(day) and _days(day))


def is_day_count(cell: Cell) -> bool:
    """Whether a number could be a date: YYYYMMDD, a spreadsheet's day count or a Unix time."""
    with contextlib.suppress(ValueError, FileError):
        return DateReader([], None)(cell) is not None
    return False


class DateReader:
    """Turns a date cell, and a time cell if there is one, into a datetime or None.

    A cell that is no date raises ValueError, which spoils its row alone.
    """

    def __init__(
        self, evidence: Iterable[Callable[[], Iterable[Cell]]], given: DateOrder | None
    ) -> None:
        """`evidence` lists groups of the file's dates, the most telling group first."""
        self._evidence, self._given = evidence, given
        self._known: dict[str, datetime] = {}

    def __call__(self, cell: Cell, clock: Cell = None) -> datetime | None:
        moment = self._with_clock(cell, clock)
        if moment and moment.year < _EARLIEST_YEAR:
            raise ValueError(
                f"the date {moment:%Y-%m-%d} is too early for a sample; "
                "a year alone in a date cell is shown so"
            )
        return moment

    def _with_clock(self, cell: Cell, clock: Cell) -> datetime | None:
        try:
            moment = self._moment(cell)
            if moment is None or clock is None or str(clock).strip().lower() in MISSING:
                return moment
            if isinstance(clock, datetime | time):
                clock = clock.strftime("%H:%M:%S")
            elif isinstance(clock, float | int) and 0 <= clock < 1:  # a fraction of a day
                clock = timedelta(seconds=round(clock * 86400))
            if not (found := _split(str(clock))[1]):
                raise ValueError
            return _at(moment.replace(hour=0, minute=0, second=0, microsecond=0), found)
        except (ValueError, OverflowError):
            shown = f"{cell} {clock or ''}".strip()[:60]
            raise ValueError(f"cannot read {shown!r} as a sample date") from None

    def _moment(self, cell: Cell) -> datetime | None:
        if cell is None or isinstance(cell, datetime):
            return cell
        if isinstance(cell, date):
            return datetime.combine(cell, time())
        text = text_of(cell)
        if _ISO.match(text):
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass  # It starts as ISO 8601 does, and may yet be read below.
        if text.lower() in MISSING:
            return None
        if len(text) > 80:
            raise ValueError
        if _COUNT.fullmatch(text):
            return _from_count(float(text.replace(",", ".")))
        day, clock = _split(text)
        if day not in self._known:
            self._known[day] = self._day(day)
        return _at(self._known[day], clock) if clock else self._known[day]

    def _day(self, text: str) -> datetime:
        days = _days(text, [self._given] if self._given else _ORDERS)
        if not days:
            raise ValueError
        if not self._given and (doubt := self._year_first_doubt(text, min(days.values()))):
            cause = f"{text.strip()!r} {doubt}, unless its year comes first."
            choices = {"ymd": "year first", "dmy": "day first", "mdy": "month first"}
            raise FileError(message("date_order", cause, "dates", choices))
        if len(set(days.values())) == 1:
            return next(iter(days.values()))
        if len(self._orders) == 1:
            return days[next(iter(self._orders))]
        why = "has dates of both kinds" if self._orders else "has no date that shows which"
        cause = f"{text.strip()!r} could have its day or its month first, and the file {why}."
        choices = {"dmy": "day first", "mdy": "month first"}
        raise FileError(message("date_order", cause, "dates", choices))

    def _year_first_doubt(self, text: str, read_as: datetime) -> str | None:
        """Only the calendar, or the other dates, show that 24-04-18 is not a day in 2018."""
        now, other = datetime.now(UTC), _days(text, ["ymd"]).get("ymd")
        if other is None or other > now:
            return None
        if read_as.year > now.year:
            return "lies in the future"
        if _SHORT.fullmatch(text.strip()) and self._closer_with_year_first:
            return "is years from the other dates"
        return None

    @cached_property
    def _closer_with_year_first(self) -> bool:
        """Days of the month, taken for years, scatter the samples over decades."""
        texts = _day_texts(cell for group in self._evidence for cell in group())
        short = [found for text in texts if (found := _SHORT.fullmatch(text.strip()))]
        firsts, lasts = ([int(found[end]) for found in short] or [0] for end in (1, 2))
        plausible = max(firsts) <= datetime.now(UTC).year % 100
        return plausible and max(lasts) - min(lasts) >= max(firsts) - min(firsts) + _SCATTER

    @cached_property
    def _orders(self) -> set[DateOrder]:
        """The orders that some date could not be read without."""
        for cells in self._evidence:
            texts = _day_texts(cells())
            if orders := {o for text in texts if len(days := _days(text)) == 1 for o in days}:
                return orders
        return set()


def _day_texts(cells: Iterable[Cell]) -> set[str]:
    """The distinct dates among the text cells, without their times."""
    return {_split(cell)[0] for cell in set(cells) if isinstance(cell, str) and len(cell) <= 80}


def _from_count(count: float) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds. Never a year."""
    if 20_000 <= count < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(count * 86400))
    for unit in (1, 1000):
        if 1e8 <= count / unit < 5e9:
            return datetime.fromtimestamp(count / unit, UTC)
    raise ValueError
