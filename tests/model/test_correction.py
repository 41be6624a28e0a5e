from dataclasses import replace

import numpy as np
import pytest

from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.faults import GasLevel
from faultgas.model.correction import DIMENSIONS, Correction, terms

PPM = (10 ** np.random.default_rng(0).uniform(-1, 3.5, (3000, 5))).round()


@pytest.fixture(params=[[], ["PD", "D2"], ["normal", "PD", "T1", "T2", "T3"], ["D1", "D2"]])
def tables(request, diagnoser):
    """The verdicts without and with a correction far wilder than any fit."""
    rng = np.random.default_rng(len(request.param))
    frequencies = rng.normal(size=(DIMENSIONS, 8))
    coefficients = rng.normal(0, 5, (terms(PPM, frequencies).shape[1], 7))
    correction = Correction(frequencies.tolist(), coefficients.tolist(), request.param)
    models = diagnoser.model, replace(diagnoser.model, correction=correction)
    before, after = (model.judge(PPM, gas_levels(PPM)) for model in models)
    assert (before.fault != after.fault).mean() > 0.05
    return before, after, request.param


def test_no_correction_hides_a_discharge_that_has_acetylene(tables):
    before, after, _ = tables
    arcs = np.isin(before.fault, [2, 3]) & (PPM[:, 4] > 1)
    assert arcs.sum() > 500
    assert set(after.fault[arcs]) <= {2, 3}


def test_no_correction_takes_a_verdict_from_an_untouched_fault(tables):
    before, after, untouched = tables
    for was, now in zip(before.faults(), after.faults(), strict=True):
        assert now == was or was not in set(untouched) - {"normal"}


def test_no_correction_changes_the_gas_level_rules(tables):
    _, after, _ = tables
    level = gas_levels(PPM)
    assert (after.fault[level == GasLevel.HIGH] != 0).all()
    assert (after.fault[level == GasLevel.LOW] == 0).all()
    assert after.probabilities[level == GasLevel.HEALTHY, 0].min() >= 0.97


def test_a_corrected_verdict_is_consistent_and_the_branches_keep_their_weight(tables):
    before, after, _ = tables
    assert after.probabilities.sum(axis=1) == pytest.approx(1, abs=5e-4)
    between = gas_levels(PPM) == GasLevel.BETWEEN
    assert after.uncertainty[between] == pytest.approx(before.uncertainty[between], abs=2e-4)
    for was, now in zip(before.rows(), after.rows(), strict=True):
        assert now.probabilities[now.candidates[0]] == max(now.probabilities.values())
        for name in ("lstm", "cnn", "dbn", "trees"):
            assert now.branches()[name] == was.branches()[name]
