"""Paper ageing: furfural as a degree of polymerisation, its trend, and its finding."""

from datetime import UTC, datetime
from functools import lru_cache
from statistics import linear_regression

from msgspec.structs import replace

from faultgas.diagnosis.memory import SECONDS_A_DAY, Check, Memory, figure
from faultgas.domain.faults import PRIORITIES
from faultgas.domain.paper import Paper
from faultgas.standards.paper import END_OF_LIFE, RELATION, degree_of_polymerisation
from faultgas.standards.profiles import Profile

#: The trend is fitted to so many values. A resample within a month replaces the one before.
TREND_POINTS = 8
RESAMPLE_DAYS = 30
TREND_SPAN_DAYS = 180


def with_furfural(memory: Memory, day: float | None, ppb: float) -> Memory:
    points = () if memory.treated else memory.furfural
    if len(points) > 1 and (points[-1][0] or 0) - (points[-2][0] or 0) < RESAMPLE_DAYS:
        points = points[:-1]
    highest = sorted((*memory.highest_furfural, ppb), reverse=True)[:2]
    points = (*points, (day, ppb))[-TREND_POINTS:]
    return replace(memory, furfural=points, highest_furfural=tuple(highest), treated=False)


def paper_of(memory: Memory) -> Paper | None:
    """The paper as of the latest furfural value, or None if there has been none."""
    if not memory.furfural:
        return None
    day, ppb = memory.furfural[-1]
    date = None if day is None else datetime.fromtimestamp(round(day * SECONDS_A_DAY), UTC).date()
    return Paper(
        furfural=ppb,
        sampled_on=date.isoformat() if date else None,
        degree_of_polymerisation=_degree(ppb),
        relation=RELATION,
        trend_per_year=_trend(memory.furfural),
        lowest=_degree(_ageing(memory)),
    )


def check_paper(profile: Profile, memory: Memory) -> Check:
    """Judge a memory that holds furfural, by a profile that has limits for it."""
    ppb, latest = _ageing(memory), memory.furfural[-1][1]
    passed = [limit for limit in profile.furfural if ppb > limit.value]
    if not passed:
        return Check("furfural", "none", ppb, "")
    subject = f"Furfural is {figure(ppb)} ppb"
    if ppb > latest:
        subject = f"Furfural is {figure(latest)} ppb but has twice reached {figure(ppb)}"
    trend = _trend(memory.furfural)
    falling = f", falling by {figure(-trend)} a year" if trend and trend <= -1 else ""
    reason = (
        f"{subject}, over {figure(passed[-1].value)} ({passed[-1].source}): the paper's degree of "
        f"polymerisation is about {degree_of_polymerisation(ppb):.0f}{falling}, and its life ends "
        f"near {END_OF_LIFE}."
    )
    return Check("furfural", PRIORITIES[len(passed)], ppb, reason)


def _ageing(memory: Memory) -> float:
    """The furfural that counts. Paper does not recover, but one wrong value must not last."""
    return max((memory.furfural[-1][1], *memory.highest_furfural[1:]))


def _degree(ppb: float) -> float | None:
    return round(degree_of_polymerisation(ppb), 1) if ppb > 0 else None


@lru_cache(maxsize=4096)  # A sample's check and its diagnosis both need it.
def _trend(furfural: tuple[tuple[float | None, float], ...]) -> float | None:
    points = [(day, ppb) for day, ppb in furfural if day is not None and ppb > 0]
    if not points or points[-1][0] - points[0][0] < TREND_SPAN_DAYS:
        return None
    years = [day / 365.25 for day, _ in points]
    degrees = [degree_of_polymerisation(ppb) for _, ppb in points]
    return round(linear_regression(years, degrees).slope, 1)
