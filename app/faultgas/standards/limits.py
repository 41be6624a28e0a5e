"""The built-in limits of each kind of equipment, in ppm, with where each comes from.

Only C57.155's thresholds and one utility's tap-changer norms were seen in transcription. The rest
are this project's choices, and `docs/equipment.md` gives the reasons.
"""

# dict(h2=100) reads better in a table than {"h2": 100}.
# ruff: noqa: C408

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

#: What passing a limit does. `watch`: any level above it is `watch`. `typical`: new gas that ends
#: above it is `investigate`. `high` and `extreme`: a level with no history to show that it is old
#: is `investigate` and `urgent`. `urgent_rise`: so much new gas is `urgent`. `error_ppm`: a smaller
#: rise is measurement error.
LimitKind = Literal["watch", "typical", "high", "extreme", "urgent_rise", "error_ppm"]
LIMIT_KINDS: tuple[LimitKind, ...] = get_args(LimitKind)

#: Which published methods apply, and name the fault.
MethodSet = Literal[
    "mineral",
    "natural_ester",
    "synthetic_ester",
    "silicone",
    "switching",
    "selector",
    "vacuum",
    "bushing",
    "none",
]

ProfileName = Literal[
    "mineral",
    "natural_ester",
    "synthetic_ester",
    "silicone",
    "other_fluid",
    "shared_oil",
    "tap_changer",
    "diverter",
    "resistive",
    "arcing",
    "vacuum",
    "selector",
    "bushing",
    "other_compartment",
]


class Row(NamedTuple):
    """Limits of one kind from one source. A gas that no row gives is not judged."""

    kind: LimitKind
    source: str
    ppm: Mapping[str, float]


class Steps(NamedTuple):
    """The values of a ratio, or of furfural, above which each priority begins."""

    watch: float
    investigate: float
    urgent: float
    source: str


@dataclass(frozen=True)
class Equipment:
    """One kind of equipment. Later rows replace earlier ones, gas by gas."""

    title: str
    methods: MethodSet
    rows: tuple[Row, ...] = ()
    #: Ethylene over acetylene.
    ratio: Steps | None = None
    #: In ppb. None where there is no paper.
    furfural: Steps | None = None


OURS = "faultgas's default"
UNCHECKED = "faultgas's unchecked default"
C57_155 = "IEEE C57.155-2014, from one transcription"
IEC_60599 = "IEC 60599"
ONE_UTILITY = "one utility's norms"

_ERROR = Row("error_ppm", OURS, dict(h2=15, ch4=10, c2h6=10, c2h4=10, c2h2=1.5, co=50, co2=500))
HEATING_RATIO = Steps(0.33, 2.5, 9, ONE_UTILITY)
# Ageing takes years, so no level of furfural is urgent.
_FURFURAL = Steps(250, 1000, float("inf"), ONE_UTILITY)

#: Acetylene means an arc in every fluid, so every main tank starts from these.
_MAIN_TANK = (
    _ERROR,
    Row("typical", OURS, dict(c2h2=1.9)),
    Row("high", OURS, dict(c2h2=4)),
    Row("extreme", OURS, dict(c2h2=35)),
    Row("urgent_rise", OURS, dict(c2h2=5)),
)
_FAR_BEYOND = (
    Row("extreme", OURS, dict(h2=1000, ch4=1000, c2h6=1000, c2h4=1000)),
    Row("urgent_rise", OURS, dict(h2=200, ch4=200, c2h6=200, c2h4=200)),
)


def _main_tank(title: str, methods: MethodSet, *rows: Row) -> Equipment:
    return Equipment(f"{title} in a main tank", methods, _MAIN_TANK + rows, furfural=_FURFURAL)


def _switching(title: str, **watch: float) -> Equipment:
    """Gas grows with the count of operations, so its level alone is never an alarm."""
    return Equipment(title, "switching", (_ERROR, Row("watch", ONE_UTILITY, watch)), HEATING_RATIO)


_RESISTIVE = _switching("a resistive tap changer", ch4=300, c2h6=200, c2h4=600, c2h2=5000)

#: IEEE status gives mineral oil its `watch`.
EQUIPMENT: dict[ProfileName, Equipment] = {
    "mineral": _main_tank(
        "mineral oil",
        "mineral",
        Row("typical", OURS, dict(h2=100, ch4=90, c2h6=90, c2h4=50)),
        Row("high", "IEEE C57.104-2019, Table 2", dict(h2=200, ch4=150, c2h6=175, c2h4=100)),
        *_FAR_BEYOND,
    ),
    # It makes ethane and hydrogen with no fault: ethane never alarms, and hydrogen has room.
    "natural_ester": _main_tank(
        "natural ester",
        "natural_ester",
        Row("watch", C57_155, dict(h2=112, ch4=20, c2h6=232, c2h4=18, c2h2=1, co=161)),
        Row("typical", UNCHECKED, dict(h2=300, ch4=40, c2h4=36)),
        Row("high", UNCHECKED, dict(h2=450, ch4=80, c2h4=72)),
        Row("extreme", UNCHECKED, dict(h2=1000, ch4=500, c2h4=500)),
        Row("urgent_rise", UNCHECKED, dict(h2=500, ch4=200, c2h4=200)),
    ),
    "synthetic_ester": _main_tank(
        "synthetic ester",
        "synthetic_ester",
        Row("watch", C57_155, dict(h2=64, ch4=104, c2h6=124, c2h4=150, c2h2=13, co=1344)),
        Row("typical", C57_155, dict(ch4=104, c2h6=124, c2h4=150)),
        Row("typical", OURS, dict(h2=100)),
        Row("high", UNCHECKED, dict(h2=200, ch4=208, c2h6=248, c2h4=300)),
        Row("high", C57_155, dict(c2h2=13)),
        *_FAR_BEYOND,
    ),
    "silicone": _main_tank(
        "silicone",
        "silicone",
        Row("watch", UNCHECKED, dict(h2=200, ch4=100, c2h6=30, c2h4=30, c2h2=1, co=3000)),
        Row("typical", UNCHECKED, dict(h2=200, ch4=100, c2h6=30, c2h4=30)),
        Row("high", UNCHECKED, dict(h2=400, ch4=200, c2h6=60, c2h4=60)),
        *_FAR_BEYOND,
    ),
    "other_fluid": _main_tank("another fluid", "none"),
    # Laid over a main tank's own rows. IEC 60599 gives 60-280 ppm, rising 21-37 ppm a year,
    # so up to 45 ppm over the 400 days of a baseline is the tap changer's.
    "shared_oil": Equipment(
        "that shares oil with its tap changer",
        "none",
        (
            Row("error_ppm", f"{OURS} for shared oil", dict(c2h2=45)),
            Row("typical", f"{OURS} for shared oil", dict(c2h2=45)),
            Row("high", f"{IEC_60599}, shared oil", dict(c2h2=280)),
            Row("extreme", f"{OURS} for shared oil", dict(c2h2=560)),
            Row("urgent_rise", f"{OURS} for shared oil", dict(c2h2=150)),
        ),
    ),
    # Of the types that arc in oil, the resistive has the lowest limits.
    "tap_changer": replace(_RESISTIVE, title="a tap changer of unknown type"),
    "diverter": _switching("a diverter", ch4=750, c2h6=500, c2h4=1500, c2h2=8000),
    "resistive": _RESISTIVE,
    "arcing": _switching("an arcing tap changer", c2h2=12000),
    "vacuum": Equipment(
        "a vacuum tap changer",
        "vacuum",
        (
            _ERROR,
            Row("watch", ONE_UTILITY, dict(ch4=100, c2h6=50, c2h4=200, c2h2=5)),
            Row("typical", ONE_UTILITY, dict(ch4=100, c2h6=50, c2h4=200)),
            Row("typical", UNCHECKED, dict(h2=200, c2h2=20)),
            Row("high", UNCHECKED, dict(h2=400, ch4=200, c2h6=100, c2h4=300, c2h2=20)),
            Row("extreme", UNCHECKED, dict(h2=2000, ch4=1000, c2h6=1000, c2h4=1000, c2h2=500)),
            Row("urgent_rise", UNCHECKED, dict(h2=1000, ch4=400, c2h6=400, c2h4=400, c2h2=100)),
        ),
    ),
    "selector": Equipment(
        "a selector",
        "selector",
        (
            _ERROR,
            Row("watch", ONE_UTILITY, dict(ch4=200, c2h6=100, c2h4=400, c2h2=20)),
            Row("typical", ONE_UTILITY, dict(ch4=200, c2h6=100, c2h4=400, c2h2=20)),
            Row("typical", UNCHECKED, dict(h2=200)),
            Row("high", ONE_UTILITY, dict(ch4=200, c2h6=100, c2h4=400, c2h2=20)),
            Row("high", UNCHECKED, dict(h2=400)),
            Row("extreme", UNCHECKED, dict(h2=2000, ch4=2000, c2h6=1000, c2h4=2000, c2h2=1000)),
            Row("urgent_rise", UNCHECKED, dict(h2=1000, ch4=500, c2h6=500, c2h4=800, c2h2=200)),
        ),
        HEATING_RATIO,
    ),
    # `watch` is IEC 60599's 95 % values as they are commonly quoted; the table was not seen.
    "bushing": Equipment(
        "a bushing",
        "bushing",
        (
            _ERROR,
            Row("watch", UNCHECKED, dict(h2=140, ch4=40, c2h6=70, c2h4=30, c2h2=2)),
            Row("watch", UNCHECKED, dict(co=1000, co2=3400)),
            Row("typical", UNCHECKED, dict(h2=140, ch4=40, c2h6=70, c2h4=30, c2h2=2)),
            Row("high", UNCHECKED, dict(h2=280, ch4=80, c2h6=140, c2h4=60, c2h2=2)),
            Row("extreme", UNCHECKED, dict(h2=1000, ch4=400, c2h6=700, c2h4=300, c2h2=10)),
            Row("urgent_rise", UNCHECKED, dict(h2=200, ch4=200, c2h6=200, c2h4=100, c2h2=5)),
        ),
        furfural=_FURFURAL,
    ),
    "other_compartment": Equipment("another compartment", "none", (_ERROR,)),
}


class Intervals(NamedTuple):
    """Days until the next laboratory sample, by priority. `new_arc` is for new acetylene."""

    none: int = 365
    watch: int = 180
    investigate: int = 30
    urgent: int = 7
    new_arc: int = 1
