"""The limits, intervals and methods that one compartment is judged by."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from faultgas.domain.compartments import Compartment, TapChanger
from faultgas.domain.fluids import Fluid
from faultgas.domain.gases import FAULT_GASES
from faultgas.standards.limits import (
    EQUIPMENT,
    LIMIT_KINDS,
    Equipment,
    Intervals,
    LimitKind,
    MethodSet,
    ProfileName,
    Steps,
)
from faultgas.standards.overrides import (
    RISING_KINDS,
    AssetLimits,
    Limits,
    StepLimits,
    UtilityLimits,
    read_limits,
)

UTILITY = "your utility's limit"
ASSET = "this asset's own limit"


class Limit(NamedTuple):
    value: float
    source: str


_NO_LIMIT = Limit(math.inf, "")


@dataclass(frozen=True, eq=False)
class Profile:
    """Gas limits are in the order of FAULT_GASES, and infinite where a gas is not judged.

    `limits.LimitKind` says what passing each of them does.
    """

    name: ProfileName
    #: Such as "natural ester in a main tank".
    title: str
    methods: MethodSet
    #: Whether the networks and the IEEE status apply: mineral oil in a main tank.
    networks: bool
    shared_oil: bool
    watch: tuple[float, ...]
    typical: tuple[float, ...]
    high: tuple[float, ...]
    extreme: tuple[float, ...]
    urgent_rise: tuple[float, ...]
    error_ppm: tuple[float, ...]
    #: Where each limit comes from, as a phrase for a sentence: `sources["high"][C2H2]`.
    sources: Mapping[LimitKind, tuple[str, ...]]
    #: Where `watch`, `investigate` and `urgent` begin; empty where the quantity is not judged.
    c2h4_c2h2: tuple[Limit, ...]
    furfural: tuple[Limit, ...]
    intervals: Intervals


class Profiles:
    """The built-in profiles, with a utility's limits laid over them."""

    def __init__(self, utility: UtilityLimits | None = None) -> None:
        self._utility = utility or {}
        self._chosen = lru_cache(maxsize=4096)(self._build)
        #: Changes when any limit does, and so tells when stored conditions are out of date.
        self.digest = hashlib.sha256(
            repr((EQUIPMENT, Intervals(), sorted(self._utility.items()))).encode()
        ).hexdigest()[:16]

    def choose(
        self,
        fluid: Fluid = "mineral",
        compartment: Compartment = "main_tank",
        tap_changer: TapChanger | None = None,
        shared_oil: bool = False,
        limits: AssetLimits | None = None,
    ) -> Profile:
        own = limits and getattr(limits, compartment)
        return self._chosen(fluid, compartment, tap_changer, shared_oil, own)

    def _build(
        self,
        fluid: Fluid,
        compartment: Compartment,
        tap_changer: TapChanger | None,
        shared_oil: bool,
        own: Limits | None,
    ) -> Profile:
        name = _name(fluid, compartment, tap_changer)
        equipment = EQUIPMENT[name]
        # A vacuum tap changer has no switching gas to pass on.
        shared_oil = shared_oil and compartment == "main_tank" and tap_changer != "vacuum"
        draft = _Draft(equipment)
        draft.override(self._utility.get("all"), UTILITY)
        if not equipment.furfural:
            draft.furfural = ()
        draft.override(self._utility.get(name), UTILITY)
        title = equipment.title
        if shared_oil:
            draft.add_rows(EQUIPMENT["shared_oil"])
            draft.override(self._utility.get("shared_oil"), UTILITY)
            title += f" {EQUIPMENT['shared_oil'].title}"
        draft.override(own, ASSET)
        columns = {kind: [draft.gases[kind, gas] for gas in FAULT_GASES] for kind in LIMIT_KINDS}
        values = {kind: tuple(float(x.value) for x in column) for kind, column in columns.items()}
        return Profile(
            name=name,
            title=title,
            methods=equipment.methods,
            networks=name == "mineral",
            shared_oil=shared_oil,
            watch=values["watch"],
            typical=values["typical"],
            high=values["high"],
            extreme=values["extreme"],
            urgent_rise=values["urgent_rise"],
            error_ppm=values["error_ppm"],
            sources={kind: tuple(x.source for x in column) for kind, column in columns.items()},
            c2h4_c2h2=draft.ratio,
            furfural=draft.furfural,
            intervals=Intervals(*(int(limit.value) for limit in reversed(draft.days))),
        )


def load_profiles(path: Path | None) -> Profiles:
    """The profiles under a utility's TOML file, if it has one."""
    return Profiles(read_limits(path) if path else None)


def _name(fluid: Fluid, compartment: Compartment, tap_changer: TapChanger | None) -> ProfileName:
    if compartment == "main_tank":
        return "other_fluid" if fluid == "other" else fluid
    if compartment == "tap_changer":
        return tap_changer or "tap_changer"
    return "other_compartment" if compartment == "other" else compartment


class _Draft:
    """A profile's limits while overrides are laid over them."""

    def __init__(self, equipment: Equipment) -> None:
        self.gases = {(kind, gas): _NO_LIMIT for kind in LIMIT_KINDS for gas in FAULT_GASES}
        self.add_rows(equipment)
        self.ratio = _steps(equipment.ratio)
        self.furfural = _steps(equipment.furfural)
        #: From the shortest.
        self.days = tuple(Limit(days, "") for days in reversed(Intervals()))

    def add_rows(self, equipment: Equipment) -> None:
        for kind, source, ppm in equipment.rows:
            self.gases |= {(kind, gas): Limit(value, source) for gas, value in ppm.items()}

    def override(self, limits: Limits | None, source: str) -> None:
        if limits is None:
            return
        for gas in FAULT_GASES:
            rising = _laid_over(
                [self.gases[kind, gas] for kind in RISING_KINDS],
                [limits.gases(kind).get(gas) for kind in RISING_KINDS],
                source,
            )
            for kind, limit in zip(RISING_KINDS, rising, strict=True):
                self.gases[kind, gas] = limit
        for kind in LIMIT_KINDS:
            self.gases |= {(kind, g): Limit(ppm, source) for g, ppm in limits.gases(kind).items()}
        self.ratio = _steps_laid_over(self.ratio, limits.c2h4_c2h2, source)
        self.furfural = _steps_laid_over(self.furfural, limits.furfural, source)
        if limits.intervals:
            self.days = _laid_over(self.days, [days for _, days in limits.intervals], source)


def _steps(steps: Steps | None) -> tuple[Limit, ...]:
    return tuple(Limit(value, steps.source) for value in steps[:3]) if steps else ()


def _steps_laid_over(
    old: tuple[Limit, ...], new: StepLimits | None, source: str
) -> tuple[Limit, ...]:
    return _laid_over(old or [_NO_LIMIT] * 3, [value for _, value in new], source) if new else old


def _laid_over(old: Sequence[Limit], new: Sequence[float | None], source: str) -> tuple[Limit, ...]:
    """Rising limits with some replaced. The others move as far as keeps them all in order.

    Otherwise a `typical` raised past the built-in `high` would seem to do nothing.
    """
    limits = []
    for index, limit in enumerate(old):
        floor = max((value for value in new[: index + 1] if value is not None), default=0.0)
        ceiling = min((value for value in new[index:] if value is not None), default=math.inf)
        value = min(max(limit.value, floor), ceiling)
        kept = value == limit.value and new[index] is None
        limits.append(limit if kept else Limit(value, source))
    return tuple(limits)
