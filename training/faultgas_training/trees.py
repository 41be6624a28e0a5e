"""The tree branch: extremely randomised trees on the log ratios and levels."""

import numpy as np
from onnx import TensorProto, helper
from sklearn.ensemble import ExtraTreesRegressor

from faultgas.domain.arrays import Floats, Floats32
from faultgas.domain.faults import FAULTS
from faultgas.model.features import FEATURES, log_features
from faultgas.standards.pentagons import duval_pentagon_1
from faultgas.standards.soft import SoftZones, soft_triangle_1
from faultgas.standards.triangles import duval_triangle_1
from faultgas_training.cases import Cases
from faultgas_training.recipe import Recipe

_DISCHARGES = [FAULTS.index("D1"), FAULTS.index("D2")]
#: These shares are offered unlogged too, where random thresholds fall among their larger values.
_SHARES = np.arange(FEATURES.index("H2/C2"), FEATURES.index("H2/HCC") + 1)
_DUVAL = SoftZones([duval_triangle_1, duval_pentagon_1])


def _inputs(ppm: Floats) -> Floats32:
    logs = log_features(ppm)
    return np.hstack([logs, 10 ** logs[:, _SHARES]])


class Trees:
    def __init__(self, cases: Cases, recipe: Recipe) -> None:
        self._forest = ExtraTreesRegressor(
            recipe.trees,
            min_samples_leaf=recipe.leaf_cases,
            max_features=0.5,
            random_state=recipe.seed,
        )
        self._forest.fit(_inputs(cases.ppm), _shared_labels(cases, recipe), _trust(cases, recipe))

    def __call__(self, ppm: Floats) -> Floats:
        probabilities: Floats = self._forest.predict(_inputs(ppm))
        return probabilities

    def to_onnx(self) -> bytes:
        trees = [estimator.tree_ for estimator in self._forest.estimators_]
        tree = np.concatenate([np.full(t.node_count, index) for index, t in enumerate(trees)])
        node = np.concatenate([np.arange(t.node_count) for t in trees])
        left, right, feature, threshold, value = (
            np.concatenate([getattr(t, name) for t in trees])
            for name in ("children_left", "children_right", "feature", "threshold", "value")
        )
        leaf = left < 0
        # The graph is given logarithms alone, so a split on a plain share moves to its logarithm.
        plain = feature >= len(FEATURES)
        threshold[plain] = np.log10(threshold[plain])
        feature[plain] = _SHARES[feature[plain] - len(FEATURES)]
        # Inputs are float32, so rounding a threshold down leaves every input on its own side.
        rounded = threshold.astype(np.float32)
        rounded = np.where(rounded > threshold, np.nextafter(rounded, np.float32(-np.inf)), rounded)
        leaves, classes = np.nonzero(value[:, :, 0] * leaf[:, None])
        ensemble = helper.make_node(
            "TreeEnsembleRegressor",
            ["input"],
            ["probabilities"],
            domain="ai.onnx.ml",
            n_targets=len(FAULTS),
            nodes_treeids=tree.tolist(),
            nodes_nodeids=node.tolist(),
            nodes_modes=np.where(leaf, "LEAF", "BRANCH_LEQ").tolist(),
            nodes_featureids=feature.clip(0).tolist(),
            nodes_values=rounded.tolist(),
            nodes_truenodeids=left.clip(0).tolist(),
            nodes_falsenodeids=right.clip(0).tolist(),
            target_treeids=tree[leaves].tolist(),
            target_nodeids=node[leaves].tolist(),
            target_ids=classes.tolist(),
            target_weights=(value[leaves, classes, 0] / len(trees)).tolist(),
        )
        given = helper.make_tensor_value_info("input", TensorProto.FLOAT, ["batch", len(FEATURES)])
        out = helper.make_tensor_value_info(
            "probabilities", TensorProto.FLOAT, ["batch", len(FAULTS)]
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("ai.onnx.ml", 3)]
        graph = helper.make_graph([ensemble], "trees", [given], [out])
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )


def _trust(cases: Cases, recipe: Recipe) -> Floats:
    """Each case's weight: 1 if it is normal or either of Duval's diagrams bears its label out."""
    support = np.minimum(2 * (_DUVAL(cases.ppm) * cases.labels).sum(axis=1), 1)
    return np.where(cases.labels[:, 0], 1, recipe.disputed_weight * (1 - support) + support)


def _shared_labels(cases: Cases, recipe: Recipe) -> Floats:
    """Each label as a distribution. A set is shared out as the singly labelled cases suggest."""
    features, single = log_features(cases.ppm), cases.labels.sum(axis=1) == 1
    shares = np.ones(cases.labels.shape)
    if single.any():
        guide = ExtraTreesRegressor(
            50, max_features=0.3, min_samples_leaf=3, random_state=recipe.seed
        )
        shares = guide.fit(features[single], cases.labels[single]).predict(features)
    if recipe.triangle_splits_discharges:
        # Few cases say which discharge they were, and on a new source the triangle knows better.
        zones = soft_triangle_1(cases.ppm)[:, _DISCHARGES]
        decided = np.ptp(zones, axis=1) > 0
        shares[np.ix_(decided, _DISCHARGES)] = zones[decided]
    shares = (shares + 1e-3) * cases.labels
    shared: Floats = shares / shares.sum(axis=1, keepdims=True)
    return shared
