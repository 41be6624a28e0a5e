"""Trains every branch on one set of cases, and exports them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from sklearn.mixture import GaussianMixture
from torch import Tensor, nn

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Floats
from faultgas.model.branches import NETWORKS, Imaging, branch_input
from faultgas.model.features import FEATURES, TOTAL_GAS, gas_sequence, log_features
from faultgas.model.typicality import Clusters, position
from faultgas_training.data import adasyn, selection
from faultgas_training.networks.cnn import GasCnn, Tensors
from faultgas_training.networks.dbn import GasDbn
from faultgas_training.networks.export import BATCH_SIZES, check_parity, export
from faultgas_training.networks.loop import train
from faultgas_training.networks.lstm import GasLstm
from faultgas_training.networks.trees import Trees
from faultgas_training.recipe import Recipe

MAX_CLUSTERS = 8
#: The share of training cases that count as wholly typical.
TYPICAL_SHARE = 0.995


@dataclass(frozen=True)
class Trained:
    graphs: dict[str, bytes]
    clusters: Clusters
    dbn_features: list[str]


def inputs_of(name: str, imaging: Imaging, ppm: Floats) -> Tensor:
    features = log_features(ppm)
    return torch.from_numpy(branch_input(name, features, gas_sequence(features), imaging))


def pretrained_dbn(cases: Cases, columns: list[int], recipe: Recipe) -> GasDbn:
    features = inputs_of("dbn", recipe.imaging, cases.ppm)
    dbn = GasDbn(features, columns, recipe.dbn_hidden)
    dbn.pretrain(features, recipe.rbm_epochs)
    return dbn


def train_branches(
    cases: Cases,
    recipe: Recipe,
    imagenet: Tensors,
    on_progress: Callable[[float], object] = lambda networks: None,
) -> Trained:
    """Everything here, oversampling and feature selection included, sees `cases` alone."""
    torch.manual_seed(recipe.seed)
    columns = selection.choose_ratios(cases, recipe.dbn_ratios)
    columns += [TOTAL_GAS] if recipe.dbn_total_gas else []
    clusters = fit_clusters(cases.ppm, recipe.seed)
    if recipe.adasyn:
        cases = adasyn.oversample(cases, np.random.default_rng(recipe.seed))

    dbn = pretrained_dbn(cases, columns, recipe)
    cnn = GasCnn(imagenet, recipe.imaging.size, recipe.cnn_depth, recipe.cnn_frozen)
    networks: dict[str, nn.Module] = {"lstm": GasLstm(recipe.lstm_units), "cnn": cnn, "dbn": dbn}
    trees = Trees(cases, recipe) if recipe.trees else None

    examples = cases.ppm[: max(BATCH_SIZES)]
    graphs = {}
    for name in NETWORKS:
        inputs = partial(inputs_of, name, recipe.imaging)
        train(networks[name], inputs, cases, getattr(recipe, name), recipe, trees, on_progress)
        graphs[name] = export(networks[name], inputs(examples))
    if trees:
        graphs["trees"] = trees.to_onnx()
        check_parity(graphs["trees"], log_features(examples), trees(examples).__getitem__)
    return Trained(graphs, clusters, [FEATURES[column] for column in columns])


def fit_clusters(ppm: Floats, seed: int) -> Clusters:
    count = int(np.clip(len(ppm) // 100, 1, MAX_CLUSTERS))
    # The added variance keeps a cluster of non-detects from being thinner than a measurement.
    mixture = GaussianMixture(count, reg_covar=0.02, random_state=seed).fit(position(ppm))
    shape = mixture.means_.round(5).tolist(), mixture.precisions_cholesky_.round(5).tolist()
    return Clusters(*shape, float(np.quantile(Clusters(*shape, 1).distance(ppm), TYPICAL_SHARE)))
