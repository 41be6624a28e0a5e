"""`faultgas-train fit`: cross-validate, train on every case, and write a model store."""

from pathlib import Path

from faultgas.adaptation.cases import Cases
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.model.branches import Branches
from faultgas.model.manifest import Manifest
from faultgas.model.store import probe_of, write_store
from faultgas.model.verdicts import Model
from faultgas_training.evaluation.scores import diagnosis_scores, serve
from faultgas_training.evaluation.validation import CrossValidation, train_many
from faultgas_training.networks.cnn import Tensors
from faultgas_training.recipe import Recipe


def fit(cases: Cases, recipe: Recipe, imagenet: Tensors, folder: Path) -> Manifest:
    """For cases that passed `check_trainable`."""
    # An unwritable folder should fail now, not at the end.
    folder.mkdir(parents=True, exist_ok=True)
    validation = CrossValidation(cases, recipe, imagenet)
    scores = {
        protocol: diagnosis_scores(serve(validation.held_out(protocol), cases.ppm), cases)
        for protocol in validation.groups
    }
    (trained,) = train_many([cases], recipe, imagenet)
    model = Model(Branches(trained.graphs, recipe.imaging), trained.clusters, *validation.weights())
    manifest = Manifest(
        imaging=recipe.imaging,
        clusters=model.clusters,
        weights=model.weights,
        partial=model.partial,
        probe=probe_of(model),
        settings=recipe.settings() | {"dbn_features": list(trained.dbn_features)},
        data=cases.describe(),
        scores=scores,
    )
    write_store(folder, manifest, trained.graphs)
    return load_diagnoser(folder)[1]
