"""A validated sample, and the one function that makes it from JSON, a file row or a stored row."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct
from typing_extensions import TypedDict

from faultgas.domain.channels import ALL_NINES, CHANNELS, GAS_INDEX, fail_all_nines, set_channel
from faultgas.domain.compartments import (
    Compartment,
    TapChanger,
    position_named,
    tap_changer_named,
)
from faultgas.domain.errors import FieldError, InvalidInputError
from faultgas.domain.fluids import Fluid
from faultgas.domain.gas_keys import GAS_KEYS, resembled_gas, squeeze
from faultgas.domain.gases import (
    FAULT_GASES,
    GASES,
    detection_limit,
)
from faultgas.domain.values import (
    MAX_TEXT,
    Source,
    read_age,
    read_compartment,
    read_fluid,
    read_id,
    read_position,
    read_source,
    read_tap_changer,
    read_time,
    read_truth,
    write_time,
)

MAX_HISTORY = 1000
MAX_KEYS = 100

_NO_GASES = (math.nan,) * len(GASES)


class Notice(TypedDict):
    """A warning in a diagnosis. Programs match on `code`; `message` is for people."""

    code: str
    message: str


class Sample(Struct, gc=False):
    """One oil sample or monitor reading."""

    #: In the order of GASES: NaN where missing or failed, 0 where below detection.
    ppm: list[float]
    #: The text of each gas that was reported as a non-detect.
    non_detects: dict[str, str] | None = None
    id: str | int | None = None
    #: In UTC.
    sampled_at: datetime | None = None
    age_years: float | None = None
    fluid: Fluid = "mineral"
    compartment: Compartment = "main_tank"
    source: Source | None = None
    history: Sequence["Sample"] = ()
    warnings: tuple[Notice, ...] = ()
    #: False where `fluid` is only the default.
    fluid_given: bool = False
    position: str | None = None
    tap_changer: TapChanger | None = None
    #: Whether the main tank shares oil or gas with a tap changer that arcs.
    shared_oil: bool = False
    #: In ppm and ppb; 0 where below detection.
    water: float | None = None
    furfural: float | None = None
    #: The channels that sent a sentinel or, from a monitor, anything else that is no reading.
    failed: tuple[str, ...] = ()
    #: What a channel reported, where that is not the number which counts.
    written: dict[str, float | str] | None = None

    @property
    def has_signal(self) -> bool:
        """False when every gas supplied is a numeric 0, as when a monitor is down."""
        for ppm in self.ppm:
            if ppm > 0:
                return True
        return bool(self.non_detects)

    @property
    def place(self) -> tuple[Compartment, str]:
        """The oil that was sampled: the compartment, and its position in one spelling."""
        return self.compartment, squeeze(self.position) if self.position else ""

    def reported(self) -> dict[str, float | str]:
        """The gases, water and furfural as they were reported, failed channels included."""
        ppm = self.ppm
        values: dict[str, float | str] = {
            gas: ppm[index] for gas, index in GAS_INDEX.items() if ppm[index] == ppm[index]
        }
        if self.water is not None:
            values["water"] = self.water
        if self.furfural is not None:
            values["furfural"] = self.furfural
        if self.non_detects:
            values |= self.non_detects
        return values | self.written if self.written else values

    def fields(self) -> dict[str, float | int | str]:
        """What `parse_sample` would make this sample from, without its history."""
        fields: dict[str, float | int | str] = self.reported()
        if self.id is not None:
            fields["id"] = self.id
        if self.sampled_at:
            fields["sampled_at"] = write_time(self.sampled_at)
        if self.age_years is not None:
            fields["age_years"] = self.age_years
        if self.fluid_given or self.fluid != "mineral":
            fields["fluid"] = self.fluid
        if self.compartment != "main_tank":
            fields["compartment"] = self.compartment
        if self.position is not None:
            fields["position"] = self.position
        if self.tap_changer:
            fields["tap_changer"] = self.tap_changer
        if self.shared_oil:
            fields["shared_oil"] = True
        if self.source:
            fields["source"] = self.source
        return fields

    def warn(self, code: str, message: str) -> None:
        self.warnings += (Notice(code=code, message=message),)

    def upper_bounds(self) -> list[float]:
        """`ppm`, with each non-detect at the limit that it states."""
        if not self.non_detects:
            return self.ppm
        bounds = self.ppm.copy()
        for gas, text in self.non_detects.items():
            bounds[GAS_INDEX[gas]] = detection_limit(text) or 0.0
        return bounds


def parse_sample(
    fields: object,
    max_history: int = MAX_HISTORY,
    *,
    source: Source | None = None,
    like: Sample | None = None,
    gases: Sequence[float] = _NO_GASES,
) -> Sample:
    """Validate a sample's fields. InvalidInputError lists every wrong one.

    `source` stands where the fields give none. So does what `like` says of the equipment, and so do
    `gases`, which are in the order of GASES and must come from `channels.plain_ppm`.
    """
    if not isinstance(fields, dict):
        raise InvalidInputError("A sample must be a JSON object of gases in ppm.")
    if len(fields) > MAX_KEYS:
        raise InvalidInputError(f"A sample may have at most {MAX_KEYS} keys.")
    ppm = [*gases]
    sample = Sample(ppm)
    sample.source = source
    errors: list[FieldError] = []
    given: dict[str, str] = {}
    unknown: list[str] = []
    unusual: list[str] = []
    for key, value in fields.items():
        name = key if key in _CANONICAL else _SPELLINGS.get(squeeze(key[:80]))
        if name is None:
            unknown.append(key)
        elif value is None:
            continue
        elif name in given:
            errors.append(_error(key, f"{name} is given twice, as {given[name]!r} and {key!r}"))
        else:
            given[name] = key
            if name in GAS_INDEX:
                kind = type(value)
                # Both sentinels lie above this bound, and few readings do.
                if (kind is float or kind is int) and 0 <= value < 32767:
                    ppm[GAS_INDEX[name]] = value + 0.0
                else:
                    unusual.append(name)
            elif name in _DETAILS:
                try:
                    setattr(sample, name, _DETAILS[name](value))
                except ValueError as cause:
                    errors.append(_error(key, f"{name} {cause}"))
            elif name != "history":
                unusual.append(name)
    if "fluid" in given:
        sample.fluid_given = True
    if sample.compartment != "main_tank":
        _read_compartment_phrase(sample, fields[given["compartment"]])
    if like is not None:
        _inherit(sample, like, given)
        source = like.source
    # These wait for the source, which may come after them.
    for name in unusual:
        try:
            set_channel(sample, name, fields[given[name]], (sample.source or source) == "monitor")
        except ValueError as cause:
            errors.append(_error(given[name], f"{name} {cause}"))
    if not ALL_NINES.isdisjoint(ppm):
        fail_all_nines(sample)
    for key in unknown:
        if (gas := resembled_gas(key[:40])) and gas not in given:
            errors.append(_error(key, f"{key[:40]!r} is unknown and {gas} is absent; use {gas!r}"))
        else:
            sample.warn("unknown_key", f"The key {key[:40]!r} is unknown and was ignored.")
    if ppm[0] != ppm[0] and not errors and sample.reported().keys() <= {"o2", "n2"}:
        detail = f"no gas is reported; give at least one of {', '.join(FAULT_GASES)} in ppm"
        errors.append(FieldError(pointer="", detail=detail))
    if "history" in given and not errors:
        errors = _set_history(sample, fields[given["history"]], given["history"], max_history)
    if errors:
        raise InvalidInputError("; ".join(error["detail"] for error in errors), errors)
    return sample


def _read_compartment_phrase(sample: Sample, phrase: str) -> None:
    sample.position = sample.position or position_named(phrase)
    if sample.tap_changer is None and tap_changer_named(phrase) == "vacuum":
        sample.tap_changer = "vacuum"


def _inherit(sample: Sample, like: Sample, given: dict[str, str]) -> None:
    if "fluid" not in given:
        sample.fluid = like.fluid
    if "compartment" not in given:
        sample.compartment = like.compartment
    if sample.compartment == like.compartment:
        sample.position = sample.position or like.position
    if "shared_oil" not in given:
        sample.shared_oil = like.shared_oil
    sample.tap_changer = sample.tap_changer or like.tap_changer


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
            past = parse_sample(entry, 0, like=sample)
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
            past.warn("history_ignored", "It has the sample's own time and was left out.")
        elif past.source and sample.source and past.source != sample.source:
            past.warn("history_ignored", "Laboratory and monitor values are not compared.")
        elif past.place != sample.place:
            past.warn("history_ignored", "It is of another compartment and was left out.")
        else:
            earlier.append(past)
        for warning in past.warnings:
            message = f"History entry {index}: {warning['message']}"
            warnings.setdefault(warning["code"], Notice(code=warning["code"], message=message))
    sample.history = earlier
    sample.warnings += tuple(warnings.values())
    return []


def _pointer(key: str) -> str:
    printable = key[:MAX_TEXT].encode(errors="replace").decode()
    return "/" + printable.replace("~", "~0").replace("/", "~1")


def _error(key: str, detail: str) -> FieldError:
    return FieldError(pointer=_pointer(key), detail=detail)


_DETAILS: dict[str, Callable[[object], object]] = {
    "id": read_id,
    "sampled_at": read_time,
    "age_years": read_age,
    "fluid": read_fluid,
    "compartment": read_compartment,
    "position": read_position,
    "tap_changer": read_tap_changer,
    "shared_oil": read_truth,
    "source": read_source,
}
_CANONICAL = frozenset((*CHANNELS, *_DETAILS, "history"))
_SPELLINGS = (
    {squeeze(name): name for name in _CANONICAL}
    | GAS_KEYS
    | dict.fromkeys(("waterppm", "h2o", "h2oppm", "moistureppm"), "water")
    | dict.fromkeys(("furfuralppb", "2fal", "2falppb"), "furfural")
)
