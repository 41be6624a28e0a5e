"""How reports write dates, gases, places and priorities."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from markupsafe import Markup

from faultgas.diagnosis.memory import figure
from faultgas.domain.compartments import COMPARTMENT_NAMES, Compartment
from faultgas.domain.diagnosis import CompartmentOutline, Quality
from faultgas.domain.faults import DESCRIPTIONS, Fault, Priority
from faultgas.domain.labels import PRIORITY_NAMES, QUALITY_NAMES
from faultgas.domain.values import read_time

_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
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


def moment(time: str | datetime | None, midnight: bool = False) -> str:
    """Midnight usually means that only a date was given, and is left out."""
    clock = "" if time is None else f" {read_time(time):%H:%M}"
    return day(time) + (clock if midnight else clock.removesuffix(" 00:00"))


def sentence(text: str) -> str:
    """One of the service's sentences, with its dates written as the report's are."""

    def rewrite(found: re.Match[str]) -> str:
        try:
            return day(found[0]).replace(" ", "\N{NO-BREAK SPACE}")
        except ValueError:  # A user's name for a bushing, say, may only look like a date.
            return found[0]

    return _ISO_DATE.sub(rewrite, text)


def formula(gas: str) -> str:
    return gas.upper().translate(_SUBSCRIPTS)


def amount(value: float | str | None, rounded: bool = True) -> str:
    """A dash is a value that was not measured."""
    if value is None:
        return "–"
    if isinstance(value, str):
        return value
    digits = figure(abs(value)) if rounded else f"{abs(value):,.7g}"
    return "−" + digits if value < 0 and digits != "0" else digits


def place_name(compartment: Compartment | None, position: str | None) -> str:
    name = COMPARTMENT_NAMES[compartment].capitalize() if compartment else ""
    return f"{name} {position}" if position else name


def fault_name(fault: Fault | None) -> str:
    if fault is None:
        return "No fault named"
    return DESCRIPTIONS[fault] + ("" if fault == "normal" else f" ({fault})")


def trouble(condition: CompartmentOutline) -> str:
    """The fault of a unit that needs action. Worn paper, say, has none, and is not "No fault"."""
    named = condition["priority"] not in (None, "none") and condition["fault"] not in (
        None,
        "normal",
    )
    return fault_name(condition["fault"]) if named else ""


def css_string(text: str) -> Markup:
    """Every character is escaped, so none can end the string or the style sheet."""
    return Markup('"' + "".join(f"\\{ord(letter):06x}" for letter in text) + '"')
