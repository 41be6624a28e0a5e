import re
import shutil
import subprocess
import sys

import pytest

from faultgas.cli.main import main
from faultgas.model.store import read_store, write_store
from faultgas.settings import BUNDLED_MODELS
from tests.adaptation.made_up import AS_THEY_ARE, PATTERNS, around, labelled
from tests.support import client_for, gases, on

CUSTOM = labelled(6, **AS_THEY_ARE | {"T2": "T1"})


@pytest.fixture
def adapt(tmp_path, capsys, monkeypatch):
    """Runs the command on a text, or with no file, and returns its status and all it printed."""
    monkeypatch.setenv("FAULTGAS_DATA_DIR", str(tmp_path / "data"))

    def run(text, *options, out=tmp_path / "own"):
        (tmp_path / "cases.csv").write_text(text)
        file = [str(tmp_path / "cases.csv")] if text else []
        return main(["adapt", *file, "--out", str(out), *options]), "".join(capsys.readouterr())

    return run


def served(tmp_path):
    """The adapted model's answer to the pattern that the general one calls T2, and its details."""
    with client_for(model_dir=tmp_path / "own", data_dir=tmp_path / "other") as client:
        answer = client.post("/v1/diagnose", json=gases(*PATTERNS["T2"])).json()
        return answer["fault"], client.get("/v1/model").json()


def test_a_file_teaches_its_custom_and_the_report_gives_both_accuracies(adapt, tmp_path):
    status, report = adapt(CUSTOM + "\na,420,95,,140,260,D2")
    assert status == 0, report
    assert "Cases: 42. Repeats: 0. Left out: 1.\n  row 44: c2h6 is missing" in report
    assert re.search(r"T1 +12 +6 +12", report), report
    assert "Accuracy before: 0.86 (95 % interval 0.72 to 0.93)" in report
    assert "Accuracy after, cross-validated: 1.00 (95 % interval 0.92 to 1.00)" in report
    fault, about = served(tmp_path)
    assert (fault, about["adaptation"]["data"]["cases"]) == ("T1", 42)
    assert about["version"] != read_store(BUNDLED_MODELS)[0].version


@pytest.mark.parametrize(
    ("text", "cause"),
    [(labelled(6, **AS_THEY_ARE), "no gain"), (labelled(9, T2="T1"), "needs 10 cases")],
    ids=["no gain", "too few"],
)
def test_without_a_gain_the_folder_gets_the_general_model(adapt, tmp_path, text, cause):
    status, report = adapt(text)
    assert (status, cause in report) == (0, True), report
    assert read_store(tmp_path / "own") == read_store(BUNDLED_MODELS)


def test_adapting_again_starts_from_the_general_model(adapt, tmp_path):
    adapt(CUSTOM)
    adapt(labelled(6, **AS_THEY_ARE), "--model", str(tmp_path / "own"))
    fault, about = served(tmp_path)
    assert (fault, about["adaptation"]) == ("T2", None)


def test_stored_inspections_are_paired_with_the_sample_before_them(adapt, tmp_path):
    with client_for(data_dir=tmp_path / "data") as client:
        for number, ppm in enumerate(around("T2", 12).tolist()):
            for day, sample in ((0, gases(*ppm)), (20, gases(*PATTERNS["normal"]))):
                path = f"/v1/assets/unit-{number}/samples"
                client.post(path, json=sample | {"sampled_at": on(day)}).raise_for_status()
            at = on(9 if number else 300)
            event = {"asset": f"unit-{number}", "kind": "inspection", "at": at, "fault": "T1"}
            client.post("/v1/events", json=event).raise_for_status()
    status, report = adapt("", "--from-fleet")
    assert (status, "Cases: 11." in report) == (0, True), report
    assert "unit-0, inspected 2022-10-28: its last sample is over 180 days older" in report
    assert served(tmp_path)[0] == "T1"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "FILE of labelled cases, or --from-fleet"),
        ("", ["--from-fleet"], "No stored inspection"),
        (CUSTOM.replace("label", "remark"), [], "--map"),
        (CUSTOM.replace(",PD", ",leak"), [], "row 8: the label 'leak'"),
    ],
    ids=["nothing", "empty fleet", "no labels", "unknown label"],
)
def test_cases_that_cannot_be_used_get_a_message_and_no_store(
    adapt, tmp_path, text, options, message
):
    status, report = adapt(text, *options)
    assert (status, message in report) == (2, True), report
    assert [path.name for path in tmp_path.iterdir()] == ["cases.csv"]


def test_no_trained_model_is_overwritten(adapt, tmp_path, monkeypatch):
    manifest, graphs = read_store(BUNDLED_MODELS)
    write_store(tmp_path / "own", manifest, graphs | {"dbn": graphs["lstm"]})
    assert "another trained model" in adapt(CUSTOM)[1]
    bundled = shutil.copytree(BUNDLED_MODELS, tmp_path / "bundled")
    monkeypatch.setattr("faultgas.adaptation.adapted_store.BUNDLED_MODELS", bundled)
    assert "the bundled model" in adapt(CUSTOM, out=bundled)[1]


def test_it_needs_no_training_library(tmp_path):
    (tmp_path / "cases.csv").write_text(CUSTOM)
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'scipy', 'sklearn', 'onnx']));"
        "from faultgas.cli.main import main; sys.exit(main('adapt cases.csv --out own'.split()))"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, capture_output=True)
    assert read_store(tmp_path / "own")[0].correction
