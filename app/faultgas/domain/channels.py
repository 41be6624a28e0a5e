"""What an instrument sends in place of a reading."""

import contextlib

#: Full-scale values of 16-bit registers, which SCADA systems send for a failed channel.
SENTINELS = (32767.0, 65535.0)

#: How far below zero a monitor's noise can take a gas that is absent, in ppm. This project's
#: choice: a few times the detection limits that makers state.
_NOISE = {"h2": 5, "ch4": 5, "c2h6": 5, "c2h4": 5, "c2h2": 2, "co": 5, "co2": 20, "o2": 50}


def is_noise_about_zero(gas: str, written: float | str) -> bool:
    """Whether a negative value means "none found".

    Exactly -1 does not: it is a common error code, and is 65535 read as a signed register.
    Taking it for zero would let a dead channel clear an alarm.
    """
    return isinstance(written, float) and -_NOISE.get(gas, 0) <= written < 0 and written != -1


def as_written(value: object) -> float | str:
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
