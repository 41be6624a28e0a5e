import json
import shutil

import numpy as np
import pytest

from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.errors import ModelStoreError
from faultgas.model.images import render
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
    [({"format_version": 2}, "format version 2"), ({"scores": {}}, "altered")],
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


def test_the_bundled_store_is_small_and_holds_no_paths():
    files = [path.read_bytes() for path in BUNDLED_MODELS.iterdir()]
    assert sum(map(len, files)) < 5_000_000
    assert not any(b".py" in content or b"site-packages" in content for content in files)


def test_bars_have_their_values_height_or_colour():
    views = np.array([[[0.25] * 3, [0.5] * 3, [0.0] * 3, [1.7] * 3, [0.33] * 3]], dtype=np.float32)
    centres = [5, 15, 25, 35, 45]
    by_height, by_colour = (render(views, 50, style)[0, 0] for style in ("height", "colour"))
    assert by_height[:, centres].sum(axis=0) == pytest.approx([12.5, 25, 0, 50, 16.5], abs=1e-4)
    assert (by_height[0, 5], by_height[-1, 5], by_height[-1, 0]) == pytest.approx((0, 1, 0))
    assert by_colour[:, centres] == pytest.approx(np.tile([0.25, 0.5, 0, 1, 0.33], (50, 1)))
