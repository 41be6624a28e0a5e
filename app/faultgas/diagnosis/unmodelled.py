"""The verdict where the networks do not run: anywhere but mineral oil in a main tank."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from faultgas.domain.diagnosis import Branch
from faultgas.domain.faults import FAMILIES, FAULTS, Family, Fault
from faultgas.domain.gases import H2
from faultgas.domain.samples import Notice
from faultgas.model.verdict_table import FAMILY_NAMES, Verdict, no_verdict
from faultgas.standards.limits import UNCHECKED, MethodSet
from faultgas.standards.naming import fault_namer
from faultgas.standards.profiles import Profile
from faultgas.standards.triangles import TRIANGLE_1_GASES

#: No labelled cases were available to calibrate these methods, so half the mass is withheld.
UNCERTAINTY = 0.5

_RESTS_ON: dict[MethodSet, str] = {
    "natural_ester": "Duval's Triangle 3",
    "synthetic_ester": "Duval's Triangle 3",
    "silicone": "Duval's Triangle 3",
    "switching": "Duval's Triangle 2 and the ratio of ethylene to acetylene",
    "selector": "Duval's Triangle 2 and the ratio of ethylene to acetylene",
    "vacuum": "Duval's Triangle 1",
    "bushing": "IEC 60599's ratios and Duval's Triangle 1",
}


def verdict(profile: Profile, ppm: Sequence[float], faulty: bool) -> Verdict:
    """For five gases, NaN where missing. `faulty` says that their amount or rise is a finding.

    The diagrams name a fault for any gas at all, so they are asked only then.
    """
    three = sum(ppm[gas] for gas in TRIANGLE_1_GASES)
    # A partial sample cannot show that all is well.
    enough = three >= 0 and (three > 0 or ppm[H2] > 0) if faulty else not math.isnan(sum(ppm))
    if profile.methods == "none" or not enough:
        return no_verdict()
    return _fault(profile.methods, *ppm) if faulty else _NORMAL


@lru_cache(maxsize=256)  # A finding's gases name the fault of every sample while it is open.
def _fault(methods: MethodSet, *ppm: float) -> Verdict:
    return _verdict_of(fault_namer(methods)(np.array([ppm]))[0].tolist(), faulty=True)


def _verdict_of(votes: list[float], faulty: bool) -> Verdict:
    # As with the networks, a finding rules out `normal`.
    spread = [0.0, *[1 / 6] * 6] if faulty else [1 / 7] * 7
    probabilities: dict[Fault, float] = {}
    families: dict[Family, float] = dict.fromkeys(FAMILY_NAMES, 0.0)
    family_votes = families.copy()
    for fault, vote, share in zip(FAULTS, votes, spread, strict=True):
        probability = (1 - UNCERTAINTY) * vote + UNCERTAINTY * share
        probabilities[fault] = round(probability, 6)
        families[FAMILIES[fault]] += probability
        family_votes[FAMILIES[fault]] += vote
    # A mixed zone leaves several faults level, and then the discharge comes first.
    ranked = sorted(FAULTS, key=lambda fault: -probabilities[fault])
    branch = Branch(
        probabilities={fault: round(vote, 6) for fault, vote in zip(FAULTS, votes, strict=True)},
        weight=1 - UNCERTAINTY,
    )
    return Verdict(
        fault=ranked[0],
        chances=list(probabilities.values()),
        family_chances=[round(value, 6) for value in families.values()],
        uncertainty=UNCERTAINTY,
        conflict=0.0,
        candidates=[fault for fault in ranked if family_votes[FAMILIES[fault]] > 0],
        branches=lambda: {"standards": branch},
        atypical=False,
    )


_NORMAL = _verdict_of([1.0] + [0.0] * (len(FAULTS) - 1), faulty=False)


@lru_cache(maxsize=256)
def scope_notices(profile: Profile) -> list[Notice]:
    """What the answer rests on, and how far its limits can be trusted."""
    if profile.methods == "none":
        message = f"No method covers {profile.title}, so no fault is named."
        return [Notice(code="out_of_scope", message=message)]
    message = (
        "The networks know only mineral oil in a main tank, and did not run. For "
        f"{profile.title}, the answer rests on gas limits and {_RESTS_ON[profile.methods]}."
    )
    notices = [Notice(code="standards_only", message=message)]
    sources = {source for column in profile.sources.values() for source in column}
    if UNCHECKED in sources or profile.c2h4_c2h2:
        message = (
            f"Some limits for {profile.title} are not from a checked source. "
            "Set your own if you have them."
        )
        notices.append(Notice(code="unchecked_limits", message=message))
    return notices
