from dataclasses import replace

import numpy as np
import pytest

from faultgas.adaptation.cases import hits
from faultgas.adaptation.fitting import try_correction
from faultgas.diagnosis.levels import gas_levels
from tests.adaptation.made_up import AS_THEY_ARE, PATTERNS, around, cases_in, labelled


@pytest.fixture
def model(diagnoser):
    return diagnoser.model


def adapted(model, count, **labels):
    correction = try_correction(model, cases_in(labelled(count, **labels))).correction
    assert correction, "these cases should bring a gain"
    return replace(model, correction=correction)


def judge(model, fault):
    ppm = around(fault, 40, seed=9)
    return model.judge(ppm, gas_levels(ppm))


def test_a_custom_is_learnt_and_the_other_classes_stay(model):
    own = adapted(model, 6, **AS_THEY_ARE | {"T2": "T1", "D1": "D2"})
    found = {fault: set(judge(own, fault).faults()) for fault in PATTERNS}
    assert found == {fault: {fault} for fault in PATTERNS} | {"T2": {"T1"}, "D1": {"D2"}}


def test_cases_that_the_model_already_gets_right_change_nothing(model):
    trial = try_correction(model, cases_in(labelled(6, **AS_THEY_ARE)))
    assert trial.validated
    assert trial.correction is None


def test_a_handful_of_cases_changes_nothing_however_often_it_is_repeated(model):
    cases = cases_in(labelled(5, T2="T1"))
    trial = try_correction(model, cases[np.tile(np.arange(5), 20)])
    assert (len(trial.cases), trial.validated, trial.correction) == (5, False, None)


def test_one_transformers_cases_do_not_vouch_for_each_other(model):
    cases = cases_in(labelled(15, T2="T1", PD="PD"))
    by_unit = replace(cases, asset=np.repeat(["hot", "corona"], 15))
    assert try_correction(model, cases).correction is not None
    assert try_correction(model, by_unit).correction is None


def test_the_accuracy_after_is_not_that_of_cases_learnt_by_heart(model):
    ppm = around("T2", 120, spread=1.0)
    labels = np.eye(7, dtype=bool)[np.random.default_rng(0).integers(4, 7, size=120)]
    cases = replace(cases_in(labelled(120, T2="T2")), ppm=ppm, labels=labels)
    assert hits(try_correction(model, cases).after, labels).mean() < 0.43  # Chance is a third.


def test_labels_that_do_not_belong_to_their_gases_teach_nothing(model):
    cases = cases_in(labelled(10, **AS_THEY_ARE))
    shuffles = [np.random.default_rng(seed).permutation(cases.labels) for seed in range(6)]
    trials = [(labels, try_correction(model, replace(cases, labels=labels))) for labels in shuffles]
    assert any(hits(t.after, labels).sum() > hits(t.before, labels).sum() for labels, t in trials)
    assert [trial.correction for _, trial in trials] == [None] * 6


@pytest.mark.parametrize("wrong", ["normal", "PD", "T1", "T3"])
def test_arcs_under_a_wrong_label_are_still_discharges(model, wrong):
    # A few arcs keep their label, so that no class is spared for being absent.
    text = labelled(100, **AS_THEY_ARE | {"D1": wrong, "D2": wrong, "T2": "T1"})
    text += labelled(1, seed=1, D1="D1", D2="D2").partition("label")[2]
    own = replace(model, correction=try_correction(model, cases_in(text)).correction)
    assert own.correction
    for fault in ("D1", "D2"):
        before, after = judge(model, fault), judge(own, fault)
        assert set(after.faults()) <= {"D1", "D2"}
        assert (after.family_probabilities[:, 2] >= before.family_probabilities[:, 2] - 0.02).all()


def test_what_the_cases_lack_is_still_found(model):
    own = adapted(model, 30, T2="T1", D1="D1")
    assert own.correction.untouched == ["normal", "PD", "D2", "T3"]
    for fault in own.correction.untouched:
        assert judge(own, fault).faults() == judge(model, fault).faults(), fault
