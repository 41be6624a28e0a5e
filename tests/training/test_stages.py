from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from faultgas.domain.errors import InvalidInputError, ModelStoreError
from faultgas.domain.faults import GasLevel
from faultgas.model.evidence import weigh
from faultgas.model.features import FEATURES, RATIOS, log_features
from faultgas_training import adasyn, selection, validation
from faultgas_training.calibration import Predictions, fit_weights, with_threshold
from faultgas_training.cnn import GasCnn, imagenet_weights
from faultgas_training.data import read_label
from faultgas_training.dbn import GasDbn
from faultgas_training.export import check_parity, export
from faultgas_training.loop import set_loss
from faultgas_training.lstm import GasLstm
from faultgas_training.recipe import Recipe
from faultgas_training.scores import answer_scores, reliability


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


def test_the_35_ratios():
    found = dict(
        zip(FEATURES, 10 ** log_features(np.array([[1e3, 2e3, 3e3, 4e3, 5e3]]))[0], strict=True)
    )
    expected = {
        "CH4/H2": 2,
        "H2/C2": 1 / 12,
        "C2H4/C": 4 / 14,
        "CH4/HC1": 2 / 3,
        "C2H2/HC2": 5 / 13,
        "HCC": 15e3,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-3)
    assert (len(set(RATIOS)), RATIOS[6], RATIOS[16], RATIOS[24]) == (
        35,
        "C2H2/CH4",
        "CH4/C",
        "H2/HCC",
    )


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


def test_contrastive_divergence_learns_to_reconstruct(cases):
    torch.manual_seed(0)
    features = torch.from_numpy(log_features(cases.ppm))
    first, second = GasDbn(features, range(8), (12, 6)).pretrain(features, 150)
    assert first[-1] < 0.6 * first[0]
    assert second[-1] < second[0]


def test_a_set_label_is_met_by_any_of_its_members():
    logits, label = (
        torch.tensor([[0.3, 0.5, 0.2], [0.8, 1e-9, 0.2]]).log(),
        torch.tensor([1.0, 1, 0]),
    )
    assert set_loss(logits, label, 0).tolist() == pytest.approx([-np.log(0.8)] * 2)
    assert read_label("T1/t2") == read_label("中低温过热") == [False] * 4 + [True, True, False]
    with pytest.raises(InvalidInputError, match="DT"):
        read_label("DT")


def test_frozen_layers_keep_their_weights_and_statistics(folder):
    weights = imagenet_weights(folder / "weights.pth")
    network = GasCnn(weights, 32, depth=3, frozen=2).train()
    network(torch.rand(4, 3, 32, 32)).sum().backward()
    assert all(
        torch.equal(value, weights[key]) for key, value in network.frozen.state_dict().items()
    )
    assert all(parameter.grad is None for parameter in network.frozen.parameters())
    assert all(parameter.grad is not None for parameter in network.tuned.parameters())


def test_timms_weights_land_in_the_same_layers(folder, tmp_path):
    ours = imagenet_weights(folder / "weights.pth")
    layers = {"0.0": "conv_stem", "0.1": "bn1", "18.0": "conv_head", "18.1": "bn2"}
    layers |= {
        f"1.conv.{a}": f"blocks.0.0.{b}"
        for a, b in {"0.0": "conv_dw", "0.1": "bn1", "1": "conv_pw", "2": "bn2"}.items()
    }
    inner = {
        "0.0": "conv_pw",
        "0.1": "bn1",
        "1.0": "conv_dw",
        "1.1": "bn2",
        "2": "conv_pwl",
        "3": "bn3",
    }
    blocks = [
        f"blocks.{stage}.{n}"
        for stage, count in enumerate((2, 3, 4, 3, 3, 1), 1)
        for n in range(count)
    ]
    layers |= {
        f"{n}.conv.{a}": f"{block}.{b}"
        for n, block in enumerate(blocks, 2)
        for a, b in inner.items()
    }
    theirs = {
        f"{layers[key.rpartition('.')[0]]}.{key.rpartition('.')[2]}": v for key, v in ours.items()
    }
    save_file(theirs, tmp_path / "model.safetensors")
    loaded = imagenet_weights(tmp_path / "model.safetensors")
    assert all(torch.equal(loaded[key], value) for key, value in ours.items())
    with pytest.raises(InvalidInputError, match="MobileNet-V2"):
        imagenet_weights(folder / "cases.csv")


def test_an_export_that_differs_is_caught():
    examples = torch.rand(40, 5, 3)
    graph = export(GasLstm(4), examples)
    with pytest.raises(ModelStoreError, match="off by"):
        check_parity(graph, examples.numpy(), lambda rows: np.full((40, 7), 1 / 7)[rows])


def test_fitted_weights_trust_the_better_source_and_cover_the_truth():
    rng = np.random.default_rng(0)
    truth = rng.integers(7, size=3000)
    seen = np.exp(2 * (2 * np.eye(7)[truth] + rng.normal(size=(3000, 7))))
    votes = np.stack(
        [seen / seen.sum(axis=1, keepdims=True), rng.dirichlet(np.ones(7), 3000)], axis=1
    )
    everything = Predictions(
        votes, np.ones(3000), np.full(3000, GasLevel.BETWEEN), np.eye(7, dtype=bool)[truth]
    )
    weights = fit_weights(["good", "noise"], everything[np.arange(3000) < 1500])
    weights = with_threshold(weights, everything[np.arange(3000) < 1500])
    assert weights.strength["good"] > 10 * weights.strength["noise"]
    rest = everything[np.arange(3000) >= 1500]
    chances = weigh(rest.votes, rest.typicality, rest.level, weights).probabilities[rest.labels]
    assert (chances >= weights.candidate_threshold).mean() == pytest.approx(0.9, abs=0.03)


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
        assert np.array_equal(labels, halves.labels[~held_out.rows])


def test_scores(cases):
    picked = cases[np.array([0, 15, 30, 76])]  # normal, PD, D1, T1|T2
    scores = answer_scores(np.array([0, 0, 3, 4]), picked)
    assert (scores["accuracy"], scores["family_accuracy"], scores["faults_called_normal"]) == (
        0.5,
        0.75,
        0.3333,
    )
    assert scores["recall"] == {"D1": 0, "PD": 0, "T1|T2": 1, "normal": 1}
    assert (
        reliability(np.tile([0.75, 0.25], (4, 1)), np.eye(2, dtype=bool)[[0, 1, 1, 1]]).error == 0.5
    )
