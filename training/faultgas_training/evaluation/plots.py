"""The evaluation's figures."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from faultgas.adaptation.cases import Cases, label_names
from faultgas.domain.arrays import Bools, Ints
from faultgas.domain.faults import FAULTS
from faultgas.model.features import OFFSET_PPM
from faultgas_training.data.adasyn import oversample
from faultgas_training.evaluation.scores import Reliability

_MARKERS = "o^vsDP*X<>ph"


def confusion(answers: Ints, labels: Bools, path: Path) -> None:
    names, rows = np.unique(label_names(labels), return_inverse=True)
    counts = np.zeros((len(names), len(FAULTS) + 1), dtype=int)  # The last: no answer.
    np.add.at(counts, (rows, answers), 1)
    shares = counts[:, :-1] / counts.sum(axis=1, keepdims=True)
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.55 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(FAULTS)), FAULTS)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Verdict", ylabel="Label")
    figure.savefig(path, dpi=80)


def reliability_curve(curve: Reliability, path: Path) -> None:
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot(curve.confidence, curve.accuracy, "o-")
    for count, x, y in zip(curve.count, curve.confidence, curve.accuracy, strict=True):
        axes.annotate(str(count), (x, y), xytext=(4, -12), textcoords="offset points")
    title = f"Expected calibration error {curve.error:.3f}; cases beside each point"
    axes.set(xlabel="Probability of the verdict", ylabel="Share right")
    axes.set_title(title, fontsize=10)
    figure.savefig(path, dpi=80)


def oversampling(cases: Cases, path: Path) -> None:
    """t-SNE of the log gases before and after ADASYN."""
    figure = Figure(figsize=(11, 5), layout="constrained")
    views = {"Before ADASYN": cases, "After ADASYN": oversample(cases, np.random.default_rng(0))}
    for axes, (title, shown) in zip(figure.subplots(1, 2), views.items(), strict=True):
        embedding = TSNE(perplexity=min(30, len(shown) / 4), max_iter=500, random_state=0)
        points = embedding.fit_transform(np.log(shown.ppm + OFFSET_PPM))
        names = np.array(label_names(shown.labels))
        for index, name in enumerate(np.unique(names)):
            marker = _MARKERS[index % len(_MARKERS)]
            axes.scatter(*points[names == name].T, s=8, marker=marker, label=name)
        axes.set(title=f"{title}: {len(shown):,} cases", xticks=[], yticks=[])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", markerscale=2)
    figure.savefig(path, dpi=80)
