import pytest

from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.samples import parse_sample
from tests.support import ARC, client_for


def test_fit_writes_a_store_that_has_learnt_and_serves(store):
    diagnoser, manifest = load_diagnoser(store)
    assert set(manifest.files) == {"lstm.onnx", "cnn.onnx", "dbn.onnx", "trees.onnx"}
    assert (manifest.data["cases"], manifest.settings["lstm"]["epochs"]) == (120, 40)
    for protocol in ("folds", "sources"):
        assert manifest.scores[protocol]["accuracy"] > 0.9, protocol
    for name, branch in manifest.scores["folds"]["branches"].items():
        assert branch["accuracy"] > 0.5, f"{name} has not learnt: a guess gets 0.25"
    assert diagnoser.diagnose([parse_sample(ARC)])[0]["family"] == "discharge"


def test_a_seed_fixes_the_model_and_image_settings_reach_it(folder, train, tmp_path):
    options = "--folds 2 --epochs 1 --set by_source=false --set trees=2"
    options += " --image-size 24 --image-style colour --depth 2"
    manifests = []
    for run, seed in enumerate((1, 1, 2)):
        out = tmp_path / str(run)
        assert train("fit", f"{options} --seed {seed}", data=folder / "few.csv", out=out) == 0
        manifests.append(load_diagnoser(out)[1])
    assert manifests[0].version == manifests[1].version
    assert manifests[0].files["cnn.onnx"] != manifests[2].files["cnn.onnx"]
    assert (manifests[0].imaging.size, manifests[0].imaging.style) == (24, "colour")


def test_the_paper_preset_exports_and_serves_through_the_same_code(folder, train, tmp_path):
    options = "--preset paper --epochs 1 --folds 2 --image-size 64 --set adasyn=false"
    assert train("fit", options, data=folder / "few.csv", out=tmp_path) == 0
    with client_for(model_dir=tmp_path, data_dir=tmp_path / "data") as client:
        settings = client.get("/v1/model").json()["settings"]
        branches = client.post("/v1/diagnose", json=ARC).json()["branches"]
    assert (settings["cnn_depth"], settings["lstm_units"]) == (18, 150)
    assert (len(settings["dbn_features"]) <= 8, settings["dbn_hidden"]) == (True, [15])
    assert list(branches) == ["lstm", "cnn", "dbn", "gas_level"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ((",PD", ",D1"), "", "PD has 0"),
        ((",PD", ",leak"), "", "row 7: the label 'leak'"),
        ((",PD", ","), "", "row 7: it has no label"),
        (("label", "remark"), "", "no label column"),
        (("", ""), "--depth 19", "depth"),
        (("", ""), "--set colour=1", "no field"),
    ],
)
def test_what_cannot_be_trained_gets_a_message(
    folder, train, tmp_path, capsys, change, options, message
):
    (tmp_path / "cases.csv").write_text((folder / "few.csv").read_text().replace(*change))
    assert train("fit", options, data=tmp_path / "cases.csv", out=tmp_path) == 2
    assert message in capsys.readouterr().err
