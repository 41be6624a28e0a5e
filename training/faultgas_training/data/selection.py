"""The rough-set paper's choice of ratios: a correlation filter, then its improved rough set."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import entropy

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.model.features import RATIOS, log_features

MAX_CORRELATION = 0.7
#: A neighbourhood reaches a standard deviation over TAU along each attribute.
TAU = 2
BINS = 10
#: Neighbourhoods compare every pair of cases, so a larger file is sampled evenly.
MAX_CASES = 2000


def choose_ratios(
    cases: Cases, count: int | None = None, filtered: bool = True, reduced: bool = True
) -> list[int]:
    """Indices into RATIOS. As in the paper, the filter sees the plain ratios; the rough set sees
    their logarithms, because a few huge ratios would put every other case in one neighbourhood."""
    logs = log_features(cases.ppm)[:, : len(RATIOS)].astype(np.float64)
    columns = uncorrelated(10**logs) if filtered else list(range(len(RATIOS)))
    return rough_set_reduct(logs, cases.labels, columns, count) if reduced else columns


def uncorrelated(values: Floats) -> list[int]:
    """In order, the columns with |R| < 0.7 against every column kept before them."""
    centred = values - values.mean(axis=0)
    unit = centred / (np.linalg.norm(centred, axis=0) + 1e-12)
    correlation = np.abs(unit.T @ unit)
    kept: list[int] = []
    for column in range(values.shape[1]):
        if (correlation[column, kept] < MAX_CORRELATION).all():
            kept.append(column)
    return kept


def symmetrical_uncertainty(values: Floats, classes: Ints) -> float:
    """Equation 4, with the attribute cut into bins of equal frequency."""
    bins = np.digitize(values, np.quantile(values, np.linspace(0, 1, BINS + 1)[1:-1]))
    joint = np.zeros((BINS, classes.max() + 1))
    np.add.at(joint, (bins, classes), 1)
    separate = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1))
    return float(2 * (separate - entropy(joint.ravel())) / separate)


def rough_set_reduct(
    values: Floats, labels: Bools, columns: Sequence[int], count: int | None = None
) -> list[int]:
    """Rank `columns` by equation 5 and add them while the dependency of equation 2 grows.

    With `count`, take that many from the top of the ranking instead.
    """
    step = -(-len(values) // MAX_CASES)
    values, labels = values[::step], labels[::step]
    # The pairs that contradict each other if they are neighbours: their labels share no class.
    first, second = np.nonzero(np.triu(~(labels @ labels.T)))
    near = {
        column: np.abs(values[first, column] - values[second, column])
        <= values[:, column].std() / TAU
        for column in columns
    }

    def dependency(attributes: Sequence[int]) -> float:
        clash = np.ones(len(first), dtype=bool)
        for attribute in attributes:
            clash &= near[attribute]
        return 1 - len(np.union1d(first[clash], second[clash])) / len(values)

    classes = np.unique(labels, axis=0, return_inverse=True)[1]
    whole = dependency(columns)

    def importance(column: int) -> float:
        significance = whole - dependency([other for other in columns if other != column])
        return (significance + symmetrical_uncertainty(values[:, column], classes)) / 2

    ranked = sorted(columns, key=importance, reverse=True)
    if count is not None:
        return ranked[:count]
    reached = dependency(ranked[:1])
    for size in range(1, len(ranked)):
        grown = dependency(ranked[: size + 1])
        # The first few attributes separate hardly any case, so a pause there is no plateau.
        if whole / 2 < grown <= reached:
            return ranked[:size]
        reached = grown
    return ranked
