"""One utility's custom of labelling, as a correction of the fused masses.

It moves mass among the classes and commits no more or less, so the branches' weights stay as they
are. `faultgas.adaptation` fits it. The limits on it are here, where no fitted value can lift them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultgas.domain.arrays import Bools, Floats
from faultgas.domain.faults import FAMILIES, FAULTS, Fault
from faultgas.domain.gases import C2H2
from faultgas.model.features import OFFSET_PPM

#: Acetylene over this, IEEE Table 1's lower limit, may come from an arc.
ARC_PPM = 1.0
#: The length of a sample's `place`.
DIMENSIONS = 6

_DISCHARGE = np.array([FAMILIES[fault] == "discharge" for fault in FAULTS])


def terms(ppm: Floats, frequencies: Floats) -> Floats:
    """The functions of (n, 5) gases that a correction is a weighted sum of.

    Each is scaled by how far it may be expected to move a class's log odds. The waves are random
    Fourier features, which let a correction hold near the cases that taught it and fade elsewhere.
    """
    gases = ppm + OFFSET_PPM
    total = gases.sum(axis=1, keepdims=True)
    logs, roots, level = np.log10(gases), np.sqrt(gases / total), np.log10(total) - 2.4
    place = np.hstack([3 * roots, 0.7 * level])
    phases = place @ frequencies
    waves = np.hstack([np.cos(phases), np.sin(phases)]) * 2 / np.sqrt(frequencies.shape[1])
    centred = logs - logs.mean(axis=1, keepdims=True)
    return np.hstack([np.full_like(level, 0.7), level, 0.4 * centred, 2 * (roots - 0.4), waves])


def log_shares(masses: Floats) -> Floats:
    """The floor lets a utility's cases revive a class that the branches all but rule out."""
    logs: Floats = np.log(masses / masses.sum(axis=1, keepdims=True) + 1e-3)
    return logs


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@dataclass(frozen=True)
class Correction:
    """It holds none of the cases that it was fitted to."""

    #: (DIMENSIONS, waves)
    frequencies: list[list[float]]
    #: (terms, 7): what each term adds to each class's log odds.
    coefficients: list[list[float]]
    #: The classes that the cases say nothing of. Each keeps its mass, and its verdicts.
    untouched: list[Fault]

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Bools]:
        untouched = np.array([fault in self.untouched for fault in FAULTS])
        return np.array(self.frequencies), np.array(self.coefficients), untouched

    def apply(self, ppm: Floats, typicality: Floats, masses: Floats) -> Floats:
        """(n, 7) masses, corrected. Like all evidence, the correction fades for atypical gases."""
        frequencies, coefficients, untouched = self._arrays
        logits = log_shares(masses) + terms(ppm, frequencies) @ coefficients
        movable = masses * ~untouched
        total = movable.sum(axis=1)
        shares = softmax(np.where(untouched, -np.inf, logits))

        # With acetylene, the discharges together never lose mass.
        acetylene = ppm[:, C2H2] > ARC_PPM
        before, after = movable @ _DISCHARGE / (total + 1e-300), shares @ _DISCHARGE
        lost = acetylene & (after < before - 1e-9)
        kept = before[lost] / (after[lost] + 1e-300)
        rest = (1 - before[lost]) / (1 - after[lost])
        shares[lost] *= np.where(_DISCHARGE, kept[:, None], rest[:, None])
        corrected = masses + (shares * total[:, None] - movable) * typicality[:, None]

        # A fault that leads keeps its lead if it is untouched, or within the discharges if it is
        # one and there is acetylene. The gas level, which comes later, decides about `normal`.
        led, leads = masses[:, 1:].argmax(axis=1) + 1, corrected[:, 1:].argmax(axis=1) + 1
        displaced = untouched[led] & (leads != led)
        displaced |= acetylene & _DISCHARGE[led] & ~_DISCHARGE[leads]
        protected = untouched[led] | (acetylene & _DISCHARGE[led])
        displaced |= protected & (corrected.argmax(axis=1) == 0) & (masses.argmax(axis=1) != 0)
        return np.where(displaced[:, None], masses, corrected)
