"""Limits that a utility sets for a kind of equipment, or for one asset."""

import tomllib
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    ValidationError,
    model_serializer,
    model_validator,
)

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import FAULT_GASES, MAX_PPM
from faultgas.standards.limits import EQUIPMENT, LimitKind, ProfileName

Amount = Annotated[float, Field(gt=0, le=MAX_PPM, strict=True)]
Days = Annotated[int, Field(ge=1, le=3660, strict=True)]

#: Each of these is at most the next.
RISING_KINDS: tuple[LimitKind, ...] = ("typical", "high", "extreme")

_NO_RATIO = "c2h4_c2h2 is only for selectors, and tap changers that arc in oil"


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _list_the_keys(cls, given: object) -> object:
        if isinstance(given, dict):
            for key in given:
                if key not in cls.model_fields:
                    choices = ", ".join(cls.model_fields)
                    raise ValueError(f"{str(key)[:40]!r} is not one of {choices}")
        return given

    # Annotating what this returns would replace the table's schema in OpenAPI.
    @model_serializer(mode="wrap")
    def _leave_out_the_unset(self, dump: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        return {name: value for name, value in dump(self).items() if value is not None}

    def given(self) -> dict[str, float]:
        return {name: value for name, value in self if value is not None}


def _check_rising(values: dict[str, float], of: str = "") -> None:
    for (first, low), (second, high) in combinations(values.items(), 2):
        if low > high:
            raise ValueError(f"{first}{of} ({low:g}) must not exceed {second}{of} ({high:g})")


class _Rising(_Table):
    """Each field is at most the next."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _check_rising(self.given())
        return self


class GasLimits(_Table):
    """In ppm."""

    h2: Amount | None = None
    ch4: Amount | None = None
    c2h6: Amount | None = None
    c2h4: Amount | None = None
    c2h2: Amount | None = None
    co: Amount | None = None
    co2: Amount | None = None


class StepLimits(_Rising):
    """The values above which each priority begins."""

    watch: Amount | None = None
    investigate: Amount | None = None
    urgent: Amount | None = None


class IntervalLimits(_Rising):
    """Days until the next laboratory sample."""

    new_arc: Days | None = None
    urgent: Days | None = None
    investigate: Days | None = None
    watch: Days | None = None
    none: Days | None = None


class Limits(_Table):
    """What to change in a profile. Whatever is left out keeps its value."""

    watch: GasLimits | None = None
    typical: GasLimits | None = None
    high: GasLimits | None = None
    extreme: GasLimits | None = None
    urgent_rise: GasLimits | None = None
    error_ppm: GasLimits | None = None
    c2h4_c2h2: StepLimits | None = None
    furfural: StepLimits | None = None
    intervals: IntervalLimits | None = None

    def gases(self, kind: LimitKind) -> dict[str, float]:
        table: GasLimits | None = getattr(self, kind)
        return table.given() if table else {}

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for gas in FAULT_GASES:
            tables = {kind: self.gases(kind) for kind in RISING_KINDS}
            _check_rising({kind: t[gas] for kind, t in tables.items() if gas in t}, f".{gas}")
        return self


class AssetLimits(_Table):
    """One asset's own limits, by compartment."""

    main_tank: Limits | None = None
    tap_changer: Limits | None = None
    selector: Limits | None = None
    bushing: Limits | None = None
    other: Limits | None = None

    @model_validator(mode="after")
    def _has_contacts(self) -> Self:
        if any(own and own.c2h4_c2h2 for own in (self.main_tank, self.bushing, self.other)):
            raise ValueError(_NO_RATIO)
        return self


UtilityLimits = dict[ProfileName | Literal["all"], Limits]


def read_limits(path: Path) -> UtilityLimits:
    """A utility's TOML file. InvalidInputError names the file, the key and the cause."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        for name in tables:
            if name != "all" and name not in EQUIPMENT:
                raise ValueError(f"[{name}] is not one of all, {', '.join(EQUIPMENT)}")
        limits: UtilityLimits = TypeAdapter(UtilityLimits).validate_python(tables)
        if "all" in limits and limits["all"].model_fields_set - {"intervals", "furfural"}:
            raise ValueError("[all] takes only intervals and furfural; gases differ by equipment")
        for kind, equipment in EQUIPMENT.items():
            if kind in limits and limits[kind].c2h4_c2h2 and not equipment.ratio:
                raise ValueError(f"{kind}: {_NO_RATIO}")
        return limits
    except ValidationError as wrong:
        cause = str(InvalidInputError.from_pydantic(wrong.errors()))
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text, as TOML must be"
    except OSError as wrong:
        cause = wrong.strerror or "it cannot be read"
    except ValueError as wrong:
        cause = str(wrong)
    raise InvalidInputError(f"The limits file {path} cannot be used: {cause}")
