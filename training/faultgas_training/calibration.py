"""Fits the fusion's weights and the conformal threshold, for a utility that the model never saw.

So the predictions come from left-out sources where there are any, and the truth is each source's
own single label, customs and mistakes included.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import FAULTS, GasLevel
from faultgas.model.branches import NETWORKS
from faultgas.model.evidence import ALLOWED, Weights, weigh
from faultgas.model.verdicts import TriangleAlone, triangle_votes
from faultgas.standards.soft import soft_triangle_1

COVERAGE = 0.9
#: Each network commits at least about half its mass when the branches are sure and agree.
NETWORK_STRENGTH = 1.0
#: The pairs of classes that one utility's labels most often exchange for another's, and the most
#: that each may give the other. At a half, the gases would no longer tell the two apart.
NEIGHBOURS, MAX_EXCHANGE = ("D1|D2", "T1|T2"), 0.25
#: Keeps the parameters near 1 where the cases say little.
SHRINKAGE = 5e-4


@dataclass(frozen=True)
class Predictions:
    """What branches said of cases that they were not trained on."""

    votes: Floats
    typicality: Floats
    level: Ints
    labels: Bools
    source: NDArray[np.str_]

    def __getitem__(self, rows: Bools) -> "Predictions":
        return Predictions(*(getattr(self, field.name)[rows] for field in fields(self)))


def singly_labelled(labels: Bools) -> Bools:
    """A set is easier to hit than the truth within it, so sets count only if there is no other."""
    single: Bools = labels.sum(axis=1) == 1
    return single if single.any() else ~single


def fit_weights(names: Sequence[str], held_out: Predictions) -> Weights:
    """All parameters are fitted together: the branches share their input, so each one alone would
    claim the same evidence, and Dempster's rule would count it several times."""
    count, cases = len(names), held_out[singly_labelled(held_out.labels)]
    # A source is one utility's word however many cases it has, but more cases say it more surely.
    _, source, sizes = np.unique(cases.source, return_inverse=True, return_counts=True)
    say = sizes[source] ** -0.5

    def weights(found: Floats) -> Weights:
        values = np.exp(found[: -len(NEIGHBOURS)]).tolist()
        strength, sharpness = (dict(zip(names, values[at:], strict=False)) for at in (0, count))
        consensus, low_gas, high_gas = values[-3:]
        exchange = dict(zip(NEIGHBOURS, found[-len(NEIGHBOURS) :].tolist(), strict=True))
        return Weights(strength, sharpness, consensus, low_gas, high_gas, 0, exchange)

    def loss(found: Floats) -> float:
        fused = weigh(cases.votes, cases.typicality, cases.level, weights(found))
        right = (fused.probabilities * cases.labels).sum(axis=1)
        # Brier's score: under the log loss, a few wrong labels would flatten every answer.
        brier = (1 - right) ** 2 + (fused.probabilities**2 * ~cases.labels).sum(axis=1)
        return float(np.average(brier, weights=say) + SHRINKAGE * found @ found)

    bounds = [(math.log(NETWORK_STRENGTH) if name in NETWORKS else -3, 4.0) for name in names]
    bounds += [(-1, 1)] * count + [(-3, 2), (-1, 3), (-1, 3)]
    bounds += [(0, MAX_EXCHANGE)] * len(NEIGHBOURS)
    best = minimize(loss, np.zeros(len(bounds)), method="L-BFGS-B", bounds=bounds, tol=1e-7)
    return with_threshold(weights(best.x), cases)


def fit_triangle_alone(cases: Cases, level: Ints) -> TriangleAlone:
    """It is used only where there is a fault to name, so it is fitted to such cases."""
    faulty = ~cases.labels[:, 0] & (ALLOWED[level, 1] > 0)
    cases = cases[faulty] if faulty.any() else cases
    zones, labels = soft_triangle_1(cases.ppm), cases.labels
    counts = zones.T @ (labels / labels.sum(axis=1, keepdims=True)) + np.eye(len(FAULTS))
    outcomes = (counts / counts.sum(axis=1, keepdims=True)).round(6).tolist()
    # As a lone source it commits the share of its mass that it gets right.
    right = ((zones * labels).sum() + 1) / (len(cases) + 2)
    name = "duval_triangle_1"
    weights = Weights({name: float(right / (1 - right))}, {name: 1}, 0, 1, 1, 0)
    votes, high = triangle_votes(cases.ppm, outcomes), np.full(len(cases), GasLevel.HIGH)
    alone = Predictions(votes, np.ones(len(cases)), high, cases.published, cases.source)
    return TriangleAlone(outcomes, with_threshold(weights, alone[singly_labelled(alone.labels)]))


def with_threshold(weights: Weights, cases: Predictions) -> Weights:
    """Split conformal prediction: the probability that 90 % of true classes reach."""
    fused = weigh(cases.votes, cases.typicality, cases.level, weights)
    truth = np.sort((fused.probabilities * cases.labels).max(axis=1))
    threshold = truth[max(math.floor((1 - COVERAGE) * (len(truth) + 1)) - 1, 0)]
    # With no evidence every class has 1/7, and every class is then a candidate.
    return replace(weights, candidate_threshold=float(min(threshold, 0.9 / len(FAULTS))))
