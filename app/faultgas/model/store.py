"""The model store: a folder of ONNX graphs and the manifest that vouches for them."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from faultgas.domain.errors import ModelStoreError
from faultgas.domain.faults import Fault
from faultgas.model.branches import Branches, Imaging
from faultgas.model.evidence import Weights
from faultgas.model.typicality import Clusters
from faultgas.model.verdicts import Model, TriangleAlone

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


class Probe(BaseModel):
    """A made-up sample and the answer that the model gave when it was trained."""

    sample: dict[str, float]
    probabilities: dict[Fault, float]


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    #: A digest of everything else in the manifest, and so of the graphs too.
    version: str = ""
    #: The SHA-256 of each graph, by file name.
    files: dict[str, str] = {}
    imaging: Imaging
    clusters: Clusters
    weights: Weights
    partial: TriangleAlone
    probe: Probe
    settings: dict[str, Any]
    data: dict[str, Any]
    scores: dict[str, Any]


def _version(content: Mapping[str, Any]) -> str:
    text = json.dumps({**content, "version": ""}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def write_store(folder: Path, manifest: Manifest, graphs: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    content = manifest.model_dump(mode="json")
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
        if content["format_version"] != FORMAT_VERSION:
            raise ModelStoreError(
                f"{path} has format version {content['format_version']}, and this release reads "
                f"version {FORMAT_VERSION}. Upgrade faultgas."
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
    branches = Branches(graphs, manifest.imaging)
    model = Model(branches, manifest.clusters, manifest.weights, manifest.partial, manifest.version)
    return model, manifest


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as cause:
        raise ModelStoreError(f"Cannot read the model file {path}: {cause.strerror}.") from cause
