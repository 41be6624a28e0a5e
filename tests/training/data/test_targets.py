from dataclasses import replace

import numpy as np
import pytest

from faultgas.domain.faults import FAULTS
from faultgas_training.data.targets import targets
from faultgas_training.recipe import Recipe
from tests.adaptation.made_up import AS_THEY_ARE, cases_in, labelled

D1, D2 = FAULTS.index("D1"), FAULTS.index("D2")


@pytest.fixture
def odd_source():
    """Cases, and the rows in which source `a` calls an arc D1."""
    cases = cases_in(labelled(45, **AS_THEY_ARE))
    rows = (cases.source == "a") & cases.labels[:, D2]
    cases.labels[rows] = np.eye(7, dtype=bool)[D1]
    return cases, rows


def test_one_sources_custom_is_not_taught(odd_source):
    cases, rows = odd_source
    taught, _ = targets(cases, Recipe())
    assert taught.sum(axis=1) == pytest.approx(1)
    assert (taught[rows].argmax(axis=1) == D2).all(), taught[rows].mean(axis=0)
    assert (taught[~rows].argmax(axis=1) == cases.labels[~rows].argmax(axis=1)).all()


def test_without_sources_the_labels_stand(odd_source):
    cases, rows = odd_source
    taught, weights = targets(replace(cases, source=np.full(len(cases), "")), Recipe())
    assert (taught[rows, D1] >= 0.9).all()
    assert weights[rows].mean() < 0.5 < weights[~rows].mean()
