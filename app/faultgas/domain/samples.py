"""A validated sample, and the one function that makes it from JSON, a file row or a stored row."""

import contextlib
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from typing_extensions import TypedDict

from faultgas.domain.errors import FieldError, InvalidInputError
from faultgas.domain.gas_keys import GAS_KEYS, resembled_gas, squeeze
from faultgas.domain.gases import (
    FAULT_GASES,
    GASES,
    KEY_GASES,
    MAX_PPM,
    detection_limit,
    read_concentration,
)

Source = Literal["lab", "monitor"]
SOURCES: tuple[Source, ...] = get_args(Source)

MAX_HISTORY = 1000
MAX_KEYS = 100
MAX_TEXT = 256
MAX_AGE_YEARS = 150
#: Full-scale values of 16-bit registers, which SCADA systems send for a failed channel.
SENTINELS = (32767.0, 65535.0)


class Notice(TypedDict):
    """A warning in a diagnosis. Programs match on `code`; `message` is for people."""

    code: str
    message: str


@dataclass(slots=True)
class Sample:
    """One oil sample or monitor reading."""

    #: In the order of GASES: NaN where missing, 0 where below detection.
    ppm: list[float]
    #: The text of each gas that was reported as a non-detect.
    non_detects: dict[str, str] | None = None
    id: str | int | None = None
    #: In UTC.
    sampled_at: datetime | None = None
    age_years: float | None = None
    fluid: str = "mineral"
    compartment: str = "main_tank"
    source: Source | None = None
    history: Sequence["Sample"] = ()
    warnings: tuple[Notice, ...] = ()

    @property
    def has_signal(self) -> bool:
        """False when every gas supplied is a numeric 0, as when a monitor is down."""
        return self.ppm[0] > 0 or bool(self.non_detects) or any(ppm > 0 for ppm in self.ppm)

    @property
    def in_scope(self) -> bool:
        """Whether the limits and the training data cover this fluid and compartment."""
        return self.fluid == "mineral" and self.compartment == "main_tank"

    @property
    def usable(self) -> bool:
        """Whether it says anything about the oil in the main tank, and so can be history."""
        return self.has_signal and self.in_scope

    def reported(self) -> dict[str, float | str]:
        """The gases as they were reported, without the missing ones."""
        gases = {gas: ppm for gas, ppm in zip(GASES, self.ppm, strict=True) if ppm == ppm}
        return {**gases, **(self.non_detects or {})}

    def fields(self) -> dict[str, float | int | str]:
        """What `parse_sample` would make this sample from, without its history."""
        details = {
            "id": self.id,
            "sampled_at": write_time(self.sampled_at) if self.sampled_at else None,
            "age_years": self.age_years,
            "fluid": None if self.fluid == "mineral" else self.fluid,
            "compartment": None if self.compartment == "main_tank" else self.compartment,
            "source": self.source,
        }
        return self.reported() | {
            name: value for name, value in details.items() if value is not None
        }

    def upper_bounds(self) -> list[float]:
        """`ppm`, with each non-detect at the limit that it states."""
        if not self.non_detects:
            return self.ppm
        bounds = self.ppm.copy()
        for gas, text in self.non_detects.items():
            bounds[_GAS_INDEX[gas]] = detection_limit(text) or 0.0
        return bounds


def parse_sample(fields: object, max_history: int = MAX_HISTORY) -> Sample:
    """Validate a sample's fields. InvalidInputError lists every wrong one."""
    if not isinstance(fields, dict):
        raise InvalidInputError("A sample must be a JSON object of gases in ppm.")
    if len(fields) > MAX_KEYS:
        raise InvalidInputError(f"A sample may have at most {MAX_KEYS} keys.")
    sample = Sample([math.nan] * len(GASES))
    errors: list[FieldError] = []
    given: dict[str, str] = {}
    unknown: list[str] = []
    history = None
    for key, value in fields.items():
        name = key if key in _CANONICAL else _SPELLINGS.get(squeeze(key[:80]))
        if name is None:
            unknown.append(key)
            continue
        if value is None:
            continue
        if name in given:
            errors.append(_error(key, f"{name} is given twice, as {given[name]!r} and {key!r}"))
            continue
        given[name] = key
        index = _GAS_INDEX.get(name)
        try:
            if index is None:
                if name == "history":
                    history = value
                else:
                    setattr(sample, name, _DETAILS[name](value))
            elif type(value) in (float, int) and 0 <= value <= MAX_PPM and value not in SENTINELS:
                sample.ppm[index] = value + 0.0
            else:
                _set_unusual_gas(sample, name, value)
        except ValueError as cause:
            errors.append(_error(key, f"{name} {cause}"))
    for key in unknown:
        if (gas := resembled_gas(key[:40])) and gas not in given:
            errors.append(_error(key, f"{key[:40]!r} is unknown and {gas} is absent; use {gas!r}"))
        else:
            _warn(sample, "unknown_key", f"The key {key[:40]!r} is unknown and was ignored.")
    if not errors and all(map(math.isnan, sample.ppm[: len(FAULT_GASES)])):
        detail = f"no gas is reported; give at least one of {', '.join(FAULT_GASES)} in ppm"
        errors.append(FieldError(pointer="", detail=detail))
    if history is not None and not errors:
        errors = _set_history(sample, history, given["history"], max_history)
    if errors:
        raise InvalidInputError("; ".join(error["detail"] for error in errors), errors)
    return sample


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


def _read_age(value: object) -> float:
    with contextlib.suppress(ValueError):
        years = read_concentration(value)
        if isinstance(years, float) and years <= MAX_AGE_YEARS:
            return years
    raise ValueError(f"must be a number of years from 0 to {MAX_AGE_YEARS}")


def read_word(value: object) -> str:
    word = "_".join(read_text(value).lower().replace("-", " ").split())
    if not word:
        raise ValueError("must not be empty")
    return _SYNONYMS.get(word, word)


def _read_source(value: object) -> str:
    source = read_word(value)
    if source not in SOURCES:
        raise ValueError("must be 'lab' or 'monitor'")
    return source


def _set_unusual_gas(sample: Sample, gas: str, value: object) -> None:
    try:
        reading = read_concentration(value)
    except ValueError as cause:
        if gas in KEY_GASES:
            raise
        # One bad optional channel must not hide an arc.
        _warn(sample, "invalid_optional_gas", f"{gas} {cause}; it counts as missing.")
        return
    if isinstance(reading, str):
        sample.non_detects = {**(sample.non_detects or {}), gas: reading}
        reading = 0.0
    elif reading in SENTINELS:
        message = f"{gas} is {reading:.0f}, which many systems send for a failed channel."
        _warn(sample, "possible_sentinel", message)
    sample.ppm[_GAS_INDEX[gas]] = reading


def _set_history(sample: Sample, entries: object, key: str, limit: int) -> list[FieldError]:
    if not isinstance(entries, list):
        return [_error(key, "history must be a list of earlier samples")]
    if len(entries) > limit:
        detail = f"history may hold at most {limit:,} entries"
        return [_error(key, detail if limit else "a history entry may not have its own history")]
    if not entries:
        return []
    if sample.sampled_at is None:
        return [_error("sampled_at", "sampled_at is required with a history")]
    earlier = []
    warnings: dict[str, Notice] = {}
    for index, entry in enumerate(entries):
        try:
            past = parse_sample(entry, max_history=0)
            if past.sampled_at is None or past.sampled_at > sample.sampled_at:
                detail = "sampled_at is required, and must be earlier than the sample's"
                raise InvalidInputError.at("sampled_at", detail)
        except InvalidInputError as wrong:
            return [
                FieldError(
                    pointer=f"{_pointer(key)}/{index}{error['pointer']}",
                    detail=f"history entry {index}: {error['detail']}",
                )
                for error in wrong.errors
            ]
        if past.sampled_at == sample.sampled_at:
            _warn(past, "history_ignored", "It has the sample's own time and was left out.")
        elif past.source and sample.source and past.source != sample.source:
            _warn(past, "history_ignored", "Laboratory and monitor values are not compared.")
        else:
            earlier.append(past)
        for warning in past.warnings:
            message = f"History entry {index}: {warning['message']}"
            warnings.setdefault(warning["code"], Notice(code=warning["code"], message=message))
    sample.history = earlier
    sample.warnings += tuple(warnings.values())
    return []


def _warn(sample: Sample, code: str, message: str) -> None:
    sample.warnings += (Notice(code=code, message=message),)


def _pointer(key: str) -> str:
    printable = key[:MAX_TEXT].encode(errors="replace").decode()
    return "/" + printable.replace("~", "~0").replace("/", "~1")


def _error(key: str, detail: str) -> FieldError:
    return FieldError(pointer=_pointer(key), detail=detail)


_SURROGATE = re.compile("[\ud800-\udfff]")
_SYNONYMS = {
    "mineral_oil": "mineral",
    "main": "main_tank",
    "maintank": "main_tank",
    "laboratory": "lab",
    "online": "monitor",
}
_GAS_INDEX = {gas: index for index, gas in enumerate(GASES)}
_DETAILS: dict[str, Callable[[object], Any]] = {
    "id": read_id,
    "sampled_at": read_time,
    "age_years": _read_age,
    "fluid": read_word,
    "compartment": read_word,
    "source": _read_source,
}
_CANONICAL = frozenset((*GASES, *_DETAILS, "history"))
_SPELLINGS = {squeeze(name): name for name in _CANONICAL} | GAS_KEYS
