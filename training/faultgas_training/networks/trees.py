"""The tree branch: extremely randomised trees on the log ratios and levels."""

import numpy as np
from onnx import TensorProto, helper
from sklearn.ensemble import ExtraTreesRegressor

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Floats, Floats32
from faultgas.domain.faults import FAULTS
from faultgas.model.features import FEATURES, log_features
from faultgas_training.data.targets import targets
from faultgas_training.recipe import Recipe

#: These shares are offered unlogged too, where random thresholds fall among their larger values.
_SHARES = np.arange(FEATURES.index("H2/C2"), FEATURES.index("H2/HCC") + 1)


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
        self._forest.fit(_inputs(cases.ppm), *targets(cases, recipe))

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
