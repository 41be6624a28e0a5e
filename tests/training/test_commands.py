import json

import pytest

from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.samples import parse_sample
from faultgas_training.cli import main
from tests.support import ARC, client_for, shared

BRIEF = ["--folds", "2", "--epochs", "30", "--set", "trees=10"]


def train(folder, command, *arguments):
    return main([command, "--weights", str(folder / "weights.pth"), *map(str, arguments)])


@pytest.fixture(scope="module")
def store(folder):
    assert (
        train(folder, "fit", "--data", folder / "cases.csv", "--out", folder / "store", *BRIEF) == 0
    )
    return folder / "store"


def test_fit_writes_a_store_that_has_learnt_and_serves(store):
    diagnoser, manifest = load_diagnoser(store)
    assert set(manifest.files) == {"lstm.onnx", "cnn.onnx", "dbn.onnx", "trees.onnx"}
    assert (manifest.data["cases"], manifest.settings["lstm"]["epochs"]) == (120, 30)
    assert min(manifest.scores[protocol]["accuracy"] for protocol in ("folds", "sources")) > 0.85
    assert all(branch["accuracy"] > 0.5 for branch in manifest.scores["folds"]["branches"].values())
    assert diagnoser.diagnose([parse_sample(ARC)])[0]["family"] == "discharge"


def test_a_seed_fixes_the_model_and_image_settings_reach_it(folder, tmp_path):
    options = [
        "--data",
        folder / "few.csv",
        "--folds",
        2,
        "--epochs",
        1,
        "--set",
        "by_source=false",
    ]
    options += ["--image-size", 24, "--image-style", "colour", "--depth", 2, "--set", "trees=2"]
    manifests = []
    for run, seed in enumerate((1, 1, 2)):
        assert train(folder, "fit", *options, "--seed", seed, "--out", tmp_path / str(run)) == 0
        manifests.append(load_diagnoser(tmp_path / str(run))[1])
    assert manifests[0].version == manifests[1].version
    assert manifests[0].files["cnn.onnx"] != manifests[2].files["cnn.onnx"]
    assert (manifests[0].imaging.size, manifests[0].imaging.style) == (24, "colour")


def test_the_paper_preset_exports_and_serves_through_the_same_code(folder, tmp_path):
    options = [
        "--preset",
        "paper",
        "--epochs",
        1,
        "--folds",
        2,
        "--set",
        "cnn.batch=10",
        "--set",
        "adasyn=false",
    ]
    assert train(folder, "fit", "--data", folder / "few.csv", "--out", tmp_path, *options) == 0
    with client_for(model_dir=tmp_path, data_dir=tmp_path / "data") as client:
        settings = client.get("/v1/model").json()["settings"]
        branches = client.post("/v1/diagnose", json=ARC).json()["branches"]
    assert (settings["imaging"]["size"], settings["cnn_depth"], settings["lstm_units"]) == (
        224,
        18,
        150,
    )
    assert (len(settings["dbn_features"]) <= 8, settings["dbn_hidden"]) == (True, [15])
    assert list(branches) == ["lstm", "cnn", "dbn", "gas_level"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ((",PD", ",D1"), [], "PD has 0"),
        ((",PD", ",arc"), [], "row 7: the label 'arc'"),
        (("label", "remark"), [], "no label column"),
        (("", ""), ["--depth", 19], "depth"),
        (("", ""), ["--set", "colour=1"], "no field"),
    ],
)
def test_what_cannot_be_trained_gets_a_message(folder, tmp_path, capsys, change, options, message):
    (tmp_path / "cases.csv").write_text((folder / "few.csv").read_text().replace(*change))
    assert train(folder, "fit", "--data", tmp_path / "cases.csv", "--out", tmp_path, *options) == 2
    assert message in capsys.readouterr().err


def test_evaluate_repeats_the_fits_scores_beside_every_peer(folder, store, tmp_path):
    files = ["--data", folder / "cases.csv", "--test", folder / "few.csv", "--model", store]
    assert train(folder, "evaluate", *files, "--folds", 2, "--out", tmp_path) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert [len(report[name]) for name in ("folds", "sources", "few.csv")] == [11, 11, 11]
    assert load_diagnoser(store)[1].scores["folds"].items() <= report["folds"]["faultgas"].items()
    assert all(
        report["few.csv"][peer]["accuracy"] > 0.8 for peer in ("SVM", "KNN", "Fuzzy c-means")
    )
    figures = {
        "adasyn-tsne.png",
        "folds-confusion.png",
        "sources-reliability.png",
        "few-confusion.png",
    }
    assert figures <= {path.name for path in tmp_path.iterdir()}


def test_the_papers_experiments_run(folder, tmp_path):
    files = ["--data", folder / "few.csv", "--rough-set-data", folder / "cases.csv"]
    small = ["--folds", 2, "--epochs", 1, "--set", "imaging.size=16", "--set", "cnn_depth=2"]
    assert train(folder, "papers", *files, *small, "--out", tmp_path) == 0
    assert (tmp_path / "paper-dbn.md").read_text().count("±") == 9 + 4 + 2
    (knn,) = [
        line for line in (tmp_path / "paper-fusion.md").read_text().splitlines() if "KNN" in line
    ]
    assert min(map(float, knn.strip("| ").split(" | ")[4:])) > 0.7


def test_the_bundled_model_on_inspected_cases(tmp_path):
    assert main(["evaluate", "--test", str(shared("iec-tc10.csv")), "--out", str(tmp_path)]) == 0
    report = json.loads((tmp_path / "report.json").read_text())["iec-tc10.csv"]
    assert report["faultgas"]["accuracy"] >= 0.76
    assert 0 < report["faultgas"]["uncertainty_median"] < 0.25
