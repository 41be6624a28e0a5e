import numpy as np
import pytest

from faultgas_training.data import selection


def test_the_filter_drops_correlated_columns():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    assert selection.uncorrelated(np.column_stack([a, -a + noise / 2, b, a + 2 * noise])) == [
        0,
        2,
        3,
    ]


def test_the_rough_set_keeps_the_attributes_that_decide_the_class():
    rng = np.random.default_rng(0)
    bits = rng.integers(2, size=(200, 2))
    classes = bits @ [1, 2]
    values = np.column_stack([rng.random(200), bits[:, 0], rng.random(200), bits[:, 1]])
    assert sorted(selection.rough_set_reduct(values, np.eye(7, dtype=bool)[classes], range(4))) == [
        1,
        3,
    ]
    assert selection.symmetrical_uncertainty(classes * 1.0, classes) == pytest.approx(1)
    assert selection.symmetrical_uncertainty(values[:, 0], classes) < 0.1
