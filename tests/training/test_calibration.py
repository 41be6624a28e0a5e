import numpy as np
import pytest

from faultgas.domain.faults import GasLevel
from faultgas.model.evidence import weigh
from faultgas_training.calibration import Predictions, fit_weights
from faultgas_training.evaluation.scores import reliability


def predictions(votes, truth):
    count = len(truth)
    between, labels = np.full(count, GasLevel.BETWEEN), np.eye(7, dtype=bool)[truth]
    return Predictions(votes, np.ones(count), between, labels, np.full(count, ""))


def informed(rng, truth, clarity):
    odds = np.exp(clarity * (clarity * np.eye(7)[truth] + rng.normal(size=(len(truth), 7))))
    return odds / odds.sum(axis=1, keepdims=True)


def test_fitted_weights_trust_the_better_source_and_cover_the_truth():
    rng = np.random.default_rng(0)
    truth, first = rng.integers(7, size=3000), np.arange(3000) < 1500
    votes = np.stack([informed(rng, truth, 2), rng.dirichlet(np.ones(7), 3000)], axis=1)
    weights = fit_weights(["good", "noise"], predictions(votes, truth)[first])
    assert weights.strength["good"] > 10 * weights.strength["noise"]
    rest = predictions(votes, truth)[~first]
    chances = weigh(rest.votes, rest.typicality, rest.level, weights).probabilities
    covered = chances[rest.labels] >= weights.candidate_threshold
    assert covered.mean() == pytest.approx(0.9, abs=0.03)
    assert reliability(chances, rest.labels).error < 0.05


def test_the_exchange_is_the_share_of_labels_that_name_the_neighbour():
    rng = np.random.default_rng(0)
    truth = rng.integers(7, size=3000)
    exchanged = np.isin(truth, [2, 3]) & (rng.random(3000) < 0.2)
    held_out = predictions(informed(rng, truth, 5)[:, None], np.where(exchanged, 5 - truth, truth))
    exchange = fit_weights(["good"], held_out).exchange
    assert exchange == pytest.approx({"D1|D2": 0.2, "T1|T2": 0}, abs=0.04)
