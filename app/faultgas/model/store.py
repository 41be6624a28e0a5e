"""The model store: a folder of ONNX graphs and the manifest that vouches for them."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from pydantic import JsonValue, ValidationError

from faultgas.domain.errors import ModelStoreError
from faultgas.domain.faults import GasLevel
from faultgas.model.branches import Branches
from faultgas.model.manifest import FORMAT_VERSION, Manifest, Probe
from faultgas.model.verdicts import Model

MANIFEST = "manifest.json"

#: Made up, and between classes, so that a change in any branch shows in the answer.
_PROBE = {"h2": 210.0, "ch4": 120.0, "c2h6": 40.0, "c2h4": 150.0, "c2h2": 35.0}


def probe_of(model: Model) -> Probe:
    table = model.judge(np.array([list(_PROBE.values())]), np.array([GasLevel.HIGH]))
    return Probe(sample=_PROBE, probabilities=table.rows()[0].probabilities)


def _version(content: Mapping[str, JsonValue]) -> str:
    text = json.dumps({**content, "version": ""}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def write_store(folder: Path, manifest: Manifest, graphs: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    content = manifest.model_dump(mode="json")
    content["format_version"] = FORMAT_VERSION
    for name, graph in graphs.items():
        (folder / f"{name}.onnx").write_bytes(graph)
        content["files"][f"{name}.onnx"] = hashlib.sha256(graph).hexdigest()
    content["version"] = _version(content)
    (folder / MANIFEST).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_store(folder: Path) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest and each branch's graph, or a ModelStoreError that names the wrong file."""
    path = folder / MANIFEST
    try:
        content = json.loads(_read(path))
        if content["format_version"] not in range(1, FORMAT_VERSION + 1):
            raise ModelStoreError(
                f"{path} has format version {content['format_version']}, and this release reads "
                f"versions 1 to {FORMAT_VERSION}. Upgrade faultgas."
            )
        manifest = Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError, ValidationError) as cause:
        raise ModelStoreError(f"{path} is not a valid manifest: {cause}") from cause
    if manifest.version != _version(content):
        raise ModelStoreError(f"{path} has been altered since it was written.")
    graphs = {}
    for name in manifest.weights.strength:
        if (file := f"{name}.onnx") in manifest.files:
            graphs[name] = _read(folder / file)
            if hashlib.sha256(graphs[name]).hexdigest() != manifest.files[file]:
                raise ModelStoreError(f"{folder / file} does not match its hash in {MANIFEST}.")
    return manifest, graphs


def read_model(folder: Path) -> tuple[Model, Manifest]:
    manifest, graphs = read_store(folder)
    return model_of(manifest, graphs), manifest


def model_of(manifest: Manifest, graphs: Mapping[str, bytes]) -> Model:
    return Model(
        Branches(graphs, manifest.imaging),
        manifest.clusters,
        manifest.weights,
        manifest.partial,
        manifest.version,
        manifest.correction,
    )


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as cause:
        raise ModelStoreError(f"Cannot read the model file {path}: {cause.strerror}.") from cause
