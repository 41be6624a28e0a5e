"""Duval's zones as evidence: how often a sample would land in each under measurement error."""

from collections.abc import Sequence

import numpy as np

from faultgas.domain.arrays import Floats
from faultgas.domain.faults import FAULTS
from faultgas.standards.rules import Method, Rulebook
from faultgas.standards.triangles import duval_triangle_1

#: A laboratory's usual accuracy.
MEASUREMENT_ERROR = 0.15

#: The classes that each zone stands for. No zone at all leaves every fault open.
_CLASSES: dict[str, Sequence[str]] = {fault: (fault,) for fault in FAULTS}
_CLASSES |= {"DT": ("D1", "D2", "T1", "T2", "T3"), "S": ("PD", "T1")}


class SoftZones:
    """The mean of some methods' answers over fixed errors, so a sample always gets the same."""

    def __init__(self, methods: Sequence[Method]) -> None:
        self._rulebook = Rulebook(methods)
        named = [_CLASSES.get(zone, FAULTS[1:]) for zone in self._rulebook.answers]
        classes = np.array([[fault in zone for fault in FAULTS] for zone in named], dtype=float)
        self._classes = classes / classes.sum(axis=1, keepdims=True)
        # Half of all 32 combinations of each gas reading high or low, balanced in every pair.
        signs = 2 * ((np.arange(32)[:, None] >> np.arange(5)) & 1) - 1
        self._errors = np.exp(MEASUREMENT_ERROR * signs[signs.prod(axis=1) > 0])

    def __call__(self, ppm: Floats) -> Floats:
        """(n, 5) gases to (n, 7) probabilities."""
        readings = ppm[:, None] * self._errors
        rules = self._rulebook.match(readings.reshape(-1, 5)).reshape(len(ppm), -1)
        probabilities: Floats = self._classes[rules].sum(axis=1) / rules.shape[1]
        return probabilities


soft_triangle_1 = SoftZones([duval_triangle_1])
