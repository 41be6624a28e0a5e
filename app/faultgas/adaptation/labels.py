"""The words that files use for the classes."""

import re

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import DESCRIPTIONS, FAULTS
from faultgas.tables.vocabulary import plain

_OTHER_NAMES = {
    "normal": "n, nf, no fault, healthy, 正常",
    "PD": "partial discharges, corona, 局部放电",
    "D1": "led, discharge of low energy, spark discharge, sparking, 低能放电, 火花放电",
    "D2": "hed, discharge of high energy, arc discharge, arcing, 高能放电, 电弧放电",
    "D1|D2": "discharge",
    "T1": "low temperature overheating, 低温过热",
    "T2": "medium temperature overheating, middle temperature overheating, 中温过热",
    "T3": "hto, high temperature overheating, 高温过热",
    "T1|T2": "mlto, t12, 中低温过热",
    "T1|T2|T3": "thermal, thermal fault, overheating",
}


def _spelling(text: str) -> str:
    return " ".join(re.split(r"[\s_-]+", plain(text)))


_CLASSES = {
    _spelling(name): label.split("|")
    for label, others in _OTHER_NAMES.items()
    for name in (label, *others.split(", "))
} | {_spelling(description): [fault] for fault, description in DESCRIPTIONS.items()}


def read_label(text: str) -> list[bool]:
    """Which of FAULTS a label names. `T1|T2`, `T1/T2` and `T1 or T2` say that it is one of two."""
    classes: list[str] = []
    for part in re.split(r"[|/]|\bor\b", plain(text)):
        if (name := _spelling(part)) not in _CLASSES:
            raise InvalidInputError(
                f"the label {text!r} is not one of {', '.join(FAULTS)}, or a set such as T1|T2"
            )
        classes += _CLASSES[name]
    return [fault in classes for fault in FAULTS]
