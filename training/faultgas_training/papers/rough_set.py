"""Tables 7 and 10 of the rough-set paper: the DBN's shape, and what each selection step adds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from sklearn.model_selection import train_test_split

from faultgas.adaptation.cases import Cases, hits, label_names
from faultgas.model.features import RATIOS
from faultgas_training.data.selection import choose_ratios
from faultgas_training.evaluation.markdown import table
from faultgas_training.networks.branches import inputs_of, pretrained_dbn
from faultgas_training.networks.loop import train
from faultgas_training.progress import tracked
from faultgas_training.recipe import Recipe

RUNS = 10
PUBLISHED_RATIOS = (
    "C2H2/CH4",
    "H2/C2",
    "C2H6/C2",
    "C2H2/C2",
    "CH4/C",
    "C2H6/C",
    "CH4/HCC",
    "H2/HCC",
)
#: Hidden layers, and the published accuracy.
TABLE_7: dict[tuple[int, ...], float] = {
    (units,) * layers: published
    for layers, row in enumerate(
        [(0.857, 0.873, 0.895), (0.863, 0.869, 0.872), (0.792, 0.813, 0.807)], 1
    )
    for units, published in zip((5, 10, 15), row, strict=True)
}
#: Whether the correlation filter and the rough set are used, and the published accuracy.
TABLE_10 = {(True, True): 0.902, (True, False): 0.884, (False, True): 0.875, (False, False): 0.858}


def reproduce(cases: Cases, recipe: Recipe) -> str:
    """Ten stratified 70:30 splits. Ratios are chosen on each split's training part."""
    rows, names = np.arange(len(cases)), label_names(cases.labels)
    parts = [
        train_test_split(rows, test_size=0.3, stratify=names, random_state=run)
        for run in range(RUNS)
    ]
    splits = [(cases[seen], cases[rest]) for seen, rest in parts]

    def chosen(filtered: bool = True, reduced: bool = True) -> list[list[int]]:
        return [choose_ratios(seen, recipe.dbn_ratios, filtered, reduced) for seen, _ in splits]

    def accuracy(columns: Sequence[list[int]], hidden: tuple[int, ...] = recipe.dbn_hidden) -> str:
        shaped = replace(recipe, dbn_hidden=hidden)
        scores = [_score(*split, own, shaped) for split, own in zip(splits, columns, strict=True)]
        return f"{np.mean(scores):.3f} ± {np.std(scores):.3f}"

    both = chosen()
    shapes = [
        ["-".join(map(str, hidden)), published, accuracy(both, hidden)]
        for hidden, published in tracked(TABLE_7.items(), "Table 7")
    ]
    steps: list[list[object]] = [
        [*("yes" if used else "no" for used in step), published, accuracy(chosen(*step))]
        for step, published in tracked(TABLE_10.items(), "Table 10")
    ]
    theirs = accuracy([[RATIOS.index(name) for name in PUBLISHED_RATIOS]] * RUNS)
    ours = ", ".join(RATIOS[column] for column in choose_ratios(cases, recipe.dbn_ratios))
    ratios: list[list[object]] = [
        ["The paper's", ", ".join(PUBLISHED_RATIOS), theirs],
        ["Ours, on all cases", ours, steps[0][-1]],
    ]
    return "\n".join(
        [
            table(["Hidden layers", "Published", "Here"], shapes),
            table(["Correlation filter", "Rough set", "Published", "Here"], steps),
            table(["Choice", "Ratios", "Accuracy here"], ratios),
        ]
    )


def _score(seen: Cases, rest: Cases, columns: list[int], recipe: Recipe) -> float:
    torch.manual_seed(recipe.seed)
    inputs = partial(inputs_of, "dbn", recipe.imaging)
    network = pretrained_dbn(seen, columns, recipe)
    train(network, inputs, seen, recipe.dbn, recipe)
    return float(hits(network(inputs(rest.ppm)).argmax(dim=1).numpy(), rest.labels).mean())
