"""The time that a report covers, and what was recorded in it."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from faultgas.domain.errors import InvalidInputError
from faultgas.fleet.events import EventView
from faultgas.fleet.filters import EventFilter, Period
from faultgas.fleet.queries import Queries

#: Before any sample: gas analysis is younger than this.
EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)


class Span(NamedTuple):
    """`end` is not part of it, and is never in the future."""

    start: datetime
    end: datetime
    #: When the report was made.
    now: datetime

    @classmethod
    def of(cls, period: Period, usual: timedelta | None) -> Self:
        """Without a start, it lasts `usual`, or else goes back to the first sample."""
        now = datetime.now(UTC)
        end = max(min(period.end or now, now), EARLIEST)
        start = max(period.start or (end - usual if usual else EARLIEST), EARLIEST)
        if start >= end:
            raise InvalidInputError.at("start", "start must be in the past, and before end")
        return cls(start, end, now)

    def holds(self, time: datetime | None) -> bool:
        return time is not None and self.start <= time < self.end

    def events(self, queries: Queries, asset: str | None = None) -> list[EventView]:
        """Newest first."""
        wanted = EventFilter(start=self.start, end=self.end, asset=asset, limit=10_000)
        found: list[EventView] = []
        while True:
            page = queries.events(wanted)
            found += page["items"]
            if not page["next"]:
                return found
            wanted = wanted.model_copy(update={"after": page["next"]})
