"""Dates as people write them. Whether the day or the month is first is settled from the file."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cached_property, lru_cache
from itertools import groupby, islice

from faultgas.tables.cells import Cell, text_of
from faultgas.tables.messages import FileError, Message, message
from faultgas.tables.numbers import MISSING
from faultgas.tables.options import DateOrder
from faultgas.tables.vocabulary import plain
from faultgas.tables.year_first import reads_better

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
#: What monitors write a hundred thousand of.
_DAY_AND_CLOCK = re.compile(r"([\d/.-]{6,10} )(\d\d?:\d\d(?::\d\d)?)", re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
#: Eight digits are YYYYMMDD, and twelve or fourteen have the time too.
_COUNT = re.compile(r"(?!(?:\d{8}|(?:19|20)\d{10}(?:\d\d)?)$)\d+(?:[.,]\d+)?", re.ASCII)
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
#: Before gas analysis began. A year that is typed into a date cell becomes a day in 1905.
_EARLIEST_YEAR = 1950
#: Its year may be at either end.
_SHORT = re.compile(r"(?<!\d)\d\d?([-/. ])\d\d?\1\d\d?(?!\d)", re.ASCII)
#: The short dates that are weighed, from the start of the file.
_ENOUGH = 1000
#: The share of them that may be mistyped, and so rule out no order.
_MISTYPED = 0.02
_DATE_SHAPE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d{4}\D\d\d?\D\d|[a-zа-я]{3}")
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")
_DAY_OR_MONTH = {"dmy": "day first", "mdy": "month first"}
_YEAR_FIRST = {"ymd": "year first"}


def _split(text: str) -> tuple[str, str]:
    """The day, and the time of day or nothing."""
    if found := _DAY_AND_CLOCK.fullmatch(text):
        return found[1], found[2]
    text = " ".join(plain(text).split())
    if found := _BARE_CLOCK.fullmatch(text):
        text = f"{found[1]} {':'.join(filter(None, found.groups()[1:]))}"
    clock = _CLOCK.search(text)
    return (text[: clock.start()], clock[0]) if clock else (text, "")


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


def _at(midnight: datetime, clock: str) -> datetime:
    elapsed, zone = _time_of_day(clock)
    moment = midnight + elapsed
    return moment if moment.tzinfo is zone else moment.replace(tzinfo=zone)


@lru_cache(maxsize=4096)
def _time_of_day(text: str) -> tuple[timedelta, timezone]:
    clock = _CLOCK.match(text)
    assert clock, "It comes from `_split`."
    hour, minute = int(clock["hour"]), int(clock["minute"])
    second = float((clock["second"] or "0").replace(",", "."))
    if half := clock["half"] or clock["zh"]:
        hour = hour % 12 + 12 * (half in ("p", "下午"))
    if minute > 59 or second >= 61 or (hour, minute, second) > (24, 0, 0):
        raise ValueError
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    zone = timezone(-offset if clock["sign"] == "-" else offset)
    return timedelta(hours=hour, minutes=minute, seconds=second), zone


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
        self, evidence: Sequence[Callable[[], Iterable[Cell]]], given: DateOrder | None
    ) -> None:
        """`evidence` lists groups of the file's dates, from the most telling to the whole file."""
        self._evidence, self._given = evidence, given
        self._known: dict[str, datetime] = {}
        #: How the dates were read, where they could have meant other days.
        self.notes: list[Message] = []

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
        other = None if self._given else _with_year_first(text)
        if other and (doubt := self._year_first_doubt(days)):
            cause = f"{text.strip()!r} {doubt}, unless its year comes first."
            raise FileError(message("date_order", cause, "dates", _YEAR_FIRST | _DAY_OR_MONTH))
        if not days:
            raise ValueError
        in_doubt = bool(other) and bool(self._short_dates)
        if len(set(days.values())) == 1:
            day = next(iter(days.values()))
        elif len(self._orders) == 1:
            day = days[next(iter(self._orders))]
        else:
            why = "has dates of both kinds" if self._orders else "has no date that shows which"
            cause = f"{text.strip()!r} could have its day or its month first, and the file {why}."
            choices = _DAY_OR_MONTH | _YEAR_FIRST if in_doubt else _DAY_OR_MONTH
            raise FileError(message("date_order", cause, "dates", choices))
        if in_doubt and day != other and not self.notes:
            cause = (
                f"{text.strip()!r} was read as {day:%Y-%m-%d}, and the other dates likewise, "
                "but their year could come first."
            )
            self.notes.append(message("year_last", cause, "dates", _YEAR_FIRST))
        return day

    def _year_first_doubt(self, days: dict[DateOrder, datetime]) -> str | None:
        """Only the calendar, or the other dates, show that 24-04-18 is not a day in 2018."""
        if days and min(days.values()).year > datetime.now(UTC).year:
            return "lies in the future"
        return "fits badly with the other dates" if self._better_with_year_first else None

    @cached_property
    def _runs(self) -> list[tuple[str, int]]:
        """The file's short dates in order, each with the number of its different times."""
        texts = _day_texts(dict.fromkeys(self._evidence[-1]() if self._evidence else ()))
        runs = ((text, len(list(run))) for text, run in groupby(texts) if _SHORT.search(text))
        return list(islice(runs, _ENOUGH))

    @cached_property
    def _short_dates(self) -> list[tuple[str, datetime]]:
        """Each with the day that it is if its year comes first; none if they rule that out."""
        dates = [(text, day) for text, _ in self._runs if (day := _with_year_first(text))]
        return dates if len(dates) >= (1 - _MISTYPED) * len(self._runs) else []

    @cached_property
    def _better_with_year_first(self) -> bool:
        dates = [(day, _days(text)) for text, day in self._short_dates]
        if sum(not usual for _, usual in dates) > 1:  # One such as 98/03/14 may be mistyped.
            return True
        return bool(dates) and all(
            reads_better(
                [(day, usual[order]) for day, usual in dates if order in usual],
                datetime.now(UTC),
                dashes=all("-" in text for text, _ in self._runs),
                monitored=sum(times for _, times in self._runs) >= 2 * len(self._runs),
            )
            for order in self._orders or _ORDERS
        )

    @cached_property
    def _orders(self) -> set[DateOrder]:
        """The orders that some date could not be read without."""
        for cells in self._evidence:
            texts = set(_day_texts(set(cells())))
            if orders := {o for text in texts if len(days := _days(text)) == 1 for o in days}:
                return orders
        return set()


def _with_year_first(text: str) -> datetime | None:
    """The day that a short date means if its year comes first, unless that is yet to come."""
    day = _days(text, ["ymd"]).get("ymd") if _SHORT.search(text) else None
    return day if day and day <= datetime.now(UTC) + timedelta(days=1) else None


def _day_texts(cells: Iterable[Cell]) -> Iterator[str]:
    """The dates among the text cells, without their times."""
    return (_split(cell)[0] for cell in cells if isinstance(cell, str) and len(cell) <= 80)


def _from_count(count: float) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds. Never a year."""
    if 20_000 <= count < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(count * 86400))
    for unit in (1, 1000):
        if 1e8 <= count / unit < 5e9:
            return datetime.fromtimestamp(count / unit, UTC)
    raise ValueError
