"""Fits the fusion's weights and the conformal threshold to out-of-fold predictions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.optimize import minimize

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import FAULTS, GasLevel
from faultgas.model.branches import NETWORKS
from faultgas.model.evidence import Weights, weigh
from faultgas.model.verdicts import TriangleAlone, triangle_votes
from faultgas.standards.soft import soft_triangle_1

COVERAGE = 0.9
#: Each network commits at least about half its mass when the branches are sure and agree.
NETWORK_STRENGTH = 1.0
#: How much the loss rewards uncertainty that rises with the chance of error.
RANKING = 0.75
#: Keeps the parameters near 1 where the cases say little.
SHRINKAGE = 1e-3


@dataclass(frozen=True)
class Predictions:
    """What branches said of cases that they were not trained on."""

    votes: Floats
    typicality: Floats
    level: Ints
    labels: Bools

    def __getitem__(self, rows: Bools) -> "Predictions":
        return Predictions(*(getattr(self, field.name)[rows] for field in fields(self)))


def fit_weights(names: Sequence[str], held_out: Predictions) -> Weights:
    """All parameters are fitted together: the branches share their input, so each one alone would
    claim the same evidence, and Dempster's rule would count it several times."""
    count = len(names)

    def weights(logs: Floats) -> Weights:
        values = np.exp(logs).tolist()
        strength, sharpness = (dict(zip(names, values[at:], strict=False)) for at in (0, count))
        consensus, low_gas, high_gas = values[-3:]
        return Weights(strength, sharpness, consensus, low_gas, high_gas, 0)

    def loss(logs: Floats) -> float:
        fused = weigh(held_out.votes, held_out.typicality, held_out.level, weights(logs))
        right = (fused.probabilities * held_out.labels).sum(axis=1)
        doubt = np.log(fused.uncertainty)
        ranking = ((doubt - doubt.mean()) * (right.mean() - right)).mean() / (doubt.std() + 1e-6)
        return float(-np.log(right).mean() - RANKING * ranking + SHRINKAGE * logs @ logs)

    bounds = [(math.log(NETWORK_STRENGTH) if name in NETWORKS else -3, 4) for name in names]
    bounds += [(-1, 1)] * count + [(-3, 2), (-1, 3), (-1, 3)]
    best = minimize(loss, np.zeros(len(bounds)), method="L-BFGS-B", bounds=bounds, tol=1e-6)
    return weights(best.x)


def fit_triangle_alone(ppm: Floats, labels: Bools, level: Ints) -> TriangleAlone:
    """It is used only where there is a fault to name, so it is fitted to such cases."""
    faulty = ~labels[:, 0] & (level != GasLevel.LOW)
    ppm, labels = (ppm[faulty], labels[faulty]) if faulty.any() else (ppm, labels)
    zones = soft_triangle_1(ppm)
    counts = zones.T @ (labels / labels.sum(axis=1, keepdims=True)) + np.eye(len(FAULTS))
    outcomes = (counts / counts.sum(axis=1, keepdims=True)).round(6).tolist()
    # As a lone source it commits the share of its mass that it gets right.
    right = ((zones * labels).sum() + 1) / (len(ppm) + 2)
    name = "duval_triangle_1"
    weights = Weights({name: float(right / (1 - right))}, {name: 1}, 0, 1, 1, 0)
    votes, high = triangle_votes(ppm, outcomes), np.full(len(ppm), GasLevel.HIGH)
    alone = Predictions(votes, np.ones(len(ppm)), high, labels)
    return TriangleAlone(outcomes, with_threshold(weights, alone))


def with_threshold(weights: Weights, held_out: Predictions) -> Weights:
    """Split conformal prediction: the probability that 90 % of true classes reach."""
    # A set of classes is easier to hit than the truth within it, so single labels calibrate.
    single = held_out.labels.sum(axis=1) == 1
    cases = held_out[single] if single.any() else held_out
    fused = weigh(cases.votes, cases.typicality, cases.level, weights)
    truth = np.sort((fused.probabilities * cases.labels).max(axis=1))
    threshold = truth[max(math.floor((1 - COVERAGE) * (len(truth) + 1)) - 1, 0)]
    # With no evidence every class has 1/7, and every class is then a candidate.
    return replace(weights, candidate_threshold=float(min(threshold, 0.9 / len(FAULTS))))
