"""What the trees are taught: for each case, a distribution over the classes and a weight.

Sources label by their own customs. Each gets a confusion matrix, from the class that the other
sources and Duval's diagrams would name to the label that it gives, fitted as by Dawid and Skene
(1979). The trees learn the class behind the label, and the matrices are thrown away.
"""

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Floats
from faultgas.domain.faults import FAULTS
from faultgas.model.features import log_features
from faultgas.standards.pentagons import duval_pentagon_1
from faultgas.standards.soft import SoftZones, soft_triangle_1
from faultgas.standards.triangles import duval_triangle_1
from faultgas_training.recipe import Recipe

#: With fewer sources, there is no telling which of them is the odd one.
MIN_SOURCES = 3
#: A source's matrix starts from this many cases of each class that it labelled as others would.
AGREEING_CASES = 3
#: The diagrams' part in the class that is expected of a case. The other sources have the rest.
DUVAL_VOICE = 0.5
#: Smaller chances are dropped. Trees would grow to tell them apart, to twice the size.
NEGLIGIBLE = 0.03

_DISCHARGES = [FAULTS.index("D1"), FAULTS.index("D2")]
_DUVAL = SoftZones([duval_triangle_1, duval_pentagon_1])


def targets(cases: Cases, recipe: Recipe) -> tuple[Floats, Floats]:
    """(n, 7) distributions and (n,) weights."""
    labels, zones = _shared_labels(cases, recipe), _DUVAL(cases.ppm)
    # A case weighs 1 if it is normal or either of Duval's diagrams bears its label out.
    support = np.minimum(2 * (zones * cases.labels).sum(axis=1), 1)
    weights = np.where(cases.labels[:, 0], 1, recipe.disputed_weight * (1 - support) + support)

    sources = [cases.source == name for name in np.unique(cases.source)]
    taught = labels.copy()
    if recipe.custom_removed and len(sources) >= MIN_SOURCES:
        features = log_features(cases.ppm)
        for own in sources:
            others = _guide(recipe).fit(features[~own], labels[~own], weights[~own])
            expected = _expected(others.predict(features[own]), zones[own])
            behind = class_behind(labels[own], expected)
            taught[own] += recipe.custom_removed * (behind - labels[own])
    taught[taught < NEGLIGIBLE] = 0
    return taught / taught.sum(axis=1, keepdims=True), weights


def class_behind(labels: Floats, expected: Floats) -> Floats:
    """For one source's (n, 7) labels, the chance of each class, by expectation-maximisation."""
    classes = len(FAULTS)
    custom = 0.7 * np.eye(classes) + 0.3 / classes  # (class, label)
    for _ in range(15):
        joint = expected[:, :, None] * custom  # (n, class, label)
        joint *= labels[:, None] / joint.sum(axis=1, keepdims=True)
        custom = joint.sum(axis=0) + AGREEING_CASES * np.eye(classes) + 0.05
        custom /= custom.sum(axis=1, keepdims=True)
    behind: Floats = joint.sum(axis=2)
    return behind


def _expected(by_others: Floats, zones: Floats) -> Floats:
    """The diagrams have no `normal`, so they share out only the chance of a fault."""
    expected: Floats = by_others + DUVAL_VOICE * (zones * (1 - by_others[:, :1]) - by_others)
    expected[:, 0] = by_others[:, 0]
    return expected + 0.01  # No class is ruled out.


def _guide(recipe: Recipe) -> ExtraTreesRegressor:
    return ExtraTreesRegressor(50, max_features=0.3, min_samples_leaf=3, random_state=recipe.seed)


def _shared_labels(cases: Cases, recipe: Recipe) -> Floats:
    """Each label as a distribution. A set is shared out as the singly labelled cases suggest."""
    features, single = log_features(cases.ppm), cases.labels.sum(axis=1) == 1
    shares = np.ones(cases.labels.shape)
    if single.any():
        shares = _guide(recipe).fit(features[single], cases.labels[single]).predict(features)
    if recipe.triangle_splits_discharges:
        # Few cases say which discharge they were, and on a new source the triangle knows better.
        zones = soft_triangle_1(cases.ppm)[:, _DISCHARGES]
        decided = np.ptp(zones, axis=1) > 0
        shares[np.ix_(decided, _DISCHARGES)] = zones[decided]
    shares = (shares + 1e-3) * cases.labels
    shared: Floats = shares / shares.sum(axis=1, keepdims=True)
    return shared
