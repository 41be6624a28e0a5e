"""A trained model: from gases and their level to verdicts."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import GasLevel
from faultgas.model.branches import Branches
from faultgas.model.correction import Correction
from faultgas.model.evidence import Weights, weigh
from faultgas.model.typicality import ATYPICAL, NOISE_PPM, Clusters
from faultgas.model.verdict_table import VerdictTable
from faultgas.standards.soft import soft_triangle_1
from faultgas.standards.triangles import TRIANGLE_1_GASES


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
    correction: Correction | None = None

    def judge(self, ppm: Floats, level: Ints, over_a_limit: Bools | None = None) -> VerdictTable:
        """For (n, 5) gases, NaN where missing, and each sample's GasLevel.

        A sample that lacks a gas is judged by Duval's triangle if it is `over_a_limit` and has
        some of the triangle's gases and lacks none. Otherwise it gets no verdict.
        """
        if len(ppm) and not math.isnan(np.add.reduce(ppm, None)):
            return self._by_branches(ppm, level)
        table = VerdictTable.blank(len(ppm))
        complete = ~np.isnan(ppm.sum(axis=1))
        if complete.any():
            table.put(complete, self._by_branches(ppm[complete], level[complete]))
        if over_a_limit is not None:
            triangle = ~complete & over_a_limit & (ppm[:, TRIANGLE_1_GASES].sum(axis=1) > 0)
            if triangle.any():
                table.put(triangle, self._by_triangle(ppm[triangle]))
        return table

    def _by_branches(self, ppm: Floats, level: Ints) -> VerdictTable:
        votes, typicality = self.branches.votes(ppm), self.clusters.typicality(ppm)
        correct = partial(self.correction.apply, ppm, typicality) if self.correction else None
        fused = weigh(votes, typicality, level, self.weights, correct)
        return VerdictTable.of(fused, votes, level, typicality < ATYPICAL, self.weights)

    def _by_triangle(self, ppm: Floats) -> VerdictTable:
        votes, weights = triangle_votes(ppm, self.partial.outcomes), self.partial.weights
        # A partial sample cannot show that all is well, so it is never called normal.
        level = np.full(len(ppm), GasLevel.HIGH)
        # Near their detection limits, the three gases' shares are mostly noise.
        total = ppm[:, TRIANGLE_1_GASES].sum(axis=1)
        clarity = total / (total + 3 * NOISE_PPM)
        fused = weigh(votes, clarity, level, weights)
        return VerdictTable.of(fused, votes, level, clarity < ATYPICAL, weights)
