"""The gases, their names, and the ways a concentration is reported."""

import math
import re
from functools import lru_cache

#: The five that a fault is diagnosed from. Every array of gases is in the order of GASES.
KEY_GASES = ("h2", "ch4", "c2h6", "c2h4", "c2h2")
FAULT_GASES = (*KEY_GASES, "co", "co2")
GASES = (*FAULT_GASES, "o2", "n2")
H2, CH4, C2H6, C2H4, C2H2, CO, CO2, O2, N2 = range(len(GASES))

ENGLISH_NAMES = {
    "h2": "hydrogen",
    "ch4": "methane",
    "c2h6": "ethane",
    "c2h4": "ethylene",
    "c2h2": "acetylene",
    "co": "carbon monoxide",
    "co2": "carbon dioxide",
    "o2": "oxygen",
    "n2": "nitrogen",
}

MAX_PPM = 1_000_000

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_PLAIN = re.compile(_NUMBER, re.ASCII)
_WORDS = r"n\.?\s?d\.?|n/d|bdl|nil|trace|not detected"
_NON_DETECT = re.compile(
    rf"(?:{_WORDS})|(?:(?:{_WORDS})[ ,]*)?(?:<=?|≤)\s*(?:(?P<limit>{_NUMBER})|lo[dq]|m?dl)",
    re.ASCII,
)


@lru_cache(maxsize=256)
def detection_limit(text: str) -> float | None:
    """The limit that a non-detect states: 0.5 for `<0.5`, 0 for `ND`, None for other text."""
    match = _NON_DETECT.fullmatch(text.strip().lower())
    return None if match is None else float(match["limit"] or 0)


def read_concentration(value: object) -> float | str:
    """A reported value as ppm or, for a non-detect, as its text.

    Raises ValueError with the cause, worded to follow the name of the gas.
    """
    if isinstance(value, str):
        text = value.strip()
        if len(text) > 40:
            raise ValueError("is too long to be a concentration")
        if _PLAIN.fullmatch(text.lower()):
            return read_concentration(float(text))
        limit = detection_limit(text)
        if limit is None:
            raise ValueError(
                f"must be a number or a non-detect such as '<0.5' or 'ND', not {text!r}"
            )
        read_concentration(limit)
        return text
    if isinstance(value, bool):
        raise ValueError("must be a number, not a boolean")
    if not isinstance(value, int | float):
        raise ValueError("must be a number or a non-detect such as '<0.5' or 'ND'")
    if 0 <= value <= MAX_PPM:
        return value + 0.0
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("must be a finite number, not NaN or infinity")
    raise ValueError("must not be negative" if value < 0 else f"must not exceed {MAX_PPM:,} ppm")
