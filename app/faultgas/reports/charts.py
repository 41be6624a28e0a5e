"""Charts over time, as inline SVG. Their colours and line styles are in the style sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from markupsafe import Markup

from faultgas.diagnosis.memory import figure
from faultgas.domain.faults import Priority
from faultgas.domain.values import Source
from faultgas.reports.axes import time_ticks, value_ticks
from faultgas.reports.movement import rank

_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 16, 24, 24
_LABEL_WIDTH = 20
#: A monitor's line breaks at a gap of this many times its usual spacing, and of a 50th of the axis.
_GAP = 10
#: A laboratory's samples have a dot each, up to this many.
_MOST_DOTS = 120


class Line(NamedTuple):
    source: Source
    #: Unix times with their values, oldest first.
    points: Sequence[tuple[float, float]]


class Timeline(NamedTuple):
    """What all the charts of one compartment share. Times are Unix times."""

    first: float
    last: float
    #: From when each priority stood, oldest first.
    priorities: Sequence[tuple[float, Priority | None]] = ()
    #: The time and the number of each event, oldest first.
    events: Sequence[tuple[float, int]] = ()


@dataclass(frozen=True)
class _Frame:
    width: int
    height: int
    first: float
    last: float
    ticks: list[float]

    def x(self, time: float) -> float:
        share = (time - self.first) / (self.last - self.first)
        return round(_LEFT + min(max(share, 0), 1) * (self.width - _LEFT - _RIGHT), 1)

    def y(self, value: float) -> float:
        return round(_TOP + (1 - value / self.ticks[-1]) * (self.height - _TOP - _BOTTOM), 1)

    def level(self, value: float, kind: str) -> str:
        return f'<path class="{kind}" d="M{_LEFT} {self.y(value)}H{self.width - _RIGHT}"/>'

    def axes(self) -> Iterator[str]:
        for tick in self.ticks:
            yield self.level(tick, "grid")
            yield text(_LEFT - 4, self.y(tick) + 3, figure(tick), "end")
        for time, label in time_ticks(self.first, self.last, self.width // 55):
            yield f'<path class="grid" d="M{self.x(time)} {_TOP}V{self.y(0) + 9}"/>'
            yield text(self.x(time), self.height - 5, label, "middle")


def text(x: float, y: float, words: str, kind: str) -> str:
    return Markup('<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>').format(kind, x, y, words)


def svg(width: int, height: int, label: str, parts: Sequence[str]) -> Markup:
    """`parts` is trusted markup; words get into it only through `text`."""
    opening = Markup('<svg viewBox="0 0 {} {}" role="img" aria-label="{}">')
    return opening.format(width, height, label) + Markup("".join(parts) + "</svg>")


def gas_chart(
    title: str, lines: Sequence[Line], limits: Sequence[float | None], timeline: Timeline
) -> Markup:
    """The axis starts at 0 and takes in the first limit, so noise does not look like a rise."""
    values = [value for line in lines for _, value in line.points]
    highest = max(*values, next(filter(None, limits), 0))
    frame = _Frame(240, 150, timeline.first, timeline.last, value_ticks(highest))
    latest = figure(max(line.points[-1] for line in lines)[1])
    parts = [text(0, 10, title, "heading"), text(frame.x(frame.last), 10, latest, "latest end")]
    parts += frame.axes()
    spells = pairwise([*timeline.priorities, (frame.last, None)])
    for (start, priority), (end, _) in sorted(spells, key=lambda spell: rank(spell[0][1])):
        if priority and start < frame.last:
            width = max(frame.x(end) - frame.x(start), 1)  # A day's arc must show among decades.
            parts.append(_box(frame.x(start), frame.y(0) + 3, width, 4, priority))
    for limit, kind in zip(limits, ("first-limit", "second-limit"), strict=False):
        if limit and limit <= frame.ticks[-1]:
            parts.append(frame.level(limit, kind))
    parts += _events(frame, timeline.events)
    # The laboratory's dots go over the monitor's line.
    for line in sorted(lines, key=lambda line: line.source == "lab"):
        parts += _draw(frame, line)
    return svg(frame.width, frame.height, f"{title}, over time", parts)


def count_chart(counts: Sequence[tuple[float, Mapping[Priority, int]]], label: str) -> Markup:
    """Stacked steps: each count stands from its time until the next."""
    highest = max(sum(count.values()) for _, count in counts)
    frame = _Frame(720, 130, counts[0][0], counts[-1][0], value_ticks(highest, least_step=1))
    parts = [text(0, 10, label, "heading"), *frame.axes()]
    for (start, count), (end, _) in pairwise(counts):
        below = 0
        for priority, number in count.items():
            if number:
                top = frame.y(below + number)
                width = frame.x(end) - frame.x(start)
                parts.append(_box(frame.x(start), top, width - 1, frame.y(below) - top, priority))
            below += number
    return svg(frame.width, frame.height, label, parts)


def _box(x: float, y: float, width: float, height: float, kind: str) -> str:
    return f'<rect class="{kind}" x="{x}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"/>'


def _events(frame: _Frame, events: Sequence[tuple[float, int]]) -> Iterator[str]:
    """Those that lie close together share a label, such as 1–3."""
    groups: list[tuple[float, list[int]]] = []
    for time, number in events:
        if frame.first <= time <= frame.last:
            x = frame.x(time)
            yield f'<path class="event" d="M{x} {_TOP - 2}V{frame.y(0)}"/>'
            if not groups or x - groups[-1][0] > _LABEL_WIDTH:
                groups.append((x, []))
            groups[-1][1].append(number)
    for x, (first, *others) in groups:
        label = f"{first}–{others[-1]}" if others else str(first)
        yield text(x, _TOP - 4, label, "middle event-number")


def _draw(frame: _Frame, line: Line) -> Iterator[str]:
    times = [time for time, _ in line.points]
    gap = float("inf")
    if line.source == "monitor" and len(times) > 1:
        usual = median(later - earlier for earlier, later in pairwise(times))
        gap = max(_GAP * usual, (frame.last - frame.first) / 50)
    places = [f"{frame.x(time)} {frame.y(value)}" for time, value in line.points]
    # `h0` gives a lone reading a length, which its round cap then shows.
    steps = [
        f"L{place}" if n and times[n] - times[n - 1] <= gap else f"M{place}h0"
        for n, place in enumerate(places)
    ]
    yield f'<path class="{line.source}" d="{"".join(steps)}"/>'
    dotted = places if line.source == "lab" and len(places) <= _MOST_DOTS else places[-1:]
    yield f'<path class="{line.source} dots" d="{"".join(f"M{place}h0" for place in dotted)}"/>'
