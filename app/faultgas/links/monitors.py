"""The file that lists the gas monitors to poll, and what their registers mean."""

import math
import re
import struct
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from faultgas.domain.channels import SENTINELS
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.domain.names import fold
from faultgas.domain.samples import parse_sample
from faultgas.fleet.ids import tidy_id

NumberType = Literal["float32", "uint16", "int16", "uint32", "int32"]
WordOrder = Literal["high_first", "low_first"]
Table = Literal["holding", "input"]
Address = Annotated[int, Field(ge=0, le=65535, strict=True)]
#: What one poll gave, by register name. Text is a value that cannot be a concentration.
Values = dict[str, float | str]

#: A register that changes with each measurement: a counter, or the time of the measurement.
MEASUREMENT = "measurement"
NAMES = (*GASES, "water", MEASUREMENT)

#: A name, an IPv4 address or an IPv6 address.
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F.]*(:[0-9a-fA-F.]*){2,7}", re.ASCII)
_FORMATS = {"float32": ">f", "uint16": ">H", "int16": ">h", "uint32": ">I", "int32": ">i"}
#: What instruments send for a failed channel. Scaled, 65535 would pass for an arc, and -1 for zero.
_FAILURE_CODES = (*SENTINELS, -1, -(2**15), -(2**31), 2**31 - 1, 2**32 - 1)
#: A float with its words swapped is often this small, and would pass for no gas at all.
_IMPLAUSIBLY_SMALL = 1e-9


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class _Encoding(_Section):
    """What a monitor says for all its registers, and a register for itself."""

    table: Table = "holding"
    type: NumberType = "float32"
    word_order: WordOrder | None = None
    scale: float = Field(default=1, gt=0)
    #: Raw values by which this monitor says that it has no reading.
    missing: list[float] = []


class Register(_Encoding):
    address: Address

    @property
    def addresses(self) -> range:
        return range(self.address, self.address + struct.calcsize(_FORMATS[self.type]) // 2)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.addresses) > 1 and self.word_order is None:
            raise ValueError(f"a {self.type} needs a word_order: high_first or low_first")
        if self.addresses[-1] > 65535:
            raise ValueError("it ends past the last register, 65535")
        return self

    def raw(self, words: Sequence[int]) -> float:
        ordered = words[::-1] if self.word_order == "low_first" else words
        packed = struct.pack(f">{len(ordered)}H", *ordered)
        return float(struct.unpack(_FORMATS[self.type], packed)[0])

    def concentration(self, words: Sequence[int]) -> float | str | None:
        """None for a missing channel."""
        raw = self.raw(words)
        if math.isnan(raw) or raw in self.missing:
            return None
        if raw in _FAILURE_CODES:
            return raw
        if math.isinf(raw) or 0 < abs(raw) < _IMPLAUSIBLY_SMALL:
            return f"{raw:.2g} (wrong word order?)"
        return float(f"{raw * self.scale:.7g}")  # A float32 has seven digits.


class Monitor(_Encoding):
    asset: str
    host: str
    port: int = Field(default=502, ge=1, le=65535)
    unit: int = Field(default=1, ge=0, le=255)
    interval_seconds: float = Field(default=60, ge=0.1)
    timeout_seconds: float = Field(default=3, gt=0, le=60)
    compartment: str | None = None
    position: str | None = None
    registers: dict[str, Register]

    @model_validator(mode="before")
    @classmethod
    def _share_encoding(cls, given: object) -> object:
        if not isinstance(given, dict) or not isinstance(given.get("registers"), dict):
            return given
        shared = {key: given[key] for key in _Encoding.model_fields if key in given}
        registers = {
            name.lower(): shared | (own if isinstance(own, dict) else {"address": own})
            for name, own in given["registers"].items()
        }
        if len(registers) < len(given["registers"]):
            raise ValueError("a register is named twice, in upper and in lower case")
        return given | {"registers": registers}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if unknown := [name for name in self.registers if name not in NAMES]:
            raise ValueError(f"{unknown[0]!r} is not one of the registers {', '.join(NAMES)}")
        if not self.registers.keys() & FAULT_GASES:
            raise ValueError(f"registers must hold at least one of {', '.join(FAULT_GASES)}")
        if not _HOST.fullmatch(self.host):
            raise ValueError("host must be a name or an address alone; the port has its own key")
        owners: dict[tuple[Table, int], str] = {}
        for name, register in self.registers.items():
            for address in register.addresses:
                if (other := owners.setdefault((register.table, address), name)) != name:
                    raise ValueError(f"{other} and {name} both use register {address}")
        try:
            _ = tidy_id(self.asset), self.place
        except InvalidInputError as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def name(self) -> str:
        return f"{self.host}:{self.port} unit {self.unit}"

    @property
    def details(self) -> dict[str, str | None]:
        """What each of its samples says beside the gases."""
        return {"source": "monitor", "compartment": self.compartment, "position": self.position}

    @property
    def place(self) -> tuple[str, str]:
        return parse_sample({"h2": 0, **self.details}).place

    def spans(self) -> list[tuple[Table, range]]:
        """One request for each run of registers. A device may refuse a read across a gap."""
        spans: list[tuple[Table, range]] = []
        for register in sorted(self.registers.values(), key=lambda one: (one.table, one.address)):
            table, start = register.table, register.address
            if spans and spans[-1][0] == table and spans[-1][1].stop == start:
                start = spans.pop()[1].start
            spans.append((table, range(start, register.addresses.stop)))
        return spans

    def decode(self, words: Mapping[tuple[Table, int], int]) -> Values:
        values: Values = {}
        for name, register in self.registers.items():
            own = [words[register.table, address] for address in register.addresses]
            if name == MEASUREMENT:
                values["id"] = f"{register.raw(own):.15g}"
            elif (value := register.concentration(own)) is not None:
                values[name] = value
        return values


class _File(_Section):
    #: Keys that several monitors share, under a name of the user's choice.
    models: dict[str, dict[str, object]] = {}
    monitors: list[dict[str, object]] = Field(min_length=1)


def load_monitors(path: Path) -> list[Monitor]:
    where = str(path)
    try:
        file = _File.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        monitors: dict[tuple[str, tuple[str, str]], Monitor] = {}
        for number, given in enumerate(file.monitors, 1):
            where = f"{path}, monitor {number}"
            monitor = Monitor.model_validate(_model(file, given.pop("model", None)) | given)
            if monitors.setdefault((fold(monitor.asset), monitor.place), monitor) is not monitor:
                raise ValueError(f"this compartment of {monitor.asset!r} already has a monitor")
    except ValidationError as error:
        cause = InvalidInputError.from_pydantic(error.errors()).errors[0]["detail"]
        raise InvalidInputError(f"{where}: {cause.removeprefix('body: ')}") from None
    except UnicodeDecodeError:
        raise InvalidInputError(f"{where}: save it as UTF-8, which TOML requires") from None
    except ValueError as error:
        raise InvalidInputError(f"{where}: {error}") from None
    return list(monitors.values())


def _model(file: _File, name: object) -> dict[str, object]:
    if name is not None and str(name) not in file.models:
        raise ValueError(f"the file has no [models.{name}]")
    return {} if name is None else file.models[str(name)]
