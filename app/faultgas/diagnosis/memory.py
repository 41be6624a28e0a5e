"""What the checks of `checks.py` answer, and what they keep from one sample to the next."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from faultgas.domain.faults import Priority
from faultgas.domain.samples import Sample

SECONDS_A_DAY = 86_400


class Check(NamedTuple):
    """A judgement of something other than the rise of one gas."""

    name: str
    priority: Priority
    value: float
    reason: str


class Raised(NamedTuple):
    """A check's last alarm, and how much there then was of the gas that it rests on."""

    priority: Priority
    day: float
    ppm: float


class Memory(Struct, frozen=True, omit_defaults=True):
    """For one compartment and source. Times are in days since 1970; None is undated."""

    #: By check: its latest priority and value, and the value that a `baseline` event accepted.
    latest: dict[str, tuple[Priority, float]] = {}
    accepted: dict[str, float] = {}
    raised: dict[str, Raised] = {}
    #: The time, ethylene-to-acetylene ratio and ethylene of recent samples that raised no alarm.
    ratios: tuple[tuple[float, float, float], ...] = ()
    #: The first and last times of a tap changer that has shown no switching gas.
    quiet: tuple[float, float] | None = None
    switches_in_oil: bool = False
    #: A bushing's latest level of each gas that is far over its limit.
    bushing_gases: dict[str, float] = {}
    #: The time and ppb of recent furfural values, and the two highest ever.
    furfural: tuple[tuple[float | None, float], ...] = ()
    highest_furfural: tuple[float, ...] = ()
    #: The oil has been treated since the last of them.
    treated: bool = False


def day_of(sample: Sample) -> float | None:
    return sample.sampled_at.timestamp() / SECONDS_A_DAY if sample.sampled_at else None


@lru_cache(maxsize=8192)
def figure(value: float) -> str:
    """A number for a sentence: 0.33, 2.5, 14 or 3,518."""
    if value >= 10:
        return str(round(value)) if value < 999 else f"{value:,.0f}"
    return f"{round(value, 2):g}"


def thousandths(value: float) -> float:
    """Rounded to three places, in a third of the time that `round(value, 3)` takes."""
    return round(value * 1000) / 1000
