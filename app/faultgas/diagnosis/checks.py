"""The rules that are not about the rise of one gas: tap changers, bushings and paper.

Like the findings, they are a pure step from a small memory and a sample to the next memory.
"""

import math

from msgspec.structs import replace

from faultgas.diagnosis import paper, tap_changers
from faultgas.diagnosis.memory import Check, Memory, day_of, figure
from faultgas.domain.faults import Priority
from faultgas.domain.gases import C2H2, ENGLISH_NAMES, FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.standards.profiles import Profile

__all__ = ["Check", "Memory", "after_event", "check_advice", "check_size", "resting", "run_checks"]

#: An accepted value alarms again once it has grown by more than measurement error.
ACCEPTED_GROWTH = 1.3

_ALARMS = ("investigate", "urgent")
_STEP_DOWN: dict[Priority, Priority] = {"urgent": "investigate", "investigate": "watch"}
_ALARMS_FROM = {
    "c2h4_c2h2": 2.5,
    "other_gas": tap_changers.OTHER_GAS_PPM,
    "arcing": tap_changers.SWITCHING_PPM,
    "bushing_gas": 1000,
    "furfural": 1000,
}
_ADVICE = {
    "c2h4_c2h2": "Resample, compare the compartment's temperature with the main tank's, and "
    "inspect the contacts for coke. Block tap changing if the ratio is high and still rising.",
    "other_gas": "Resample, check that the sample is from this compartment, and look for heating.",
    "arcing": "Resample and test the vacuum interrupters. If it switches in oil, record its type.",
    "bushing_gas": "Measure the bushing's capacitance and power factor, and plan to replace it.",
    "furfural": "Confirm the furfural, limit overloads, and plan a paper sample or a replacement.",
}


def run_checks(profile: Profile, sample: Sample, memory: Memory) -> tuple[list[Check], Memory]:
    """A check for each quantity that the sample measured, and the memory that follows."""
    day = day_of(sample)
    found: list[Check | None] = []
    if sample.furfural is not None:
        memory = paper.with_furfural(memory, day, sample.furfural)
        if profile.furfural:
            found.append(paper.check_paper(profile, memory))
    if sample.has_signal:
        if profile.c2h4_c2h2:
            ratio = tap_changers.check_ratio(profile, sample.ppm, memory)
            found.append(ratio and _not_all_at_once(ratio, sample, memory))
            if ratio and ratio.priority not in _ALARMS and day is not None:
                memory = tap_changers.with_usual_ratio(memory, day, sample.ppm)
        if profile.methods == "switching":
            other_gas = tap_changers.check_other_gas(sample.ppm, memory)
            found.append(other_gas and _not_all_at_once(other_gas, sample, memory))
        if profile.name == "tap_changer" and day is not None:
            found.append(tap_changers.check_arcing(sample.ppm[C2H2], memory))
            memory = tap_changers.with_acetylene(memory, day, sample.ppm[C2H2])
        if profile.methods == "bushing":
            bushing, memory = _check_bushing(profile, sample, memory)
            found.append(bushing)
    checks = [_unless_accepted(check, memory) for check in found if check]
    if checks:
        latest = {check.name: (check.priority, check.value) for check in checks}
        memory = replace(memory, latest=memory.latest | latest)
    return checks, memory


def after_event(memory: Memory, kind: str) -> Memory:
    if kind == "baseline":
        return replace(memory, accepted={name: value for name, (_, value) in memory.latest.items()})
    if kind in ("oil_treatment", "repair"):
        # The work explains a fall in gas, and starts a new line for furfural's trend.
        latest: dict[str, tuple[Priority, float]] = {
            name: ("investigate" if priority == "urgent" else priority, value)
            for name, (priority, value) in memory.latest.items()
        }
        undated = tuple((None, ppb) for _, ppb in memory.furfural[-1:])
        accepted = {name: value for name, value in memory.accepted.items() if name == "furfural"}
        return replace(memory, latest=latest, accepted=accepted, furfural=undated)
    return memory


def resting(profile: Profile, sample: Sample) -> tuple[Priority | None, str]:
    """The priority and its reason where no finding is open. None where no limit can clear it."""
    measured = [gas for gas, ppm in enumerate(sample.ppm[: len(FAULT_GASES)]) if ppm == ppm]
    over = [gas for gas in measured if sample.ppm[gas] > profile.watch[gas]]
    if over:
        gas = max(over, key=lambda gas: sample.ppm[gas] / profile.watch[gas])
        return "watch", (
            f"{ENGLISH_NAMES[FAULT_GASES[gas]].capitalize()} is {figure(sample.ppm[gas])} ppm, "
            f"over {figure(profile.watch[gas])} for {profile.title} "
            f"({profile.sources['watch'][gas]})."
        )
    if not sample.has_signal or not measured:
        return None, ""
    if profile.methods == "none" and all(math.isinf(profile.watch[gas]) for gas in measured):
        return None, f"There are no limits for {profile.title}."
    return "none", f"The gases are within the limits for {profile.title}."


def check_advice(name: str) -> str:
    return _ADVICE[name]


def check_size(name: str, value: float) -> float:
    """For `severity`: 1 is about where the check begins to alarm."""
    # Without acetylene, a ratio is as large as the ethylene, and would outrank every arc.
    return math.log2(1 + value / _ALARMS_FROM[name])


def _not_all_at_once(check: Check, sample: Sample, memory: Memory) -> Check:
    """One good laboratory sample lowers an alarm by one step: new oil does not remove coke."""
    before = memory.latest.get(check.name, ("none", 0.0))[0]
    if sample.source == "monitor" or before not in _ALARMS or check.priority in _ALARMS:
        return check
    reason = (
        "The last sample pointed to overheating and this one does not, but new oil or a "
        "mislabelled sample would look the same."
    )
    return check._replace(priority=_STEP_DOWN[before], reason=reason)


def _unless_accepted(check: Check, memory: Memory) -> Check:
    accepted = memory.accepted.get(check.name)
    if accepted and check.priority in _ALARMS and check.value <= ACCEPTED_GROWTH * accepted:
        reason = f"{check.reason.removesuffix('.')}; this level was accepted as a baseline."
        return check._replace(priority="watch", reason=reason)
    return check


def _check_bushing(profile: Profile, sample: Sample, memory: Memory) -> tuple[Check, Memory]:
    """Much gas in a bushing stays an alarm however old it is, since bushings fail by bursting."""
    limits = dict(zip(KEY_GASES, profile.extreme, strict=False))
    measured = {gas: ppm for gas, ppm in zip(KEY_GASES, sample.ppm, strict=False) if ppm == ppm}
    over = {gas: ppm for gas, ppm in (memory.bushing_gases | measured).items() if ppm > limits[gas]}
    memory = replace(memory, bushing_gases=over)
    if not over:
        return Check("bushing_gas", "none", 0.0, ""), memory
    gas = max(over, key=lambda gas: over[gas] / limits[gas])
    reason = (
        f"{ENGLISH_NAMES[gas].capitalize()} is {figure(over[gas])} ppm, over "
        f"{figure(limits[gas])} for a bushing ({profile.sources['extreme'][KEY_GASES.index(gas)]})."
    )
    return Check("bushing_gas", "investigate", over[gas], reason), memory
