"""The lives of a made-up fleet. Times are in days ago, and gases in the order of FAULT_GASES."""

from dataclasses import dataclass, field

from faultgas.diagnosis.course import EventKind
from faultgas.domain.faults import Fault
from faultgas.domain.values import Source

Gases = tuple[float, ...]
Fields = dict[str, str | float | bool]


@dataclass(frozen=True)
class Sampling:
    """Samples at even intervals, from the first of `levels` to the last, and straight between."""

    source: Source
    every: float
    levels: dict[float, Gases]
    #: Further fields of each sample.
    fields: Fields = field(default_factory=dict)
    #: Furfural at the first and the last sample, in ppb.
    furfural: tuple[float, float] | None = None
    noise: float = 0.03
    #: Why the samples are excluded, if they are.
    excluded: str | None = None


@dataclass(frozen=True)
class Story:
    name: str
    samplings: list[Sampling]
    details: Fields = field(default_factory=dict)
    events: list[tuple[float, EventKind, str, Fault | None]] = field(default_factory=list)


def _lab(levels: dict[float, Gases], every: float = 365, **fields: str) -> Sampling:
    return Sampling("lab", every, levels, dict(fields))


def _monitor(levels: dict[float, Gases]) -> Sampling:
    return Sampling("monitor", 0.5, levels)


def _healthy(days_ago: float, years: int = 8) -> Sampling:
    levels: dict[float, Gases] = {days_ago + 365 * years: YOUNG, days_ago: CLEAN}
    return Sampling("lab", 365, levels, furfural=(6, 22))


YOUNG = (9, 3, 2, 2, 0, 150, 1400)
CLEAN = (14, 7, 5, 4, 0, 240, 2100)
ARC = (310, 78, 14, 112, 148, 290, 2300)
DEGASSED = (3, 1, 1, 1, 0, 30, 400)
OLD_HEAT = (45, 310, 420, 60, 0, 380, 3900)
SWITCHING = (900, 160, 25, 290, 2100, 90, 1100)
ESTER = (28, 6, 130, 5, 0, 70, 900)
BUSHING = (35, 9, 6, 2, 0, 180, 1200)

STORIES = (
    Story(
        "Arcing has begun",
        [_healthy(140), _monitor({120: CLEAN, 1.5: CLEAN, 0: ARC})],
        {"rated_kv": 400, "rated_mva": 500},
    ),
    Story(
        "Hot joint",
        [
            _healthy(365),
            _lab({184: (30, 55, 20, 70, 0, 260, 2300), 4: (120, 270, 90, 630, 3, 400, 3300)}, 60),
        ],
        events=[(3, "note", "Load limited to 60 % until the outage.", None)],
    ),
    Story(
        "Partial discharge",
        [_healthy(750), _lab({369: CLEAN, 5: (640, 55, 11, 4, 0, 260, 2400)}, 91)],
    ),
    Story(
        "Slowly warming",
        [_lab({1480: CLEAN, 20: (60, 150, 48, 165, 0, 380, 3400)}, 182.5)],
    ),
    Story(
        "Paper near its end",
        [
            Sampling(
                "lab", 365, {3305: CLEAN, 20: (22, 14, 9, 7, 0, 520, 6400)}, furfural=(700, 5200)
            )
        ],
        {"year_built": 1968},
    ),
    Story("Monitor has gone quiet", [_healthy(200), _monitor({100: CLEAN, 12: CLEAN})]),
    Story("Healthy, monitored", [_healthy(90), _monitor({120: CLEAN, 0: CLEAN})]),
    Story("Healthy", [_healthy(88)]),
    Story(
        "Old gas from an old fault",
        [_lab({3690: OLD_HEAT, 40: OLD_HEAT})],
        {"year_built": 1979},
        [(3000, "baseline", "From an overload, long ago. Stable since.", None)],
    ),
    Story(
        "Repaired and degassed",
        [_healthy(520, 5), _lab({160: ARC, 153: ARC}, 7), _lab({120: DEGASSED, 30: YOUNG}, 45)],
        events=[
            (145, "inspection", "Flashover marks on the HV lead's shield.", "D2"),
            (135, "repair", "Shield replaced and re-earthed.", None),
            (130, "oil_treatment", "Vacuum degassing, three passes.", None),
        ],
    ),
    Story(
        "Coked tap changer",
        [
            _healthy(25),
            _lab({1850: SWITCHING, 755: SWITCHING}, compartment="tap_changer"),
            _lab(
                {390: SWITCHING, 25: (1100, 2100, 640, 4900, 420, 210, 1900)},
                182.5,
                compartment="tap_changer",
            ),
        ],
        {"tap_changer": "diverter"},
    ),
    Story(
        "Tap changer in good order",
        [_healthy(150), _lab({1975: SWITCHING, 150: SWITCHING}, compartment="tap_changer")],
        {"tap_changer": "diverter"},
    ),
    Story(
        "Discharge in a bushing",
        [
            _healthy(4),
            _lab({1099: BUSHING, 4: BUSHING}, compartment="bushing", position="H1"),
            _lab({1099: BUSHING, 4: BUSHING}, compartment="bushing", position="H3"),
            _lab(
                {1099: BUSHING, 369: BUSHING, 4: (4200, 190, 40, 3, 0, 210, 1300)},
                compartment="bushing",
                position="H2",
            ),
        ],
        {"rated_kv": 275, "rated_mva": 240},
    ),
    Story(
        "Natural ester, with its own ethane",
        [_lab({1520: (22, 4, 105, 3, 0, 50, 700), 60: ESTER})],
        {"fluid": "natural_ester", "year_built": 2018},
    ),
    Story(
        "Synthetic ester, running hot",
        [_lab({1110: CLEAN, 380: CLEAN, 15: (55, 130, 90, 185, 0, 420, 3300)})],
        {"fluid": "synthetic_ester", "year_built": 2016},
    ),
    Story(
        "Acetylene channel has failed",
        [
            _healthy(180),
            _monitor({90: CLEAN, 4.5: CLEAN}),
            Sampling("monitor", 0.5, {4: CLEAN, 0: CLEAN}, {"c2h2": 65535}),
        ],
    ),
    Story(
        "Monitor is frozen",
        [
            _healthy(240),
            _monitor({90: CLEAN, 20.5: CLEAN}),
            Sampling("monitor", 0.5, {20: CLEAN, 0: CLEAN}, noise=0),
        ],
    ),
    Story("Forgotten", [_healthy(1150, 6)], {"rated_kv": 33, "rated_mva": 10}),
    Story("Sample due soon", [_healthy(350)]),
    Story(
        "A mislabelled sample",
        [
            _healthy(45),
            Sampling("lab", 1, {52: SWITCHING}, excluded="The syringe was the tap changer's."),
        ],
    ),
    Story(
        "Stray gassing in a new unit",
        [_lab({210: (5, 1, 0, 0, 0, 40, 300), 10: (190, 28, 32, 1, 0, 90, 700)}, 200)],
        {"year_built": 2024},
    ),
    Story(
        "Spare, out of service",
        [_healthy(800, 4)],
        {"in_service": False},
        [(790, "note", "Kept under dry air as a spare.", None)],
    ),
    Story("Healthy, distribution", [_healthy(130)], {"rated_kv": 33, "rated_mva": 15}),
    Story("Healthy, generator step-up", [_healthy(15)], {"rated_kv": 400, "rated_mva": 780}),
)
