"""The rules that are not about the rise of one gas: tap changers, bushings and paper.

Like the findings, they are a pure step from a small memory and a sample to the next memory.
"""

import math

from msgspec.structs import replace

from faultgas.diagnosis import paper, tap_changers
from faultgas.diagnosis.easing import eased
from faultgas.diagnosis.memory import Check, Memory, day_of, figure
from faultgas.diagnosis.ranks import ALARMS
from faultgas.domain.faults import Priority
from faultgas.domain.gases import C2H2, C2H4, ENGLISH_NAMES, FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.standards.profiles import Profile

__all__ = ["Check", "Memory", "after_event", "check_advice", "check_size", "resting", "run_checks"]

#: An accepted value alarms again once it has grown by more than measurement error.
ACCEPTED_GROWTH = 1.3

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
        switching, memory = _check_tap_changer(profile, sample, memory, day or 0.0)
        found += switching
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
        accepted = {name: value for name, (_, value) in memory.latest.items()}
        return replace(memory, accepted=accepted, raised={})
    if kind in ("oil_treatment", "repair"):
        # The work explains a fall in gas, and starts a new line for furfural's trend.
        raised = {name: old._replace(priority="investigate") for name, old in memory.raised.items()}
        accepted = {name: value for name, value in memory.accepted.items() if name == "furfural"}
        last = memory.furfural[-1:]
        return replace(memory, raised=raised, accepted=accepted, furfural=last, treated=True)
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
    if not sample.has_signal:
        return None, ""
    # An unknown fluid has a limit for acetylene, which can raise an alarm but not clear the rest.
    limits = [profile.watch] if profile.methods == "none" else [profile.watch, profile.typical]
    if not profile.networks and all(math.isinf(row[gas]) for row in limits for gas in measured):
        which = "" if profile.methods == "none" else " the gases that were measured in"
        return None, f"There are no limits for{which} {profile.title}."
    return "none", f"The gases that were measured are within the limits for {profile.title}."


def check_advice(name: str) -> str:
    return _ADVICE[name]


def check_size(name: str, value: float) -> float:
    """For `severity`: 1 is about where the check begins to alarm."""
    # Without acetylene, a ratio is as large as the ethylene, and would outrank every arc.
    return math.log2(1 + value / _ALARMS_FROM[name])


def _check_tap_changer(
    profile: Profile, sample: Sample, memory: Memory, day: float
) -> tuple[list[Check | None], Memory]:
    ppm = sample.ppm
    found: list[Check | None] = []
    # A monitor's alarm is confirmed and ended by its run of readings, which is not known here.
    from_laboratory = sample.source != "monitor"
    if profile.c2h4_c2h2 and (check := tap_changers.check_ratio(profile, ppm, memory, day)):
        if check.priority not in ALARMS:
            memory = tap_changers.with_usual_ratio(memory, day, ppm)
        if from_laboratory:
            check, memory = eased(check, ppm[C2H4], memory, day)
        found.append(check)
    if profile.methods == "switching" and (check := tap_changers.check_other_gas(ppm, memory, day)):
        if from_laboratory:
            check, memory = eased(check, check.value, memory, day)
        found.append(check)
    if profile.name == "tap_changer":
        found.append(tap_changers.check_arcing(ppm[C2H2], memory))
        memory = tap_changers.with_acetylene(memory, day, ppm[C2H2])
    return found, memory


def _unless_accepted(check: Check, memory: Memory) -> Check:
    accepted = memory.accepted.get(check.name)
    if accepted and check.priority in ALARMS and check.value <= ACCEPTED_GROWTH * accepted:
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
