"""What one transformer's report says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from faultgas.alarms.alarm import Alarm
from faultgas.alarms.queries import AlarmQueries
from faultgas.diagnosis.periods import DAY, to_datetime
from faultgas.domain.diagnosis import Condition
from faultgas.domain.faults import Priority
from faultgas.domain.gases import ENGLISH_NAMES, KEY_GASES
from faultgas.domain.values import SOURCES, read_time
from faultgas.fleet.events import EventView
from faultgas.fleet.filters import Period, SampleFilter
from faultgas.fleet.paging import Page
from faultgas.fleet.queries import Queries
from faultgas.fleet.trend import QUANTITIES, Trend, TrendFilter, asset_trend
from faultgas.fleet.views import AssetView, PriorityChange, StoredSample
from faultgas.reports.charts import Line, Timeline, gas_chart
from faultgas.reports.duval import diagram_chart
from faultgas.reports.fleet import Doubt
from faultgas.reports.movement import place_of
from faultgas.reports.period import Span
from faultgas.reports.points import ppm_of
from faultgas.reports.wording import Grade, formula
from faultgas.standards.diagrams import Diagram, diagrams_for, point_in, positions

#: The newest samples of each source that are listed. The charts have them all.
LISTED = {"lab": 40, "monitor": 10}
#: The newest changes of priority that are listed. The charts' bands have them all.
LISTED_CHANGES = 40
CLOSE_UP = 30 * DAY
_TITLES = {"water": "Water", "furfural": "Furfural, ppb"} | {
    gas: f"{name.capitalize()} ({formula(gas)})" for gas, name in ENGLISH_NAMES.items()
}


class Entry(NamedTuple):
    """A line of the history. One of the three is set."""

    at: datetime
    event: EventView | None = None
    change: PriorityChange | None = None
    alarm: Alarm | None = None


@dataclass
class Part:
    """One compartment."""

    condition: Condition
    grade: Grade
    trend: Trend
    charts: list[Markup]
    #: A monitor's last days, where the charts are of much longer.
    close_up: list[Markup]
    #: The events that the charts mark, each with its number.
    marked: list[tuple[int, EventView]]
    diagrams: list[tuple[Diagram, Markup]]
    #: By source, newest first.
    samples: dict[str, Page[StoredSample]]

    @property
    def legend(self) -> dict[str, str]:
        """What the zones of its diagrams mean."""
        return {z: words for diagram, _ in self.diagrams for z, words in diagram["legend"].items()}


@dataclass
class AssetReport:
    span: Span
    #: As it was asked for.
    period: Period
    asset: AssetView
    doubt: Doubt
    #: Those that are not closed.
    alarms: list[Alarm]
    parts: list[Part]
    #: Newest first.
    history: list[Entry]
    #: How many earlier changes of priority the history leaves out.
    omitted: int


def asset_report(
    queries: Queries, alarms: AlarmQueries, asset_id: str, period: Period
) -> AssetReport:
    span, asset = Span.of(period, None), queries.asset(asset_id)
    name = asset["id"]
    changes, events = queries.priority_changes(None, None, name), span.events(queries, name)
    parts = [_part(queries, asset, one, period, changes, events) for one in asset["compartments"]]
    within = [change for change in changes if span.holds(read_time(change["at"]))]
    history = [
        *(Entry(read_time(event["at"]), event=event) for event in events),
        *(Entry(read_time(change["at"]), change=change) for change in within[:LISTED_CHANGES]),
        *(Entry(one["raised_at"], alarm=one) for one in alarms.during(span.start, span.end, name)),
    ]
    history.sort(key=lambda entry: entry.at, reverse=True)
    unreachable = name in alarms.unreachable()
    for part in parts:
        if unreachable and part.condition["channels"]:
            part.grade = Grade.of(part.condition["priority"], "stale")
    doubt, omitted = Doubt.of(asset["condition"], unreachable), len(within[LISTED_CHANGES:])
    return AssetReport(span, period, asset, doubt, alarms.standing(name), parts, history, omitted)


def _part(
    queries: Queries,
    asset: AssetView,
    condition: Condition,
    period: Period,
    changes: Sequence[PriorityChange],
    events: Sequence[EventView],
) -> Part:
    which = {
        "compartment": condition["compartment"],
        "position": condition["position"],
        "start": period.start,
        "end": period.end,
    }
    trend = asset_trend(queries, TrendFilter.model_validate(which | {"asset": asset["id"]}))
    samples: dict[str, Page[StoredSample]] = {}
    for source in SOURCES:
        newest = which | {"source": source, "order": "newest", "limit": LISTED[source]}
        page = queries.samples(asset["id"], SampleFilter.model_validate(newest))
        if page["items"]:
            samples[source] = page
    own = [event for event in reversed(events) if _marks(event, condition)]
    marked = list(enumerate(own, 1))
    marks = [(read_time(event["at"]).timestamp(), number) for number, event in marked]

    def charts(drawn: Trend, names: Sequence[str], also: Sequence[float] = ()) -> list[Markup]:
        if not drawn["series"]:
            return []
        times = [*(series["times"][end] for series in drawn["series"] for end in (0, -1)), *also]
        margin = (max(times) - min(times)) / 30 or DAY
        priorities = _priorities(condition, changes, min(times))
        timeline = Timeline(min(times) - margin, max(times) + margin, priorities, marks)
        return list(_charts(drawn, names, timeline))

    close_up = []
    if start := _start_of_close_up(trend):
        lately = TrendFilter.model_validate(which | {"asset": asset["id"], "start": start})
        close_up = charts(asset_trend(queries, lately), (*KEY_GASES, "co"))
    return Part(
        condition,
        Grade.of(condition["priority"], condition["quality"]),
        trend,
        charts(trend, QUANTITIES, [time for time, _ in marks]),
        close_up,
        marked,
        list(_diagrams(condition, trend)),
        samples,
    )


def _start_of_close_up(trend: Trend) -> datetime | None:
    """Among years of history, what a monitor did last month is a single stroke."""
    for series in trend["series"]:
        if series["source"] == "monitor":
            first, last = min(one["times"][0] for one in trend["series"]), series["times"][-1]
            return to_datetime(last - CLOSE_UP) if last - first > 4 * CLOSE_UP else None
    return None


def _priorities(
    condition: Condition, changes: Sequence[PriorityChange], first: float
) -> list[tuple[float, Priority | None]]:
    """From when each priority stood, beginning at `first`."""
    found, then = [], condition["priority"]
    for change in changes:
        at = read_time(change["at"]).timestamp()
        if at > first and place_of(change) == place_of(condition):
            found.append((at, change["after"]))
            then = change["before"]
    return [(first, then), *reversed(found)]


def _marks(event: EventView, condition: Condition) -> bool:
    compartment, position = place_of(event)
    here = compartment == condition["compartment"] and position in ("", place_of(condition)[1])
    return here and event["kind"] != "note"


def _charts(trend: Trend, names: Sequence[str], timeline: Timeline) -> Iterator[Markup]:
    for name in names:
        lines = []
        for series in trend["series"]:
            pairs = zip(series["times"], series["gases"][name], strict=True)
            if points := [(time, value) for time, value in pairs if value is not None]:
                lines.append(Line(series["source"], points))
        if lines:
            yield gas_chart(_TITLES[name], lines, trend["limits"].get(name, []), timeline)


def _diagrams(condition: Condition, trend: Trend) -> Iterator[tuple[Diagram, Markup]]:
    new = condition["increase"]["gases"] if condition["increase"] else {}
    ppm = [[ppm_of(gases, gas) for gas in KEY_GASES] for gases in (condition["gases"], new)]
    totals, increase = positions(np.array(ppm, dtype=float))
    paths = {series["source"]: series["path"] for series in trend["series"]}
    for diagram in diagrams_for(trend["methods"]) if trend["methods"] else ():
        path = paths.get(condition["source"] or "lab", []) if len(diagram["corners"]) == 3 else []
        if (present := point_in(diagram, totals)) or path:
            yield diagram, diagram_chart(diagram, path, present, point_in(diagram, increase))
