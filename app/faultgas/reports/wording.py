"""How reports write dates, gases, places and priorities."""

from datetime import datetime, timedelta
from typing import NamedTuple, Self

from faultgas.diagnosis.memory import figure
from faultgas.domain.compartments import COMPARTMENT_NAMES, Compartment
from faultgas.domain.diagnosis import Quality
from faultgas.domain.faults import DESCRIPTIONS, Fault, Priority
from faultgas.domain.labels import PRIORITY_NAMES, QUALITY_NAMES
from faultgas.domain.values import read_time

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Grade(NamedTuple):
    """A priority as it is shown. `key` is one of PRIORITY_NAMES, and chooses the colour."""

    key: str
    label: str

    @classmethod
    def of(cls, priority: Priority | None, quality: Quality | None = "good") -> Self:
        """Only good data can say that all is well."""
        if priority == "none" and quality and quality != "good":
            return cls("unknown", QUALITY_NAMES[quality])
        return cls(priority or "unknown", PRIORITY_NAMES[priority or "unknown"])


def day(time: str | datetime | None) -> str:
    if time is None:
        return ""
    time = read_time(time)
    return f"{time.day} {time:%b} {time.year}"


def last_day(end: datetime) -> str:
    """Of a period, whose end is not part of it."""
    return day(end - timedelta(microseconds=1))


def moment(time: str | datetime | None) -> str:
    """Without the time of day where only a date was given."""
    clock = "" if time is None else f" {read_time(time):%H:%M}"
    return day(time) + clock.removesuffix(" 00:00")


def formula(gas: str) -> str:
    return gas.upper().translate(_SUBSCRIPTS)


def amount(value: float | str | None) -> str:
    """A value as it was reported. A dash is one that was not measured."""
    if value is None:
        return "–"
    if isinstance(value, str):
        return value
    return ("−" if round(value, 2) < 0 else "") + figure(abs(value))


def place_name(compartment: Compartment | None, position: str | None) -> str:
    name = COMPARTMENT_NAMES[compartment].capitalize() if compartment else ""
    return f"{name} {position}" if position else name


def fault_name(fault: Fault | None) -> str:
    if fault is None:
        return "No fault named"
    return DESCRIPTIONS[fault] + ("" if fault == "normal" else f" ({fault})")
