"""How like the training cases a sample is: 1 among them, falling to 0 far from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultgas.domain.arrays import Floats

#: Differences well under this many ppm are noise, and make no sample unusual.
NOISE_PPM = 3.0
#: Below this typicality a sample is reported as atypical.
ATYPICAL = 0.5


def position(ppm: Floats) -> Floats:
    logs: Floats = np.log10(ppm + NOISE_PPM)
    return logs


@dataclass(frozen=True)
class Clusters:
    """Gaussian clusters of the training cases' positions. No case itself is kept."""

    centres: list[list[float]]
    #: For each cluster, the matrix that turns an offset from its centre into standard units.
    whiteners: list[list[list[float]]]
    #: The squared distance to the nearest cluster within which nearly all cases lie.
    reach: float

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        whiteners = np.array(self.whiteners)
        shifts = np.einsum("kg,kgu->ku", np.array(self.centres), whiteners).ravel()
        sums = np.eye(len(whiteners)).repeat(5, axis=0)
        return np.hstack(list(whiteners)), shifts, sums

    def distance(self, ppm: Floats) -> Floats:
        """The squared Mahalanobis distance from (n, 5) gases to the nearest cluster."""
        whiten, shifts, sums = self._arrays
        offsets = position(ppm).dot(whiten) - shifts
        nearest: Floats = np.minimum.reduce((offsets * offsets).dot(sums), 1)
        return nearest

    def typicality(self, ppm: Floats) -> Floats:
        typical: Floats = (self.reach / np.maximum(self.distance(ppm), self.reach)) ** 4
        return typical
