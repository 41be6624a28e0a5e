"""Readers of a sample's details. Each raises ValueError, worded to follow the field's name."""

import contextlib
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal, TypeVar, get_args

from faultgas.domain.compartments import (
    COMPARTMENTS,
    TAP_CHANGERS,
    Compartment,
    TapChanger,
    compartment_named,
    tap_changer_named,
)
from faultgas.domain.fluids import FLUIDS, Fluid, fluid_named
from faultgas.domain.gases import read_concentration

Source = Literal["lab", "monitor"]
SOURCES: tuple[Source, ...] = get_args(Source)

Choice = TypeVar("Choice", bound=str)

MAX_TEXT = 256
MAX_AGE_YEARS = 150

_SURROGATE = re.compile("[\ud800-\udfff]")
_SOURCE_WORDS: dict[str, Source] = {
    "lab": "lab",
    "laboratory": "lab",
    "monitor": "monitor",
    "online": "monitor",
}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_id(value: object) -> str | int:
    """A sample's `id`, which is echoed and so must be writable as JSON."""
    return value if type(value) is int and abs(value) < 2**63 else read_text(value)


def read_text(value: object) -> str:
    """A short string that UTF-8 can encode."""
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise ValueError(f"must be text of at most {MAX_TEXT} characters")
    if not value.isascii() and _SURROGATE.search(value):
        raise ValueError("must be valid Unicode, without lone surrogates")
    return value


def read_time(value: object) -> datetime:
    """An ISO 8601 date or time, in UTC. One without an offset is taken to be in UTC."""
    try:
        time = (
            value
            if isinstance(value, datetime)
            else datetime.fromisoformat(read_text(value).strip())
        )
        return time.astimezone(UTC) if time.tzinfo else datetime.combine(time, time.time(), UTC)
    except (ValueError, OverflowError):
        raise ValueError("must be an ISO 8601 date or time, such as 2026-03-14T09:30:00Z") from None


def write_time(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")


def read_age(value: object) -> float:
    with contextlib.suppress(ValueError):
        years = read_concentration(value)
        if isinstance(years, float) and years <= MAX_AGE_YEARS:
            return years
    raise ValueError(f"must be a number of years from 0 to {MAX_AGE_YEARS}")


def read_source(value: object) -> Source:
    source = _SOURCE_WORDS.get(read_text(value).strip().lower())
    if source is None:
        raise ValueError("must be 'lab' or 'monitor'")
    return source


def read_fluid(value: object) -> Fluid:
    return _read_choice(value, fluid_named, FLUIDS)


def read_compartment(value: object) -> Compartment:
    return _read_choice(value, compartment_named, COMPARTMENTS)


def read_tap_changer(value: object) -> TapChanger:
    return _read_choice(value, tap_changer_named, TAP_CHANGERS)


def read_position(value: object) -> str | None:
    """Text such as `H1`, or a whole number. Blank text is no position."""
    return " ".join(str(read_id(value)).split()) or None


def read_truth(value: object) -> bool:
    truth = _TRUTHS.get(str(value).strip().lower()) if isinstance(value, str | int) else None
    if truth is None:
        raise ValueError("must be true or false")
    return truth


def _read_choice(
    value: object, named: Callable[[str], Choice | None], choices: tuple[Choice, ...]
) -> Choice:
    text = read_text(value)
    choice = named(text)
    if choice is None:
        raise ValueError(f"must be one of {', '.join(choices)}, not {text[:40]!r}")
    return choice
