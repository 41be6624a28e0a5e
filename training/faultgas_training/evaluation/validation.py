"""Cross-validation: a whole servable model for each held-out group of cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faultgas.adaptation.cases import Cases
from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.arrays import Bools
from faultgas.domain.faults import FAULTS
from faultgas.model.branches import NETWORKS, Branches
from faultgas.model.evidence import Weights
from faultgas.model.typicality import Clusters
from faultgas.model.verdicts import Model, TriangleAlone
from faultgas_training.calibration import Predictions, fit_triangle_alone, fit_weights
from faultgas_training.data.targets import MIN_SOURCES
from faultgas_training.networks.branches import Trained, train_branches
from faultgas_training.networks.cnn import Tensors
from faultgas_training.progress import bar
from faultgas_training.recipe import Recipe

FOLDS, SOURCES = "folds", "sources"


def protocols(cases: Cases, by_source: bool) -> dict[str, list[Bools]]:
    """Each protocol's held-out groups, which together cover the cases once."""
    groups = {FOLDS: [cases.fold == fold for fold in np.unique(cases.fold)]}
    sources = [cases.source == source for source in np.unique(cases.source)]
    # A source that is nearly all of the file would leave nothing to train on.
    if by_source and len(sources) >= MIN_SOURCES and max(rows.mean() for rows in sources) < 0.8:
        groups[SOURCES] = sources
    return groups


def train_many(sets: Sequence[Cases], recipe: Recipe, imagenet: Tensors) -> list[Trained]:
    with bar("Training", len(sets) * len(NETWORKS)) as advance:
        return [train_branches(cases, recipe, imagenet, advance) for cases in sets]


@dataclass(frozen=True)
class HeldOut:
    """A model, and the cases that neither its branches nor its weights were fitted to."""

    rows: Bools
    model: Model


class _Split(NamedTuple):
    protocol: str
    rows: Bools
    branches: Branches
    clusters: Clusters


class CrossValidation:
    def __init__(self, cases: Cases, recipe: Recipe, imagenet: Tensors) -> None:
        self.cases = cases
        self.groups = protocols(cases, recipe.by_source)
        held = [(name, rows) for name, groups in self.groups.items() for rows in groups]
        trained = train_many([cases[~rows] for _, rows in held], recipe, imagenet)
        self._splits = [
            _Split(name, rows, Branches(one.graphs, recipe.imaging), one.clusters)
            for (name, rows), one in zip(held, trained, strict=True)
        ]
        self._names = list(trained[0].graphs)
        votes = np.empty((len(cases), len(self._names), len(FAULTS)))
        typicality = np.empty(len(cases))
        for protocol, rows, branches, clusters in self._splits:
            if protocol == (SOURCES if SOURCES in self.groups else FOLDS):
                votes[rows] = branches.votes(cases.ppm[rows])
                typicality[rows] = clusters.typicality(cases.ppm[rows])
        level = gas_levels(cases.ppm)
        self._predictions = Predictions(votes, typicality, level, cases.published, cases.source)

    def weights(self, without: Bools | None = None) -> tuple[Weights, TriangleAlone]:
        """From the held-out predictions, but none for the cases `without`."""
        used = np.ones(len(self.cases), dtype=bool) if without is None else ~without
        seen = self._predictions[used]
        return fit_weights(self._names, seen), fit_triangle_alone(self.cases[used], seen.level)

    def held_out(self, protocol: str) -> list[HeldOut]:
        return [
            HeldOut(rows, Model(branches, clusters, *self.weights(without=rows)))
            for name, rows, branches, clusters in self._splits
            if name == protocol
        ]
