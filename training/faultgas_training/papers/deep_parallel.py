"""Tables 6 to 8 of the deep parallel diagnosis paper, under its own protocol and a fair one."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import nn

from faultgas.adaptation.cases import Cases, hits, stratified_folds
from faultgas.domain.arrays import Floats, Ints
from faultgas.domain.faults import FAULTS
from faultgas.model.fusion import Frame
from faultgas_training.data.adasyn import oversample
from faultgas_training.evaluation.markdown import table
from faultgas_training.evaluation.peers import PAPER_PEERS
from faultgas_training.networks.branches import inputs_of
from faultgas_training.networks.cnn import GasCnn, Tensors
from faultgas_training.networks.loop import train, with_noise
from faultgas_training.networks.lstm import GasLstm
from faultgas_training.progress import tracked
from faultgas_training.recipe import Recipe

NOISE = 0.03
#: The paper does not give its two weights.
WEIGHT = 0.5
#: Its accuracy without ADASYN, with it, and with ADASYN and noise.
PUBLISHED: dict[str, tuple[float | None, float | None, float | None]] = {
    "SVM": (0.794, 0.874, 0.859),
    "KNN": (0.860, 0.915, 0.911),
    "GBDT": (0.855, 0.869, 0.801),
    "NN": (0.833, 0.851, 0.809),
    "Fuzzy c-means": (0.834, 0.875, 0.859),
    "CNN, height": (0.882, 0.921, 0.915),
    "CNN, colour": (None, 0.803, None),
    "LSTM": (0.897, 0.936, 0.927),
    "Fused": (0.935, 0.969, 0.963),
}


def reproduce(cases: Cases, recipe: Recipe, imagenet: Tensors) -> str:
    """The paper has no normal class, so only faults are used. Every fold is held out in turn."""
    rng = np.random.default_rng(recipe.seed)
    faults = cases[~cases.labels[:, 0]]
    folds = len(np.unique(faults.fold))

    def splits(whole: Cases) -> list[tuple[Cases, Cases]]:
        return [(whole[whole.fold != k], whole[whole.fold == k]) for k in np.unique(whole.fold)]

    def noisy(part: Cases) -> Cases:
        return replace(part, ppm=with_noise(part.ppm, rng, NOISE))

    # The paper oversamples first, so its test rows are blends of its training rows.
    blended = oversample(faults, rng)
    blended = replace(blended, fold=stratified_folds(blended.labels) % folds)
    fair = [(oversample(seen, rng), rest) for seen, rest in splits(faults)]
    protocols = {
        "No ADASYN": splits(faults),
        "ADASYN, then split": splits(blended),
        "With noise": splits(noisy(blended)),
        "Split, then ADASYN": fair,
        "With noise ": [(noisy(seen), noisy(rest)) for seen, rest in fair],
    }
    found = defaultdict(list)
    for title, parts in protocols.items():
        right: dict[str, list[bool]] = defaultdict(list)
        for seen, rest in tracked(parts, title):
            for name, answers in _answers(seen, rest.ppm, recipe, imagenet).items():
                right[name] += hits(answers, rest.labels).tolist()
        for name, flags in right.items():
            found[name].append(float(np.mean(flags)))
    header = ["Method", "Published: no ADASYN", "ADASYN", "With noise"]
    header += [f"Here: {title}" if at == 0 else title for at, title in enumerate(protocols)]
    return table(header, ([name, *theirs, *found[name]] for name, theirs in PUBLISHED.items()))


def _answers(seen: Cases, ppm: Floats, recipe: Recipe, imagenet: Tensors) -> dict[str, Ints]:
    torch.manual_seed(recipe.seed)

    def votes(name: str, network: nn.Module, own: Recipe) -> Floats:
        inputs = partial(inputs_of, name, own.imaging)
        train(network, inputs, seen, getattr(own, name), own)
        with torch.no_grad():
            parts = [network(inputs(part)) for part in np.array_split(ppm, len(ppm) // 64 + 1)]
        return np.asarray(torch.cat(parts).softmax(dim=1).numpy(), dtype=np.float64)

    found = {"LSTM": votes("lstm", GasLstm(recipe.lstm_units), recipe)}
    for style in ("height", "colour"):
        network = GasCnn(imagenet, recipe.imaging.size, recipe.cnn_depth, recipe.cnn_frozen)
        styled = replace(recipe, imaging=replace(recipe.imaging, style=style))
        found[f"CNN, {style}"] = votes("cnn", network, styled)
    both = WEIGHT * np.stack([found["LSTM"], found["CNN, height"]], axis=1)
    fused, _ = Frame(FAULTS).combine(
        np.pad(both, ((0, 0), (0, 0), (0, 1)), constant_values=1 - WEIGHT)
    )
    found["Fused"] = fused[:, :-1]
    peers = {name: peer(seen)(ppm) for name, peer in PAPER_PEERS.items()}
    return peers | {name: probabilities.argmax(axis=1) for name, probabilities in found.items()}
