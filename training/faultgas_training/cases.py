"""Labelled cases as arrays."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import FAULTS


@dataclass(frozen=True)
class Cases:
    """n cases. A label is a set of classes, of which the truth is one."""

    ppm: Floats  # (n, 5)
    labels: Bools  # (n, 7)
    published: Bools  # (n, 7)
    source: NDArray[np.str_]
    fold: Ints

    def __len__(self) -> int:
        return len(self.ppm)

    def __getitem__(self, rows: Bools | Ints) -> "Cases":
        return Cases(*(getattr(self, field.name)[rows] for field in fields(self)))


def label_names(labels: Bools) -> list[str]:
    return ["|".join(np.array(FAULTS)[label]) for label in labels]
