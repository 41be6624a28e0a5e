"""Labelled cases as arrays, for adaptation and for training."""

import hashlib
import math
from collections import Counter
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import FAULTS
from faultgas.model.manifest import TrainingData

#: The normal quantile of a 95 % interval.
_Z = 1.959964


@dataclass(frozen=True)
class Cases:
    """n cases. A label is a set of classes, of which the truth is one."""

    ppm: Floats  # (n, 5)
    labels: Bools  # (n, 7)
    #: The labels as their source gave them, before any repair.
    published: Bools  # (n, 7)
    source: NDArray[np.str_]
    fold: Ints
    #: The transformer, or "" where it is not known.
    asset: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.ppm)

    def __getitem__(self, rows: Bools | Ints) -> "Cases":
        return Cases(*(getattr(self, field.name)[rows] for field in fields(self)))

    def describe(self) -> TrainingData:
        # Of the gases and labels alone, so it is the same however the file was saved.
        content = self.ppm.astype("<f8").tobytes() + self.labels.tobytes()
        return TrainingData(
            fingerprint=hashlib.sha256(content).hexdigest(),
            cases=len(self),
            labels=dict(sorted(Counter(label_names(self.labels)).items())),
            sources=dict(Counter(name for name in self.source.tolist() if name).most_common()),
        )


def label_names(labels: Bools) -> list[str]:
    return ["|".join(np.array(FAULTS)[label]) for label in labels]


def stratified_folds(labels: Bools, folds: int = 5) -> Ints:
    """Deal each label's cases round the folds in a random order, the same every time."""
    group = np.unique(labels, axis=0, return_inverse=True)[1]
    order = np.lexsort((np.random.default_rng(0).random(len(group)), group))
    return order.argsort() % folds


def hits(answers: Ints, labels: Bools) -> Bools:
    """Whether each answer is inside its label's set. An answer of -1 names no class."""
    right: Bools = labels[np.arange(len(labels)), answers] & (answers >= 0)
    return right


def share(flags: Bools) -> float:
    return round(float(flags.mean()), 4)


def interval(flags: Bools) -> list[float]:
    """Wilson's 95 % interval for the share of true flags."""
    count, right = len(flags), int(flags.sum())
    centre = right + _Z**2 / 2
    reach = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
    return [round(abs(bound) / (count + _Z**2), 4) for bound in (centre - reach, centre + reach)]
