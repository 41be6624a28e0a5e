"""Why a priority was given, and what to do about it, in sentences."""

import math
from functools import lru_cache

from faultgas.diagnosis.case import Case
from faultgas.diagnosis.causes import ARC_PPM, PAPER_RATIO
from faultgas.diagnosis.checks import check_advice, resting
from faultgas.diagnosis.memory import figure
from faultgas.diagnosis.periods import YEAR, write_date
from faultgas.diagnosis.state import OpenFinding
from faultgas.diagnosis.stepping_down import CREEP, SURVEILLANCE
from faultgas.domain.diagnosis import Level, Reason
from faultgas.domain.faults import Fault, Priority
from faultgas.domain.gases import C2H2, ENGLISH_NAMES, FAULT_GASES, KEY_GASES
from faultgas.standards.ieee import TABLE_1, UNKNOWN
from faultgas.standards.limits import OURS, LimitKind
from faultgas.standards.profiles import Profile

_NAMES = {gas: name.capitalize() for gas, name in ENGLISH_NAMES.items()}

_ARC = (
    "Resample at once to confirm it, and prepare to take the unit out of service. Check the gas "
    "relay and the protection records, and test the windings, bushings and tap changer."
)
_SPARKING = (
    "Resample, and look for the source of the acetylene: a recent through-fault, a loose shield or "
    "connection, or a leak from the tap changer. Take the unit out of service if it goes on rising."
)
_HOT_SPOT = (
    "Resample, and reduce the load until the gas stops rising. Scan with a thermal camera, and "
    "plan an outage to test winding resistance, connections, tap contacts and core earthing."
)
_HEATING = (
    "Resample, and see whether the gas follows the load. Scan with a thermal camera, and test "
    "winding resistance and core earthing at the next outage."
)
_WARM_SPOT = "Resample, and review the loading, the oil temperature and the coolers."
_PARTIAL_DISCHARGE = (
    "Resample with a test for water, and survey the unit for partial discharge, acoustically or "
    "electrically."
)
_UNNAMED = "Take a laboratory sample of all the gases, to confirm the gas and name the fault."
_BY_FAULT: dict[Fault | None, dict[Priority, str]] = {
    "PD": {
        "urgent": f"{_PARTIAL_DISCHARGE} Take it out of service if acetylene appears.",
        "investigate": _PARTIAL_DISCHARGE,
    },
    "D1": {"urgent": _ARC, "investigate": _SPARKING},
    "D2": {"urgent": _ARC, "investigate": _SPARKING},
    "T1": {
        "urgent": f"{_WARM_SPOT} Reduce the load if the gas goes on rising.",
        "investigate": _WARM_SPOT,
    },
    "T2": {"urgent": _HOT_SPOT, "investigate": _HEATING},
    "T3": {"urgent": _HOT_SPOT, "investigate": _HEATING},
}
_BY_KIND = {
    "stray_gassing": "Resample. Stray gassing levels off; if it does not, or ethylene or acetylene "
    "appears, test for partial discharge and overheating.",
    "paper": "Resample with a test for furfural, review the loading and the cooling, and look for "
    "a hot spot in the windings.",
}
_BUSHING = (
    "Measure the bushing's capacitance and power factor, and resample. A gassing bushing can "
    "burst: keep people clear, and replace it if the gas is confirmed."
)
_TAP_CHANGER = "Resample, and inspect the contacts. Block tap changing if the gas goes on rising."
_INTERRUPTER = "Resample, and test the vacuum interrupters. Block tap changing until they pass."
_VANISHED = "Resample. If the oil was treated or the unit repaired, record that as an event."
_DISPUTED = "Take a second laboratory sample, and have the monitor checked."
_SURVEILLANCE = "Sample at least every three months, to see that the gas does not return."
_WATCH = "Sample more often, and watch the trend."
_ROUTINE = "Continue routine sampling."
_INCOMPLETE = "Have all five gases measured at the next sample."
NO_SIGNAL_ADVICE = "Check the monitor, or take a laboratory sample."
_NO_LIMITS = "Use the maker's guide for this fluid or compartment."


def finding_reason(finding: OpenFinding, profile: Profile) -> str:
    """One sentence: what the gas did, and then what has been seen of it since."""
    if finding.reason:
        if finding.kind == "accepted":
            return f"{finding.reason[:-1]}; this was accepted on {write_date(finding.since)}."
        if not finding.measured_at:  # A sample with no date has the time 0.
            return finding.reason
        reason = finding.reason[0].lower() + finding.reason[1:]
        return f"As of {write_date(finding.measured_at)}, {reason}"
    name, value = _NAMES[finding.gas], figure(finding.value)
    if finding.kind in ("treated", "cleared", "accepted"):
        since, until = write_date(finding.since), write_date(finding.since + YEAR)
        if finding.kind == "accepted":
            return f"{name} is {value} ppm, and its level was accepted as a baseline on {since}."
        went = f"after the work of {since}" if finding.kind == "treated" else f"by {since}"
        return (
            f"{name} reached {figure(finding.level)} ppm and had gone {went}; it is {value} ppm, "
            f"and is watched until {until}."
        )
    if finding.priority == "watch" and finding.gone_at is None and finding.treated_at is None:
        then = f"{write_date(finding.grew_at)}, when it was {figure(finding.level)} ppm"
        if _is_higher(finding):
            return f"{name} is {value} ppm, and has risen too slowly to alarm since {then}."
        return f"{name} is {value} ppm, and has not grown since {then}."
    return f"{name} {_cause(finding, profile)}{_held(finding, profile)}{_since_then(finding)}."


def _held(finding: OpenFinding, profile: Profile) -> str:
    """Why a finding is urgent, where its latest rise alone would not be."""
    if finding.priority != "urgent" or finding.kind in ("level", "arc_in_shared_oil"):
        return ""
    enough = profile.urgent_rise[FAULT_GASES.index(finding.gas)]
    if finding.kind == "new_gas" and finding.level - finding.baseline >= enough:
        return ""
    return f", which keeps the alarm of {write_date(finding.since)} urgent"


def _cause(finding: OpenFinding, profile: Profile) -> str:
    gas, level = FAULT_GASES.index(finding.gas), figure(finding.level)

    own_hydrogen = "with hydrogen that the tap changer's gas would not bring"
    if math.isnan(finding.baseline):
        # A sample with no date has the time 0.
        stood = (
            f"was {level} ppm on {write_date(finding.grew_at)}"
            if finding.grew_at
            else f"is {level} ppm"
        )
        if finding.kind == "arc_in_shared_oil":
            over = own_hydrogen
        elif finding.level >= profile.extreme[gas]:
            over = f"past the extreme level of {_limit(profile, 'extreme', gas)}"
        elif finding.opened_as == "urgent" and _is_arc_level(finding, profile):
            own = profile.urgent_rise[gas] > ARC_PPM
            limit = _limit(profile, "urgent_rise", gas) if own else f"{ARC_PPM} ppm"
            over = f"over {limit} in the pattern of a discharge"
        else:
            over = f"over {_limit(profile, 'high', gas)}"
        return f"{stood}, {over}, and no history showed that it was old"
    then, now = write_date(finding.baseline_at), write_date(finding.grew_at)
    rose = f"rose from {figure(finding.baseline)} ppm" + ("" if then == now else f" on {then}")
    rose += f" to {level} ppm on {now}"
    if finding.kind == "new_gas":
        if finding.level - finding.baseline >= profile.urgent_rise[gas]:
            enough = _limit(profile, "urgent_rise", gas, " or more")
            return f"{rose}, and a rise of {enough} points to an active fault"
        typical = _limit(profile, "typical", gas)
        return f"{rose}, beyond measurement error and over the typical {typical}"
    if finding.kind == "arc_in_shared_oil":
        return f"{rose}, {own_hydrogen}"
    if finding.kind == "stray_gassing":
        return f"{rose}, in the pattern of stray gassing"
    if finding.kind == "paper":
        return f"{rose}, with a CO2/CO under {PAPER_RATIO} that points to burning paper"
    if finding.kind == "with_hydrogen":
        return f"{rose}, together with new hydrogen, which points to a new discharge"
    if finding.kind == "fast_growth":
        return f"{rose}, which is fast growth on top of old gas"
    return f"{rose}, growing slowly to a new high over {_limit(profile, 'high', gas)}"


def _is_arc_level(finding: OpenFinding, profile: Profile) -> bool:
    return finding.gas == "c2h2" and finding.level > max(ARC_PPM, profile.urgent_rise[C2H2])


@lru_cache(maxsize=4096)
def _limit(profile: Profile, kind: LimitKind, gas: int, more: str = "") -> str:
    """A limit, and where it comes from unless it is one of our own."""
    source, ppm = profile.sources[kind][gas], f"{figure(getattr(profile, kind)[gas])} ppm{more}"
    if not source:
        return "a limit that applied then"  # The fluid has been restated, and has no such limit.
    return ppm if source == OURS else f"{ppm} ({source})"


def _is_higher(finding: OpenFinding) -> bool:
    return finding.value > (1 + CREEP) * finding.level


def _since_then(finding: OpenFinding) -> str:
    if finding.treated_at is not None and finding.measured_at < finding.treated_at:
        return f"; it has not been measured since the work of {write_date(finding.treated_at)}"
    if finding.disputed:
        return "; one laboratory sample has not borne out the monitor"
    if finding.interrupted and finding.measured_at == finding.grew_at:
        return "; the monitor failed before a second reading could confirm it"
    if finding.measured_at == finding.grew_at:
        return ""
    now = f"{figure(finding.value)} ppm on {write_date(finding.measured_at)}"
    if finding.vanished:
        return f"; it then fell to {now}, faster than oil loses gas"
    if finding.gone_at is not None:
        return f"; it then fell back to {now}"
    if finding.priority != finding.opened_as:
        return f"; it has {'slowed' if _is_higher(finding) else 'stopped growing'}, and was {now}"
    return f"; it was {now}"


def calm_reason(
    case: Case,
    priority: Priority | None,
    level: Level | None,
    reasons: list[Reason],
    fault: Fault | None,
) -> str:
    """Why a case with no finding has its priority. `level` and `reasons` are IEEE's."""
    sample = case.sample
    if not sample.has_signal:
        silent = "No gas was measured" if math.isnan(sample.ppm[0]) else "Every gas is 0"
        return f"{silent}, so this sample says nothing of faults."
    if reasons:
        worst = reasons[0] if len(reasons) == 1 else max(reasons, key=_gravity)
        return _status_reason(worst)
    if level is None or (priority == "watch" and resting(case.profile, sample)[0] == "watch"):
        return resting(case.profile, sample)[1]
    if priority == "none":
        if math.isnan(sum(sample.ppm[: len(KEY_GASES)])):
            return "The gases that were measured are within IEEE's limits, but some were not."
        return "Every gas is within IEEE's limits."
    if fault not in (None, "normal"):
        limits = TABLE_1[UNKNOWN].tolist()
        gas = max(range(len(KEY_GASES)), key=lambda gas: sample.ppm[gas] / limits[gas])
        if sample.ppm[gas] > limits[gas]:
            return (
                f"{_NAMES[KEY_GASES[gas]]} is {figure(sample.ppm[gas])} ppm, within IEEE's limits "
                f"for this unit but over the {figure(limits[gas])} ppm for one that breathes, and "
                "the gases' pattern suggests a fault."
            )
    if case.source == "monitor":
        return "Readings of the last seven days were over IEEE's limits."
    return "Over the last three months' samples together, gas rose faster than IEEE's limits."


def _gravity(reason: Reason) -> tuple[bool, bool, float]:
    excess = reason["value"] / (reason["limit"] or 1)
    return reason["gas"] in KEY_GASES, reason["table"] in (2, 4), excess


def _status_reason(reason: Reason) -> str:
    name, value, limit = _NAMES[reason["gas"]], figure(reason["value"]), figure(reason["limit"])
    if reason["test"] == "level":
        return f"{name} is {value} ppm, over the {limit} ppm of IEEE's Table {reason['table']}."
    if reason["test"] == "change":
        return f"{name} rose by {value} ppm, over the {limit} ppm of IEEE's Table 3."
    return f"{name} is rising by {value} ppm a year, over the {limit} of IEEE's Table 4."


def advice(
    case: Case, priority: Priority | None, lead: OpenFinding | None, fault: Fault | None
) -> str:
    """`lead` is the finding that gives the priority, if one does."""
    if priority is None:
        return _NO_LIMITS if case.sample.has_signal else NO_SIGNAL_ADVICE
    if priority == "none":
        return _INCOMPLETE if math.isnan(sum(case.sample.ppm[: len(KEY_GASES)])) else _ROUTINE
    if lead is None or priority == "watch":
        return _SURVEILLANCE if lead and lead.kind in SURVEILLANCE else _WATCH
    if lead.kind == "check":
        return check_advice(lead.gas)
    if lead.disputed or lead.vanished:
        return _DISPUTED if lead.disputed else _VANISHED
    if case.profile.name == "bushing":
        return _BUSHING
    if case.profile.name == "vacuum" and fault in ("D1", "D2"):
        return _INTERRUPTER
    if case.sample.compartment in ("tap_changer", "selector"):
        return _TAP_CHANGER
    if lead.gas == "c2h2" and fault not in ("T2", "T3"):
        fault = "D1"  # Acetylene is treated as a discharge unless heat explains it.
    elif lead.gas == "c2h4" and fault == "T1" and priority == "urgent":
        fault = "T2"  # So much ethylene takes more than a warm spot.
    by_fault = _BY_FAULT.get(fault)
    return _BY_KIND.get(lead.kind) or (by_fault[priority] if by_fault else _UNNAMED)
