"""The order of priorities. No priority at all comes below `none`."""

from faultgas.domain.faults import PRIORITIES, Priority

RANK: dict[Priority | None, int] = {None: -1, **{p: rank for rank, p in enumerate(PRIORITIES)}}
ALARMS: tuple[Priority, ...] = ("investigate", "urgent")


def higher(one: Priority, other: Priority) -> Priority:
    return one if RANK[one] >= RANK[other] else other


def lower(one: Priority, other: Priority) -> Priority:
    return one if RANK[one] <= RANK[other] else other
