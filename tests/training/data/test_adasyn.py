import numpy as np
import pytest

from faultgas_training.data import adasyn


def test_adasyn_weighs_by_the_ratio_of_densities():
    minority, majority = np.array([[0.0], [1], [5]]), np.array([[6.0], [8]])
    ratios = np.array([3 / 7, 2.5 / 6, 4.5 / 2])  # mean distance to its own class over the other's
    assert adasyn.difficulty(minority, majority) == pytest.approx(ratios / ratios.sum(), abs=1e-5)


def test_adasyn_balances_the_labels_with_blends_of_their_own_cases(cases):
    grown = adasyn.oversample(cases, np.random.default_rng(0))
    assert (grown.ppm[: len(cases)] == cases.ppm).all()
    assert set(np.unique(grown.labels, axis=0, return_counts=True)[1]) == {30}
    real, new = (
        cases.ppm[cases.labels[:, 1]],
        grown.ppm[len(cases) :][grown.labels[len(cases) :, 1]],
    )
    assert ((new >= real.min(axis=0) - 1e-9) & (new <= real.max(axis=0) + 1e-9)).all()
    assert len(np.unique(new, axis=0)) == len(new)
