"""A trained model: from gases and their level to fused verdicts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faultgas.domain.arrays import Floats, Ints
from faultgas.domain.diagnosis import Branch
from faultgas.domain.faults import FAULTS, Fault, GasLevel
from faultgas.model.branches import Branches
from faultgas.model.evidence import LEVEL_PROBABILITIES, Weights, weigh
from faultgas.model.typicality import ATYPICAL, NOISE_PPM, Clusters
from faultgas.standards.soft import soft_triangle_1
from faultgas.standards.triangles import TRIANGLE_1_GASES

_CLASSES = len(FAULTS)
_STEPS = 10_000  # Figures are given to four decimals.


class Verdict(NamedTuple):
    fault: Fault | None
    probabilities: dict[Fault, float]
    uncertainty: float
    conflict: float
    candidates: list[Fault]
    branches: dict[str, Branch]
    atypical: bool


def _by_class(figures: list[float], at: int) -> dict[Fault, float]:
    # Spelt out rather than zipped, because it runs for every branch of every sample.
    normal, pd, d1, d2, t1, t2, t3 = figures[at : at + _CLASSES]
    return {"normal": normal, "PD": pd, "D1": d1, "D2": d2, "T1": t1, "T2": t2, "T3": t3}


NO_VERDICT = Verdict(None, dict.fromkeys(FAULTS, round(1 / _CLASSES, 6)), 1.0, 0.0, [], {}, False)
_LEVEL_VOTES = [_by_class(row, 0) for row in LEVEL_PROBABILITIES.round(4).tolist()]


@dataclass(frozen=True)
class TriangleAlone:
    """The evidence for samples that have Triangle 1's three gases but not all five."""

    #: For each class that the triangle names, what the training cases turned out to be.
    outcomes: list[list[float]]
    weights: Weights


def triangle_votes(ppm: Floats, outcomes: list[list[float]]) -> Floats:
    """The zone's own class leads, and the classes that it is often mistaken for follow."""
    zones = soft_triangle_1(ppm)
    votes: Floats = (zones + zones @ np.array(outcomes))[:, None] / 2
    return votes


@dataclass
class Model:
    branches: Branches
    clusters: Clusters
    weights: Weights
    partial: TriangleAlone
    version: str = ""

    def verdicts(self, ppm: Floats, level: Ints, branches: bool = True) -> list[Verdict]:
        """For (n, 5) gases with none missing, and each sample's GasLevel."""
        votes, typicality = self.branches.votes(ppm), self.clusters.typicality(ppm)
        return _verdicts(votes, typicality, level, self.weights, branches)

    def partial_verdicts(self, ppm: Floats, level: Ints, branches: bool = True) -> list[Verdict]:
        votes = triangle_votes(ppm, self.partial.outcomes)
        # Near their detection limits, the three gases' shares are mostly noise.
        total = ppm[:, TRIANGLE_1_GASES].sum(axis=1)
        return _verdicts(
            votes, total / (total + 3 * NOISE_PPM), level, self.partial.weights, branches
        )


def _verdicts(
    votes: Floats, typicality: Floats, level: Ints, weights: Weights, with_branches: bool
) -> list[Verdict]:
    fused = weigh(votes, typicality, level, weights)
    columns = [fused.probabilities, fused.uncertainty[:, None], fused.conflict[:, None]]
    if with_branches:
        columns += [1 - fused.masses[:, :, -1], votes.reshape(len(votes), -1)]
    rows = (np.rint(np.concatenate(columns, axis=1) * _STEPS) / _STEPS).tolist()
    rankings = (-fused.probabilities).argsort(axis=1).tolist()

    first_weight = _CLASSES + 2
    level_weight = first_weight + len(weights.strength)
    places = [
        (name, first_weight + index, level_weight + 1 + index * _CLASSES)
        for index, name in enumerate(weights.strength)
    ]
    threshold = weights.candidate_threshold
    verdicts = []
    for figures, ranking, typical, gas_level in zip(
        rows, rankings, typicality.tolist(), level.tolist(), strict=True
    ):
        candidates = [FAULTS[ranking[0]]]
        for runner_up in ranking[1:]:
            if figures[runner_up] < threshold:
                break
            candidates.append(FAULTS[runner_up])
        branches: dict[str, Branch] = {}
        if with_branches:
            for name, weight, vote in places:
                branches[name] = {
                    "probabilities": _by_class(figures, vote),
                    "weight": figures[weight],
                }
            if gas_level != GasLevel.BETWEEN:
                branches["gas_level"] = {
                    "probabilities": _LEVEL_VOTES[gas_level],
                    "weight": min(figures[level_weight], 1 - 1 / _STEPS),
                }
        uncertainty, conflict = figures[_CLASSES:first_weight]
        probabilities = _by_class(figures, 0)
        atypical = typical < ATYPICAL
        verdicts.append(
            Verdict(
                candidates[0], probabilities, uncertainty, conflict, candidates, branches, atypical
            )
        )
    return verdicts
