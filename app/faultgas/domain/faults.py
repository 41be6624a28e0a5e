"""The vocabulary of a diagnosis: fault classes, their families, gas levels and priorities."""

from enum import IntEnum
from typing import Literal, get_args

Fault = Literal["normal", "PD", "D1", "D2", "T1", "T2", "T3"]
Family = Literal["normal", "partial_discharge", "discharge", "thermal"]
Priority = Literal["none", "watch", "investigate", "urgent"]

#: The frame of discernment. Every array of classes is in this order.
FAULTS: tuple[Fault, ...] = get_args(Fault)
#: From least to most pressing.
PRIORITIES: tuple[Priority, ...] = get_args(Priority)

FAMILIES: dict[Fault, Family] = {
    "normal": "normal",
    "PD": "partial_discharge",
    "D1": "discharge",
    "D2": "discharge",
    "T1": "thermal",
    "T2": "thermal",
    "T3": "thermal",
}

DESCRIPTIONS: dict[Fault, str] = {
    "normal": "No fault indicated",
    "PD": "Partial discharge",
    "D1": "Low-energy discharge",
    "D2": "High-energy discharge",
    "T1": "Thermal fault below 300 °C",
    "T2": "Thermal fault between 300 and 700 °C",
    "T3": "Thermal fault above 700 °C",
}


class GasLevel(IntEnum):
    """What the amount of gas settles, whatever its pattern."""

    LOW = 0  # the verdict must be normal
    BETWEEN = 1  # the pattern decides
    HIGH = 2  # the verdict must not be normal
    HEALTHY = 3  # as LOW, with no acetylene detected: normal is all but certain
