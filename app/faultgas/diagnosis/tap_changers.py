"""Checks for tap changers, where switching makes gas and so its level says little.

An arc makes mostly acetylene, and a hot contact mostly ethylene. Each check answers None for a
sample that lacks its gases. The thresholds here are this project's; see `docs/equipment.md`.
"""

import math

from msgspec.structs import replace

from faultgas.diagnosis.easing import HYSTERESIS, STANDS_DAYS, standing
from faultgas.diagnosis.memory import Check, Memory, figure
from faultgas.domain.faults import PRIORITIES, Priority
from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, H2
from faultgas.standards.naming import COKING_RATIO
from faultgas.standards.profiles import Profile

#: The ethylene, in ppm, that the ratio needs for `watch`, `investigate` and `urgent`. Vacuum types
#: make tens of ppm with almost no acetylene, and a fresh fill starts at any ratio.
ETHYLENE_FOR = (50, 100, 400)
#: Much ethylene, where the type has no limit for it.
MUCH_ETHYLENE = 1500
#: Shares of the `investigate` ratio that are enough with much ethylene, and with a doubled ratio.
WITH_MUCH_ETHYLENE = 0.4
WITH_A_RISE = 0.3
#: The usual ratio comes from so many samples, this far apart, however often the unit is sampled.
USUAL_SAMPLES = 8
USUAL_SPACING_DAYS = 60

#: Switching makes up to about three times as much hydrogen, methane and ethane as acetylene.
OTHER_GAS_PPM = 1000
OTHER_GAS_RATIO = 5

#: Acetylene in a tap changer that does not switch in oil, and in one that does.
QUIET_PPM = 20
SWITCHING_PPM = 100
QUIET_DAYS = 365


def check_ratio(profile: Profile, ppm: list[float], memory: Memory, day: float) -> Check | None:
    """Coking, from the ratio of ethylene to acetylene and from its rise."""
    ethylene, acetylene = ppm[C2H4], ppm[C2H2]
    much = profile.watch[C2H4] if math.isfinite(profile.watch[C2H4]) else MUCH_ETHYLENE
    before, earlier_ratio = memory.latest.get("c2h4_c2h2", ("none", 0.0))
    if math.isnan(acetylene) and ethylene > much and before in ("none", "watch"):
        reason = (
            f"Ethylene is {figure(ethylene)} ppm, and acetylene was not measured to show that "
            "switching explains it."
        )
        return Check("c2h4_c2h2", "investigate", earlier_ratio, reason)
    if math.isnan(ethylene + acetylene):
        return None
    ratio = _ratio(ppm)
    watch, investigate, urgent = profile.c2h4_c2h2
    rank = PRIORITIES.index(standing(memory, "c2h4_c2h2", day))
    to_investigate, to_urgent = (HYSTERESIS if rank >= step else 1 for step in (2, 3))

    def found(priority: Priority, cause: str) -> Check:
        reason = (
            f"The ratio of ethylene to acetylene is {figure(ratio)} ({figure(ethylene)} to "
            f"{figure(acetylene)} ppm), {cause}."
        )
        return Check("c2h4_c2h2", priority, round(ratio, 3), reason)

    def over(limit: float, source: str) -> str:
        return f"{'over' if ratio > limit else 'still near'} {figure(limit)} ({source})"

    if ratio > urgent.value * to_urgent and ethylene >= ETHYLENE_FOR[2] * to_urgent:
        return found("urgent", f"{over(*urgent)}: the contacts are probably coked")
    if ethylene >= ETHYLENE_FOR[1] * to_investigate:
        share = ratio / (investigate.value * to_investigate)
        if share > 1:
            return found("investigate", f"{over(*investigate)}: the contacts may be coking")
        if share > WITH_A_RISE and ratio > COKING_RATIO and memory.ratios:
            usual, usual_ethylene = _usual(memory, day)
            # Acetylene escapes faster than ethylene, so an idle unit's ratio rises by itself.
            if ratio > 2 * usual * to_investigate and ethylene > 1.3 * usual_ethylene:
                cause = f"up from its usual {figure(usual)}: the contacts may be coking"
                return found("investigate", cause)
        if share > WITH_MUCH_ETHYLENE and ethylene > much * to_investigate:
            return found("investigate", "which at so much ethylene points to coking contacts")
        if ratio > watch.value:
            return found("watch", over(*watch))
    if ethylene >= ETHYLENE_FOR[0] and ratio > investigate.value:
        return found("watch", f"{over(*investigate)}, though there is little gas")
    return Check("c2h4_c2h2", "none", round(ratio, 3), "")


def with_usual_ratio(memory: Memory, day: float, ppm: list[float]) -> Memory:
    """Remember a sample that raised no alarm, if it has gas enough to have a ratio."""
    too_soon = memory.ratios and day - memory.ratios[-1][0] < USUAL_SPACING_DAYS
    if too_soon or not ppm[C2H4] + ppm[C2H2] >= SWITCHING_PPM:
        return memory
    ratios = (*memory.ratios, (day, _ratio(ppm), ppm[C2H4]))
    return replace(memory, ratios=ratios[-USUAL_SAMPLES - 2 :])


def check_other_gas(ppm: list[float], memory: Memory, day: float) -> Check | None:
    """Mild overheating or partial discharge, which make little ethylene."""
    others = [ppm[H2], ppm[CH4], ppm[C2H6]]
    total = math.fsum(level for level in others if level == level)
    scale = HYSTERESIS if standing(memory, "other_gas", day) == "investigate" else 1
    acetylene = ppm[C2H2]
    if total >= OTHER_GAS_PPM * scale and total > OTHER_GAS_RATIO * acetylene * scale:
        reason = (
            f"Hydrogen, methane and ethane come to {figure(total)} ppm beside "
            f"{figure(acetylene)} ppm of acetylene, which switching does not explain."
        )
        return Check("other_gas", "investigate", total, reason)
    return None if math.isnan(sum(others) + acetylene) else Check("other_gas", "none", total, "")


def check_arcing(acetylene: float, memory: Memory) -> Check | None:
    """A tap changer of unknown type whose history is a vacuum type's, and which starts to arc."""
    if math.isnan(acetylene) or not _was_quiet(memory):
        return None
    before = memory.latest.get("arcing", ("none", 0.0))[0]
    if acetylene <= SWITCHING_PPM * (HYSTERESIS if before == "investigate" else 1):
        return Check("arcing", "none", acetylene, "")
    reason = (
        f"Acetylene is {figure(acetylene)} ppm in a tap changer that had shown no switching gas "
        "for a year or more, as in a vacuum type whose interrupter has failed."
    )
    return Check("arcing", "investigate", acetylene, reason)


def with_acetylene(memory: Memory, day: float, acetylene: float) -> Memory:
    """Learn whether a tap changer of unknown type switches in oil."""
    if memory.switches_in_oil or _was_quiet(memory):
        return memory
    if acetylene > SWITCHING_PPM:
        return replace(memory, switches_in_oil=True, quiet=None)
    if acetylene <= QUIET_PPM:
        return replace(memory, quiet=(memory.quiet[0] if memory.quiet else day, day))
    return memory


def _was_quiet(memory: Memory) -> bool:
    return memory.quiet is not None and memory.quiet[1] - memory.quiet[0] >= QUIET_DAYS


def _ratio(ppm: list[float]) -> float:
    """Acetylene counts as at least a laboratory's detection limit."""
    return ppm[C2H4] / max(ppm[C2H2], 1)


def _usual(memory: Memory, day: float) -> tuple[float, float]:
    """The lowest recent ratio, and the ethylene with it. Among four or more, one may be wrong."""
    # The last quarter's samples may be steps of the rise itself. There are two of them at most.
    settled = [point for point in memory.ratios if day - point[0] > STANDS_DAYS]
    ranked = sorted(point[1:] for point in settled[-USUAL_SAMPLES:] or memory.ratios[:1])
    return ranked[1 if len(ranked) >= 4 else 0]
