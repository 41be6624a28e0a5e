"""`faultgas-train fit`: cross-validate, train on every case, and write a model store."""

from dataclasses import asdict
from pathlib import Path

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.samples import parse_sample
from faultgas.model.branches import Branches
from faultgas.model.store import Manifest, Probe, write_store
from faultgas.model.verdicts import Model
from faultgas_training.cases import Cases
from faultgas_training.cnn import Tensors
from faultgas_training.data import describe
from faultgas_training.recipe import Recipe
from faultgas_training.scores import diagnosis_scores, serve
from faultgas_training.validation import CrossValidation, train_many

#: Made up, and between classes, so that a change in any branch shows in the answer.
PROBE = {"h2": 210.0, "ch4": 120.0, "c2h6": 40.0, "c2h4": 150.0, "c2h2": 35.0}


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
    answer = Diagnoser(model).diagnose([parse_sample(PROBE)])[0]
    manifest = Manifest(
        imaging=recipe.imaging,
        clusters=model.clusters,
        weights=model.weights,
        partial=model.partial,
        probe=Probe(sample=PROBE, probabilities=answer["probabilities"]),
        settings=asdict(recipe) | {"dbn_features": trained.dbn_features},
        data=describe(cases),
        scores=scores,
    )
    write_store(folder, manifest, trained.graphs)
    return load_diagnoser(folder)[1]
