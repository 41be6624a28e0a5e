"""Cross-validation: a whole servable model for each held-out group of cases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from faultgas.diagnosis.severity import gas_levels
from faultgas.domain.arrays import Bools
from faultgas.model.branches import NETWORKS, Branches
from faultgas.model.evidence import Weights
from faultgas.model.verdicts import Model, TriangleAlone
from faultgas_training.branches import Trained, train_branches
from faultgas_training.calibration import (
    Predictions,
    fit_triangle_alone,
    fit_weights,
    with_threshold,
)
from faultgas_training.cases import Cases
from faultgas_training.cnn import Tensors
from faultgas_training.recipe import Recipe

FOLDS, SOURCES = "folds", "sources"


def protocols(cases: Cases, by_source: bool) -> dict[str, list[Bools]]:
    """Each protocol's held-out groups, which together cover the cases once."""
    groups = {FOLDS: [cases.fold == fold for fold in np.unique(cases.fold)]}
    sources = [cases.source == source for source in np.unique(cases.source)]
    # A source that is nearly all of the file would leave nothing to train on.
    if by_source and len(sources) > 2 and max(rows.mean() for rows in sources) < 0.8:
        groups[SOURCES] = sources
    return groups


def train_many(sets: Sequence[Cases], recipe: Recipe, imagenet: Tensors) -> list[Trained]:
    with tqdm(
        total=len(sets) * len(NETWORKS),
        desc="Training",
        bar_format="{l_bar}{bar}| {elapsed}, {remaining} left",
        mininterval=1,
    ) as bar:
        return [
            train_branches(
                cases, recipe, imagenet, lambda part: bar.update(min(part, bar.total - bar.n))
            )
            for cases in sets
        ]


@dataclass(frozen=True)
class HeldOut:
    """A model, and the cases that neither its branches nor its weights were fitted to."""

    rows: Bools
    model: Model


class CrossValidation:
    def __init__(self, cases: Cases, recipe: Recipe, imagenet: Tensors) -> None:
        self.cases = cases
        self.groups = protocols(cases, recipe.by_source)
        splits = [(name, rows) for name, groups in self.groups.items() for rows in groups]
        trained = train_many([cases[~rows] for _, rows in splits], recipe, imagenet)
        self._splits = [
            (name, rows, Branches(one.graphs, recipe.imaging), one.clusters)
            for (name, rows), one in zip(splits, trained, strict=True)
        ]
        self._names = list(trained[0].graphs)
        self._rows = np.concatenate([np.flatnonzero(rows) for _, rows in splits])
        self._predictions = Predictions(
            np.concatenate(
                [branches.votes(cases.ppm[rows]) for _, rows, branches, _ in self._splits]
            ),
            np.concatenate([near.typicality(cases.ppm[rows]) for _, rows, _, near in self._splits]),
            gas_levels(cases.ppm)[self._rows],
            cases.labels[self._rows],
        )

    def weights(self, without: Bools | None = None) -> tuple[Weights, TriangleAlone]:
        """From the out-of-fold predictions, but none for the cases `without`."""
        used = np.ones(len(self.cases), dtype=bool) if without is None else ~without
        ppm, labels = self.cases.ppm[used], self.cases.labels[used]
        # The folds come first. Their weights also do best on new sources, but the candidates
        # must cover those too, so both protocols set the threshold.
        allowed = used[self._rows]
        by_fold = allowed & (np.arange(len(allowed)) < len(self.cases))
        weights = fit_weights(self._names, self._predictions[by_fold])
        weights = with_threshold(weights, self._predictions[allowed])
        return weights, fit_triangle_alone(ppm, labels, gas_levels(ppm))

    def held_out(self, protocol: str) -> list[HeldOut]:
        return [
            HeldOut(rows, Model(branches, clusters, *self.weights(without=rows)))
            for name, rows, branches, clusters in self._splits
            if name == protocol
        ]
