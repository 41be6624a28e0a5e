import json
import re

from faultgas.model.store import read_store
from faultgas.settings import BUNDLED_MODELS
from faultgas_training.evaluation import learning_curve
from tests.support import ROOT, shared


def card_row(title):
    """The figures in the model card's first table row of this title."""
    card = (ROOT / "docs" / "model-card.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| \**{re.escape(title)}\** \|(.*)", card, re.MULTILINE)[1]
    return [float(figure) for figure in re.findall(r"\d+\.?\d*", row)]


def test_evaluate_repeats_the_fits_scores_beside_every_peer(
    folder, train, store, tmp_path, monkeypatch
):
    monkeypatch.setattr("faultgas_training.evaluation.report.DRAWS", 1)
    monkeypatch.setattr(learning_curve, "DRAWS", 2)
    monkeypatch.setattr(learning_curve, "MIN_SCORED", 20)
    files = {"data": folder / "cases.csv", "test": folder / "few.csv", "model": store}
    assert train("evaluate", "--folds 2", **files, out=tmp_path) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert [len(report[name]) for name in ("folds", "sources", "few.csv")] == [11, 11, 11]
    for protocol, scores in read_store(store)[0].scores.items():
        assert scores == {key: report[protocol]["faultgas"][key] for key in scores}
    for peer in ("SVM", "KNN", "Fuzzy c-means"):
        assert report["few.csv"][peer]["accuracy"] > 0.8, peer
    for figure in ("adasyn-tsne", "folds-confusion", "sources-reliability", "few-confusion"):
        assert (tmp_path / f"{figure}.png").read_bytes().startswith(b"\x89PNG")

    curve = json.loads((tmp_path / "learning-curve.json").read_text())
    assert [(p["source"], p["own_cases"]) for p in curve] == [
        (s, n) for s in "abc" for n in (0, 20)
    ]
    for point in curve:
        assert point["adapted"] >= point["general"] - 0.05 > 0.8, point
        assert point["trees_on_all"] > 0.9, point


def test_the_model_card_gives_the_bundled_models_own_scores():
    manifest, _ = read_store(BUNDLED_MODELS)
    assert manifest.version in (ROOT / "docs" / "model-card.md").read_text(encoding="utf-8")
    for title, key in (
        ("faultgas", "accuracy"),
        ("Family right", "family_accuracy"),
        ("Expected calibration error", "calibration_error"),
        ("Right among those", "confident_accuracy"),
        ("`candidates` holds the truth", "candidates_coverage"),
    ):
        scores = [float(f"{manifest.scores[p][key]:.3f}") for p in ("folds", "sources")]
        assert card_row(title)[:2] == scores, title


def test_the_bundled_model_gets_the_inspected_cases_that_its_card_claims(train, tmp_path):
    assert train("evaluate", test=shared("iec-tc10.csv"), out=tmp_path) == 0
    report = json.loads((tmp_path / "report.json").read_text())["iec-tc10.csv"]
    for method in ("faultgas", "Duval Triangle 1"):
        assert report[method]["right"] == card_row(method)[2], method
