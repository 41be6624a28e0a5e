"""An asset's condition in brief: what the fleet is sorted by, and what alarms follow."""

import math
import zlib
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple, Self

import msgspec
import orjson
from msgspec import Struct
from sqlalchemy import Connection

from faultgas.db.schema import to_ticks
from faultgas.diagnosis.conditions import at_time, worst_of
from faultgas.diagnosis.ranks import ALARMS
from faultgas.domain.diagnosis import AnyCondition, Condition, Quality, ShortCondition
from faultgas.domain.faults import PRIORITIES, Fault, Priority

#: The most urgent first. An asset without a priority sorts last.
BY_URGENCY: tuple[Priority | None, ...] = (*reversed(PRIORITIES), None)
URGENCY = {priority: n for n, priority in enumerate(BY_URGENCY)}

_EVE_OF_1970 = date(1969, 12, 31)
_read_short_condition = msgspec.json.Decoder(ShortCondition).decode


class Standing(NamedTuple):
    """Its fields are columns of `assets`. None of them changes with the clock."""

    urgency: int = URGENCY[None]
    severity: float = 0.0
    fault: Fault | None = None
    #: Never `stale`.
    quality: Quality | None = None
    since: int | None = None
    last_sampled_at: int | None = None
    #: None if there is no monitor to wait for.
    monitor_seen_at: int | None = None
    #: The end of the day by which a sample is due. None for a unit out of service.
    overdue_at: int | None = None
    gist: int = 0
    in_service: bool = True

    @classmethod
    def of(cls, compartments: Sequence[Condition], in_service: bool) -> Self:
        if not compartments:
            return cls(in_service=in_service)
        condition = worst_of(compartments) if len(compartments) > 1 else compartments[0]
        due = condition["resample_by"] if in_service else None
        return cls(
            URGENCY[condition["priority"]],
            float(condition["severity"]),
            condition["fault"],
            condition["quality"],
            _ticks(condition["since"]),
            _ticks(condition["last_sampled_at"]),
            _ticks(condition["monitor_seen_at"]),
            None if due is None else to_ticks(date.fromisoformat(due) - _EVE_OF_1970),
            _gist(compartments),
            in_service,
        )

    @property
    def priority(self) -> Priority | None:
        return BY_URGENCY[self.urgency]

    def stale(self, now: int, stale_after: int) -> bool:
        return self.monitor_seen_at is not None and self.monitor_seen_at < now - stale_after

    def overdue(self, now: int) -> bool:
        return self.overdue_at is not None and self.overdue_at <= now

    def differs(self, other: "Standing", now: int, stale_after: int) -> bool:
        """Whether more has changed than a routine reading changes."""
        return (
            (self.gist, self.in_service) != (other.gist, other.in_service)
            or self.stale(now, stale_after) != other.stale(now, stale_after)
            or self.overdue(now) != other.overdue(now)
        )


class Change(Struct, gc=False):
    """An asset that is new or deleted, or whose standing `differs`."""

    asset: str
    demo: bool
    #: None for a new asset, and for a deleted one.
    before: Standing | None
    after: Standing | None
    #: Each compartment's condition, as JSON. Few watchers need them all.
    stored: Sequence[bytes]
    stale_after: timedelta

    @property
    def in_service(self) -> bool:
        return self.after is not None and self.after.in_service

    @property
    def conditions(self) -> list[ShortCondition]:
        """Each compartment's as of now, worst first. Each use reads them anew."""
        own = list(map(_read_short_condition, self.stored))
        if len(own) > 1:
            return present_conditions(own, self.in_service, self.stale_after)[1]
        return [_as_of_now(one, self.in_service, self.stale_after) for one in own]


#: Called inside the transaction that makes the changes, with their assets locked.
Watcher = Callable[[Connection, Sequence[Change]], None]


def present_conditions(
    own: Sequence[AnyCondition], in_service: bool, stale_after: timedelta
) -> tuple[AnyCondition | None, list[AnyCondition]]:
    """An asset's condition as of now, and each of its compartments', worst first."""
    if not own:
        return None, []
    whole = _as_of_now(worst_of(own), in_service, stale_after)
    by_place = {(c["compartment"], c["position"]): c for c in own}
    ranked = (by_place[c["compartment"], c["position"]] for c in whole["compartments"])
    return whole, [_as_of_now(condition, in_service, stale_after) for condition in ranked]


def _as_of_now(condition: AnyCondition, in_service: bool, stale_after: timedelta) -> AnyCondition:
    condition = at_time(condition, datetime.now(UTC), stale_after)
    if not in_service:  # Nobody samples it.
        for found in (condition, *condition["compartments"]):
            found["overdue"] = False
    return condition


def _gist(conditions: Sequence[Condition]) -> int:
    """A digest of all that may raise, escalate or end an alarm, apart from the clock."""
    parts = []
    for c in conditions:
        bad = [gas for gas, channel in c["channels"].items() if channel["state"] != "good"]
        alarming = c["priority"] in ALARMS
        size = int(2 * math.log2(1 + c["severity"])) if alarming else 0
        place = c["compartment"], c["position"]
        unconfirmed = any(warning["code"] == "unconfirmed_reading" for warning in c["warnings"])
        parts.append((place, c["priority"], c["fault"], c["quality"], bad, size, unconfirmed))
    return zlib.crc32(orjson.dumps(parts))


@lru_cache(maxsize=1024)  # A condition's times are often one and the same.
def _ticks(time: str | None) -> int | None:
    return None if time is None else to_ticks(datetime.fromisoformat(time))
