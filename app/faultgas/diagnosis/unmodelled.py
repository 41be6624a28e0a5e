"""The verdict where the networks do not run: anywhere but mineral oil in a main tank."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from faultgas.diagnosis.state import Gases
from faultgas.domain.arrays import Floats
from faultgas.domain.diagnosis import Branch
from faultgas.domain.faults import FAULTS
from faultgas.domain.gases import H2
from faultgas.domain.samples import Notice
from faultgas.model.verdict_table import IN_FAMILY, NO_VERDICT, Verdict, by_class, whole_families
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
#: As with the networks, a finding rules out `normal`.
_ANY_FAULT = np.array([0, *[1 / 6] * 6])
_triangle_gases = itemgetter(*TRIANGLE_1_GASES)


class Question(NamedTuple):
    methods: MethodSet
    #: The five gases, NaN where missing.
    ppm: Gases
    #: Their amount or rise is a finding. The diagrams name a fault for any gas at all, so they are
    #: asked only then.
    faulty: bool


def verdicts(questions: Iterable[Question]) -> dict[Question, Verdict]:
    found: dict[Question, Verdict] = {}
    to_name: defaultdict[MethodSet, list[Question]] = defaultdict(list)
    for question in dict.fromkeys(questions):
        if not _can_be_answered(question):
            found[question] = NO_VERDICT
        elif question.faulty:
            to_name[question.methods].append(question)
        else:
            found[question] = _NORMAL
    for methods, asked in to_name.items():
        votes = fault_namer(methods)(np.array([question.ppm for question in asked]))
        found.update(zip(asked, _verdicts_of(votes, _ANY_FAULT), strict=True))
    return found


def _can_be_answered(question: Question) -> bool:
    methods, ppm, faulty = question
    if methods == "none":
        return False
    if not faulty:  # A partial sample cannot show that all is well.
        return not math.isnan(sum(ppm))
    three = sum(_triangle_gases(ppm))
    return three > 0 or (three == 0 and ppm[H2] > 0)


def _verdicts_of(votes: Floats, spread: Floats) -> Iterator[Verdict]:
    """For (n, 7) votes. The mass that is withheld is shared out as `spread`."""
    chances = (1 - UNCERTAINTY) * votes + UNCERTAINTY * spread
    rounded = chances.round(6)
    # A mixed zone leaves several faults level, and then the discharge comes first.
    ranking = (-rounded).argsort(axis=1, kind="stable")
    family_has_votes = whole_families(votes)
    columns = (ranking, family_has_votes, rounded, (chances @ IN_FAMILY).round(6), votes.round(6))
    for ranked, backed, own, families, vote in zip(*[c.tolist() for c in columns], strict=True):
        yield Verdict(
            fault=FAULTS[ranked[0]],
            chances=own,
            family_chances=families,
            uncertainty=UNCERTAINTY,
            conflict=0.0,
            candidates=[FAULTS[index] for index in ranked if backed[index]],
            branches=partial(_branches, vote),
            atypical=False,
        )


def _branches(votes: list[float]) -> dict[str, Branch]:
    return {"standards": {"probabilities": by_class(votes), "weight": 1 - UNCERTAINTY}}


(_NORMAL,) = _verdicts_of(np.eye(1, len(FAULTS)), np.full(len(FAULTS), 1 / len(FAULTS)))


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
