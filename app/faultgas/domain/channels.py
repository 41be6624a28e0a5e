"""Channels that hold no plain number: non-detects, sentinels and a monitor's bad values."""

import contextlib
import math
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from faultgas.domain.gases import GASES, KEY_GASES, MAX_PPM, read_concentration

if TYPE_CHECKING:
    from faultgas.domain.samples import Sample

CHANNELS = (*GASES, "water", "furfural")
GAS_INDEX = {gas: index for index, gas in enumerate(GASES)}

#: Full-scale values of 16-bit registers, which SCADA systems send for a failed channel.
SENTINELS = (32767.0, 65535.0)

_NINES = [(10**digits - 1) / 10**decimals for digits in range(4, 8) for decimals in range(4)]
#: A failed channel's code, or the full scale of a saturated one. Arcs do pass 999.9 in every gas,
#: so they begin at 9999. A gateway may pass 9999.9 on as a float32 holds it, 9999.900390625.
ALL_NINES = frozenset(
    ppm
    for nines in _NINES
    if 1000 < nines < MAX_PPM
    for ppm in (nines, *struct.unpack("f", struct.pack("f", nines)))
)
#: The numbers that may be no concentration.
DOUBTFUL = ALL_NINES.union(SENTINELS)
#: A fault that saturates two key gases takes another to this share of the full scale.
_BORNE_OUT = 0.02

#: How far below zero a monitor's noise can take a gas that is absent, in ppm. This project's
#: choice: a few times the detection limits that makers state.
_NOISE = {"h2": 5, "ch4": 5, "c2h6": 5, "c2h4": 5, "c2h2": 2, "co": 5, "co2": 20, "o2": 50}


def plain_ppm(column: Sequence[object]) -> list[float] | None:
    """Many values of one gas as ppm, NaN where blank; None if any needs a closer look."""
    if not set(map(type, column)) <= {float, type(None)}:
        return None
    values = cast(Sequence[float | None], column)
    numbers = [1.0, *filter(None, values)]
    in_range = min(numbers) > 0 and max(numbers) <= MAX_PPM and not math.isnan(sum(numbers))
    if not in_range or not DOUBTFUL.isdisjoint(numbers):
        return None
    return [math.nan if ppm is None else ppm or 0.0 for ppm in values]


def set_channel(sample: "Sample", name: str, value: object, from_monitor: bool) -> None:
    """Water, furfural, or a gas whose value is not a plain number."""
    try:
        reading = read_concentration(value)
    except ValueError as cause:
        _set_bad_channel(sample, name, value, from_monitor, cause)
        return
    if reading in SENTINELS:
        message = f"{name} is {reading:.0f}, which marks a failed channel; it counts as missing."
        sample.warn("possible_sentinel", message)
        _fail(sample, name, reading)
    elif name not in GAS_INDEX:
        setattr(sample, name, 0.0 if isinstance(reading, str) else reading)
        if isinstance(reading, str):
            sample.written = {**(sample.written or {}), name: reading}
    elif isinstance(reading, str):
        _set_non_detect(sample, name, reading)
    else:
        sample.ppm[GAS_INDEX[name]] = reading


def fail_all_nines(sample: "Sample") -> None:
    """Take the channels that read all nines as failed, unless a fault could have saturated them."""
    if not _is_failure_code(sample.ppm[: len(KEY_GASES)]):
        return
    nines = {name: ppm for name, ppm in sample.reported().items() if ppm in ALL_NINES}
    for name, ppm in nines.items():
        if name in GAS_INDEX:
            sample.ppm[GAS_INDEX[name]] = math.nan
        else:
            setattr(sample, name, None)
        _fail(sample, name, ppm)
    message = (
        f"{', '.join(nines)} read all nines, which marks failed channels; they count as missing. "
        "If they are at their full scale instead, take an oil sample at once."
    )
    sample.warn("possible_sentinel", message)


def _is_failure_code(key_gases: Sequence[float]) -> bool:
    """A missed arc is the worst outcome, so wherever the other gases allow it, nines are gas."""
    nines = [ppm for ppm in key_gases if ppm in ALL_NINES]
    if len(set(nines)) == len(nines):
        return False
    # A 0 shows nothing: exports write it for the gases that a monitor does not measure.
    others = [ppm for ppm in key_gases if ppm > 0 and ppm not in ALL_NINES]
    if not others:
        return len(nines) > 2  # An arc saturates a monitor of only hydrogen and acetylene.
    return max(others) < _BORNE_OUT * min(nines)


def _set_bad_channel(
    sample: "Sample", name: str, value: object, from_monitor: bool, cause: ValueError
) -> None:
    """One bad channel must not hide an arc. Only a laboratory can be asked to correct a key gas."""
    if from_monitor:
        written = _as_written(value)
        if _is_noise_about_zero(name, written):
            _set_non_detect(sample, name, "ND")
            sample.written = {**(sample.written or {}), name: written}
            return
        _fail(sample, name, written)
    elif name in KEY_GASES:
        raise cause
    code = "invalid_channel" if name in KEY_GASES else "invalid_optional_gas"
    sample.warn(code, f"{name} {cause}; it counts as missing.")


def _set_non_detect(sample: "Sample", gas: str, text: str) -> None:
    sample.non_detects = {**(sample.non_detects or {}), gas: text}
    sample.ppm[GAS_INDEX[gas]] = 0.0


def _fail(sample: "Sample", name: str, written: float | str) -> None:
    sample.failed = tuple(sorted((*sample.failed, name), key=CHANNELS.index))
    sample.written = {**(sample.written or {}), name: written}


def _is_noise_about_zero(gas: str, written: float | str) -> bool:
    """Whether a negative value means "none found".

    Exactly -1 does not: it is a common error code, and is 65535 read as a signed register.
    Taking it for zero would let a dead channel clear an alarm.
    """
    return isinstance(written, float) and -_NOISE.get(gas, 0) <= written < 0 and written != -1


def _as_written(value: object) -> float | str:
    """A value that is no concentration, in a form that JSON can hold and that stays invalid."""
    if isinstance(value, list | dict):
        return "[...]"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if abs(value) < 1e300 else "not finite"
    text = str(value).encode(errors="replace").decode().replace("\0", "?")
    if len(text) > 40:
        return text[:37] + "..."
    with contextlib.suppress(ValueError):
        if -1e300 < float(text) < 0:
            return float(text)
    return text
