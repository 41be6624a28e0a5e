from dataclasses import replace

import numpy as np
import pytest

from faultgas_training.calibration import fit_weights
from faultgas_training.data import adasyn
from faultgas_training.evaluation import validation
from faultgas_training.networks.cnn import imagenet_weights
from faultgas_training.recipe import Recipe


def test_no_held_out_case_reaches_training_or_its_own_weights(cases, folder, monkeypatch):
    trained_on, oversample = [], adasyn.oversample
    monkeypatch.setattr(
        adasyn, "oversample", lambda part, rng: trained_on.append(part) or oversample(part, rng)
    )
    halves = replace(cases, fold=cases.fold % 2)
    recipe = Recipe(adasyn=True, by_source=False, trees=0).with_epochs(1)
    crossed = validation.CrossValidation(halves, recipe, imagenet_weights(folder / "weights.pth"))
    assert [set(part.fold) for part in trained_on] == [{1}, {0}]
    fitted_on = []
    monkeypatch.setattr(
        validation,
        "fit_weights",
        lambda n, seen: fitted_on.append(seen.labels) or fit_weights(n, seen),
    )
    for held_out, labels in zip(crossed.held_out("folds"), fitted_on, strict=True):
        assert np.array_equal(labels, halves.published[~held_out.rows])


def test_the_fusion_is_fitted_to_left_out_sources_where_there_are_any(cases, folder, monkeypatch):
    seen = []
    monkeypatch.setattr(validation, "fit_weights", lambda names, held_out: seen.append(held_out))
    recipe = Recipe(trees=2).with_epochs(1)
    halves = replace(cases, fold=cases.fold % 2)
    crossed = validation.CrossValidation(halves, recipe, imagenet_weights(folder / "weights.pth"))
    crossed.weights()
    for held_out in crossed.held_out("sources"):
        votes = held_out.model.branches.votes(cases.ppm[held_out.rows])
        assert seen[0].votes[held_out.rows] == pytest.approx(votes)
