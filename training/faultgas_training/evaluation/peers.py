"""The methods to beat: the deep parallel diagnosis paper's five, a tuned forest, the standards."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from faultgas.adaptation.cases import Cases, hits, stratified_folds
from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.arrays import Floats, Floats32, Ints
from faultgas.model.evidence import ALLOWED
from faultgas.model.features import TOTAL_GAS, log_features
from faultgas.standards.pentagons import duval_pentagon_1
from faultgas.standards.ratios import iec_ratios, rogers
from faultgas.standards.rules import Method
from faultgas.standards.triangles import duval_triangle_1
from faultgas_training.evaluation.scores import as_classes

#: Gases to classes.
Classifier = Callable[[Floats], Ints]
Peer = Callable[[Cases], Classifier]


class Learner(Protocol):
    def fit(self, points: Floats, classes: Ints, /) -> object: ...

    def predict(self, points: Floats, /) -> Ints: ...


class FuzzyCMeans:
    """Unsupervised fuzzy clusters (exponent 2), each then named by its members' classes."""

    def __init__(self, clusters: int = 40) -> None:
        self._count = clusters

    def _membership(self, points: Floats) -> Floats:
        closeness: Floats = 1 / (cdist(points, self._centres, "sqeuclidean") + 1e-12)
        closeness /= closeness.sum(axis=1, keepdims=True)
        return closeness

    def fit(self, points: Floats, classes: Ints) -> None:
        self._centres = np.random.default_rng(0).permutation(points)[: self._count] + 1e-3
        for _ in range(1000):
            pull = self._membership(points) ** 2
            before, self._centres = self._centres, pull.T @ points / pull.sum(axis=0)[:, None]
            if np.abs(self._centres - before).max() < 1e-5:
                break
        self._names = pull.T @ np.eye(classes.max() + 1)[classes] / pull.sum(axis=0)[:, None]

    def predict(self, points: Floats) -> Ints:
        classes: Ints = (self._membership(points) ** 2 @ self._names).argmax(axis=1)
        return classes


def _log_gases(ppm: Floats) -> Floats32:
    """The log of the total, and of each gas's share of it."""
    logs = log_features(ppm)[:, TOTAL_GAS:]
    return np.column_stack([logs[:, 0], logs[:, 1:] - logs[:, :1]])


def _learner(
    make: Callable[[], Learner], features: Callable[[Floats], Floats32], cases: Cases
) -> Classifier:
    """These take one class for a case, so a set becomes its member that a forest favours."""
    values, single = log_features(cases.ppm), cases.labels.sum(axis=1) == 1
    guide = RandomForestClassifier(50, random_state=0).fit(
        values[single], cases.labels[single].argmax(axis=1)
    )
    likely = np.full(cases.labels.shape, 1e-6)
    likely[:, guide.classes_] += guide.predict_proba(values)
    scaler, model = StandardScaler().fit(features(cases.ppm)), make()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(scaler.transform(features(cases.ppm)), (likely * cases.labels).argmax(axis=1))
    return lambda ppm: np.asarray(model.predict(scaler.transform(features(ppm))))


def tuned_forest(cases: Cases) -> Classifier:
    """The leaf size and the features at each split are chosen within the training cases."""
    inner = stratified_folds(cases.labels) % 3

    def forest(trees: int, leaf: int, share: float) -> Peer:
        settings = {"min_samples_leaf": leaf, "max_features": share, "random_state": 0}
        return partial(_learner, partial(RandomForestClassifier, trees, **settings), log_features)

    def right(choice: tuple[int, float]) -> int:
        splits = ((cases[inner != fold], cases[inner == fold]) for fold in range(3))
        return sum(
            hits(forest(40, *choice)(seen)(rest.ppm), rest.labels).sum() for seen, rest in splits
        )

    best = max(((leaf, share) for leaf in (1, 3) for share in (0.15, 0.4)), key=right)
    return forest(300, *best)(cases)


def _standard(method: Method) -> Peer:
    """The zones have no normal, so low gas is called normal. A mixed or absent answer is wrong."""

    def classify(ppm: Floats) -> Ints:
        return np.where(ALLOWED[gas_levels(ppm), 1], as_classes(method(ppm).tolist()), 0)

    return lambda cases: classify


#: With the paper's settings, but on log gases: on its z-scored ppm they would be straw men.
PAPER_PEERS: dict[str, Peer] = {
    "SVM": partial(_learner, partial(SVC, C=1, gamma=0.56), _log_gases),
    "KNN": partial(_learner, partial(KNeighborsClassifier, 1), _log_gases),
    "GBDT": partial(
        _learner,
        partial(HistGradientBoostingClassifier, max_iter=30, max_leaf_nodes=21, random_state=0),
        log_features,
    ),
    "NN": partial(
        _learner,
        partial(MLPClassifier, (10,), learning_rate_init=0.01, max_iter=1000, random_state=0),
        _log_gases,
    ),
    "Fuzzy c-means": partial(_learner, FuzzyCMeans, _log_gases),
}
LEARNERS: dict[str, Peer] = {**PAPER_PEERS, "Tuned random forest": tuned_forest}
STANDARDS: dict[str, Peer] = {
    "Duval Triangle 1": _standard(duval_triangle_1),
    "Duval Pentagon 1": _standard(duval_pentagon_1),
    "IEC 60599 ratios": _standard(iec_ratios),
    "Rogers ratios": _standard(rogers),
}
