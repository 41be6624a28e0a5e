"""What the fleet's report says. The page and the workbook are both made from it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple, Self

from faultgas.alarms.alarm import Alarm
from faultgas.alarms.queries import AlarmQueries
from faultgas.domain.diagnosis import CompartmentOutline, Condition, Quality
from faultgas.domain.faults import Priority
from faultgas.domain.labels import CHANNEL_STATE_NAMES
from faultgas.domain.values import read_time
from faultgas.fleet.events import EventView
from faultgas.fleet.filters import Period
from faultgas.fleet.queries import DUE_SOON, Queries
from faultgas.fleet.views import AssetView, PriorityChange
from faultgas.reports.movement import Direction, Movement, movement, rank
from faultgas.reports.period import Span
from faultgas.reports.wording import Grade, day

USUAL_PERIOD = timedelta(days=30)
#: The chart of counts has this many steps.
_STEPS = 30
_COUNTED: tuple[Priority, ...] = ("urgent", "investigate")


class Doubt(NamedTuple):
    """How far an asset's data can be trusted, and if it cannot, why."""

    quality: Quality | None
    cause: str = ""

    @classmethod
    def of(cls, condition: Condition | None, unreachable: bool) -> Self:
        if unreachable:
            return cls("stale", "Its monitor cannot be read.")
        if condition is None:
            return cls(None, "It has no sample.")
        quality = condition["quality"]
        if quality == "stale":
            since = day(condition["monitor_seen_at"])
            return cls(quality, f"Its monitor has sent nothing usable since {since}.")
        if condition["priority"] is None:
            return cls(quality, condition["reason"] or "Its samples cannot be judged.")
        if quality == "suspect":
            faults = [w["message"] for w in condition["warnings"] if w["code"] == "monitor_channel"]
            states = [
                one["state"] for one in condition["channels"].values() if one["state"] != "good"
            ]
            if len(states) > 2:  # A sentence on each would fill a paragraph.
                words = " or ".join(
                    sorted({CHANNEL_STATE_NAMES[state].lower() for state in states})
                )
                faults = [f"{len(states)} of its monitor's channels are {words}."]
            return cls(
                quality, " ".join(faults) or "A gas of its latest sample has no valid value."
            )
        return cls(quality, "Not all five gases are measured." if quality == "partial" else "")


@dataclass(slots=True)
class Row:
    """One transformer. It keeps little of a condition, which is large."""

    asset: AssetView
    doubt: Doubt
    movement: Movement
    open_alarms: int
    #: Worst first. The fields below are of the first, but for the dates, which are the asset's.
    compartments: Sequence[CompartmentOutline] = ()
    advice: str = ""
    gases: Mapping[str, float | str] = field(default_factory=dict)
    last_sampled_at: str | None = None
    resample_by: str | None = None
    overdue: bool = False

    @property
    def worst(self) -> CompartmentOutline | None:
        return self.compartments[0] if self.compartments else None

    @property
    def priority(self) -> Priority | None:
        return self.compartments[0]["priority"] if self.compartments else None

    @property
    def grade(self) -> Grade:
        return Grade.of(self.priority, self.doubt.quality)


@dataclass
class FleetReport:
    span: Span
    #: Worst first.
    rows: list[Row]
    #: Those that were raised, escalated or ended in the period; worst first.
    alarms: list[Alarm]
    events: list[EventView]
    #: Of each compartment, newest first.
    changes: list[PriorityChange]

    @cached_property
    def grades(self) -> Counter[str]:
        return Counter(
            "unconfirmed" if (row.priority, row.grade.key) == ("none", "unknown") else row.grade.key
            for row in self.rows
        )

    @cached_property
    def at_the_start(self) -> Counter[Priority | None]:
        return Counter(row.movement.first for row in self.rows)

    @cached_property
    def needing_attention(self) -> list[Row]:
        return [row for row in self.rows if row.priority in _COUNTED]

    @cached_property
    def doubtful(self) -> list[Row]:
        return [row for row in self.rows if row.doubt.cause and row.asset["in_service"]]

    @cached_property
    def due(self) -> list[Row]:
        """Overdue or soon due: the worst first, and then the longest due."""
        soon = (self.span.now + DUE_SOON).date().isoformat()
        rows = [r for r in self.rows if r.asset["in_service"] and (r.resample_by or soon) < soon]
        return sorted(rows, key=lambda row: (-rank(row.priority), row.resample_by))

    def moved(self, direction: Direction) -> list[Row]:
        rows = [row for row in self.rows if row.movement.direction == direction]
        return sorted(rows, key=lambda row: -rank(row.movement.last))

    def counts(self) -> list[tuple[float, dict[Priority, int]]]:
        """For each step of the period, how many units had each priority as their worst in it."""
        start, length = self.span.start, (self.span.end - self.span.start) / _STEPS
        counts = [dict.fromkeys(_COUNTED, 0) for _ in range(_STEPS + 1)]
        for row in self.rows:
            worst = [row.movement.first] * _STEPS
            for at, priority in row.movement.steps:
                index = min(int((at - start) / length), _STEPS - 1)
                worst[index] = max(worst[index], priority, key=rank)
                worst[index + 1 :] = [priority] * (_STEPS - index - 1)
            for count, priority in zip(counts, worst, strict=False):
                if priority in count:
                    count[priority] += 1
        return [((start + n * length).timestamp(), count) for n, count in enumerate(counts)]


def fleet_report(queries: Queries, alarms: AlarmQueries, period: Period) -> FleetReport:
    span = Span.of(period, USUAL_PERIOD)
    changes = queries.priority_changes(span.start, None)
    by_asset = defaultdict(list)
    for change in changes:
        by_asset[change["asset"]].append(change)
    open_alarms, unreachable = alarms.unacknowledged(), alarms.unreachable()
    rows = []
    for asset in queries.every_asset():
        name, condition = asset["id"], asset["condition"]
        moved = movement(asset["compartments"], by_asset.get(name, ()), span.end)
        row = Row(asset, Doubt.of(condition, name in unreachable), moved, open_alarms.get(name, 0))
        if condition:
            row.compartments, row.advice = condition["compartments"], condition["advice"]
            row.gases, row.last_sampled_at = condition["gases"], condition["last_sampled_at"]
            row.resample_by, row.overdue = condition["resample_by"], condition["overdue"]
        asset["condition"], asset["compartments"] = None, []
        rows.append(row)
    # What cannot be vouched for comes before what is well.
    rows.sort(key=lambda row: row.grade.key == "none")
    news = [
        alarm
        for alarm in alarms.during(span.start, span.end)
        if any(map(span.holds, (alarm["raised_at"], alarm["escalated_at"], alarm["ended_at"])))
    ]
    news.sort(key=lambda alarm: (rank(alarm["priority"]), alarm["raised_at"]), reverse=True)
    within = [change for change in changes if span.holds(read_time(change["at"]))]
    return FleetReport(span, rows, news, span.events(queries), within)
