import json
import shutil
from pathlib import Path

import pytest

from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.errors import ModelStoreError
from faultgas.domain.samples import parse_sample
from faultgas.model.store import read_store, write_store
from faultgas.settings import BUNDLED_MODELS


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(BUNDLED_MODELS, tmp_path / "store")


@pytest.mark.parametrize(
    "name", ["lstm.onnx", "cnn.onnx", "dbn.onnx", "trees.onnx", "manifest.json"]
)
def test_a_missing_or_altered_file_is_named(store, name):
    (store / name).write_bytes((store / name).read_bytes()[:-9])
    with pytest.raises(ModelStoreError, match=name):
        load_diagnoser(store)
    (store / name).unlink()
    with pytest.raises(ModelStoreError, match=name):
        load_diagnoser(store)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 3}, "format version 3"), ({"scores": {}}, "altered")],
)
def test_an_edited_manifest_is_refused(store, change, message):
    path = store / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ModelStoreError, match=message):
        load_diagnoser(store)


def test_a_model_that_misses_its_recorded_answer_is_refused(store):
    manifest, graphs = read_store(store)
    manifest.probe.probabilities["T3"] += 0.05
    write_store(store, manifest, graphs)
    with pytest.raises(ModelStoreError, match="answer that it recorded"):
        load_diagnoser(store)


def test_a_store_of_format_1_gives_the_answers_of_the_release_that_wrote_it():
    """A tiny model of made-up cases, with what that release answered beside it."""
    folder = Path(__file__).parent / "format_1"
    diagnoser, manifest = load_diagnoser(folder)
    assert (manifest.format_version, manifest.correction) == (1, None)
    for sample, expected in json.loads((folder / "answers.json").read_text()):
        (found,) = diagnoser.diagnose([parse_sample(sample)])
        assert found["candidates"] == expected.pop("candidates"), sample
        for field, value in expected.items():
            assert found[field] == pytest.approx(value, abs=2e-4), (sample, field)


def test_the_bundled_store_is_small_and_holds_no_paths():
    files = [path.read_bytes() for path in BUNDLED_MODELS.iterdir()]
    assert sum(map(len, files)) < 5_000_000
    assert not any(b".py" in content or b"site-packages" in content for content in files)
