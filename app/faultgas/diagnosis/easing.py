"""How a tap changer's alarm ends. A ratio can fall while the gas behind it is all still there."""

from msgspec.structs import replace

from faultgas.diagnosis.memory import Check, Memory, Raised, figure
from faultgas.domain.faults import PRIORITIES, Priority

#: An alarm lasts down to this share of its thresholds, so that a resample's error cannot end it.
HYSTERESIS = 0.7
#: While its gas is there, an alarm stands for a quarter, and one step lower for about a year.
STANDS_DAYS = 92
LINGERS_DAYS = 400

_STEP_DOWN: dict[Priority, Priority] = {"urgent": "investigate", "investigate": "watch"}
_GASES = {"c2h4_c2h2": "ethylene", "other_gas": "hydrogen, methane and ethane"}


def standing(memory: Memory, name: str, day: float) -> Priority:
    """What is left of a check's last alarm. It goes by time, and not by the count of samples."""
    raised = memory.raised.get(name)
    if raised is None or day - raised.day > LINGERS_DAYS:
        return "none"
    return raised.priority if day - raised.day <= STANDS_DAYS else _STEP_DOWN[raised.priority]


def eased(check: Check, ppm: float, memory: Memory, day: float) -> tuple[Check, Memory]:
    """A laboratory sample's check, kept from falling faster than the evidence allows."""
    name, raised = check.name, memory.raised.get(check.name)
    others = {other: value for other, value in memory.raised.items() if other != name}
    left, why = standing(memory, name, day), ""
    if raised and ppm < HYSTERESIS * raised.ppm:
        left = _STEP_DOWN[raised.priority]
        why = f"has fallen to {figure(ppm)}, but new oil or a mislabelled sample would do that too"
        memory = replace(memory, raised=others)
    if raised and PRIORITIES.index(left) > PRIORITIES.index(check.priority):
        reason = (
            f"An earlier sample pointed to a fault, with {figure(raised.ppm)} ppm of "
            f"{_GASES[name]}; that {why or f'has not gone, and is {figure(ppm)}'}."
        )
        return check._replace(priority=left, reason=reason), memory
    if check.priority in _STEP_DOWN:
        others[name] = Raised(check.priority, day, ppm)
    return check, replace(memory, raised=others)
