"""The density-ratio ADASYN of the deep parallel diagnosis paper, equations 3 to 6."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Floats
from faultgas.model.features import OFFSET_PPM

NEIGHBOURS = 5


def difficulty(minority: Floats, majority: Floats) -> Floats:
    """Each minority point's share of the new points: its majority density over its own class's."""
    to_own, _ = KDTree(minority).query(minority, range(2, min(NEIGHBOURS + 2, len(minority) + 1)))
    to_majority, _ = KDTree(majority).query(minority, range(1, min(NEIGHBOURS, len(majority)) + 1))
    # A density is one over a mean distance. The small term keeps duplicates finite.
    ratio: Floats = (to_own.mean(axis=1) + 1e-6) / (to_majority.mean(axis=1) + 1e-6)
    return ratio / float(ratio.sum())


def oversample(cases: Cases, rng: np.random.Generator) -> Cases:
    """The cases, followed by new ones that bring each label up to the commonest.

    Distances and blends are taken on standardised log gases, since ppm span five decades. A set
    such as D1|D2 is a label of its own. A new case keeps its parent's source and fold.
    """
    logs = np.log(cases.ppm + OFFSET_PPM)
    points = logs / (logs.std(axis=0) + 1e-9)
    _, group, sizes = np.unique(cases.labels, axis=0, return_inverse=True, return_counts=True)
    majority = points[group == sizes.argmax()]
    parents, ppm = [np.arange(len(cases))], [cases.ppm]
    for label in np.flatnonzero((sizes > 1) & (sizes < sizes.max())):
        rows = np.flatnonzero(group == label)
        counts = rng.multinomial(sizes.max() - len(rows), difficulty(points[rows], majority))
        seeds = rows.repeat(counts)
        ranks = range(2, min(NEIGHBOURS + 2, len(rows) + 1))
        _, near = KDTree(points[rows]).query(points[seeds], ranks)
        partners = rows[near[np.arange(len(seeds)), rng.integers(len(ranks), size=len(seeds))]]
        blend = logs[seeds] + rng.random((len(seeds), 1)) * (logs[partners] - logs[seeds])
        parents.append(seeds)
        ppm.append(np.maximum(np.exp(blend) - OFFSET_PPM, 0))
    return replace(cases[np.concatenate(parents)], ppm=np.concatenate(ppm))
