"""How the branches' probabilities and the gas level become masses, and then one verdict.

A branch's evidence for a class is `strength * probability ** sharpness`, scaled down when the
sample is unlike the training cases or the branches lack a consensus. Evidence e gives the class a
mass of e / (1 + all the branch's evidence), and the rest of the mass stays on the whole frame.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultgas.domain.arrays import Floats, Ints
from faultgas.domain.faults import FAULTS, GasLevel
from faultgas.model.fusion import Frame

FRAME = Frame(FAULTS, [FAULTS[1:]])  # Its sets: each class, any fault, and the whole frame.

#: Gas level keeps the class that it allows at least this many times likelier than any it forbids.
LEVEL_MARGIN = 1.25

_CLASSES = len(FAULTS)
_LEVEL_SETS = [FAULTS[:1], FAULTS, FAULTS[1:]]  # by GasLevel
_LEVEL_FOCUS = np.array(
    [[s == frozenset(named) for s in FRAME.sets] for named in _LEVEL_SETS], float
)
_LEVEL_FOCUS[GasLevel.BETWEEN] = 0
_ALLOWED = np.array([[fault in named for fault in FAULTS] for named in _LEVEL_SETS], dtype=float)
_ALLOWED_AND_NOT = np.stack([_ALLOWED, 1 - _ALLOWED], axis=1)
#: What the gas-level source believes, by GasLevel.
LEVEL_PROBABILITIES = _ALLOWED / _ALLOWED.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Weights:
    """The fusion's parameters, all fitted on out-of-fold predictions."""

    #: For each branch.
    strength: dict[str, float]
    sharpness: dict[str, float]
    #: The power of the branches' consensus that scales their evidence.
    consensus: float
    #: The least evidence that a low and a high gas level give.
    low_gas: float
    high_gas: float
    #: A class this likely is a candidate (split conformal prediction).
    candidate_threshold: float

    @cached_property
    def arrays(self) -> tuple[Floats, Floats, Floats]:
        strength = np.array(list(self.strength.values()))[:, None]
        sharpness = np.array([self.sharpness[name] for name in self.strength])[:, None]
        return strength, sharpness, np.array([self.low_gas, 0, self.high_gas])


@dataclass(slots=True)
class Verdicts:
    """The fused result for n samples."""

    probabilities: Floats  # (n, 7)
    uncertainty: Floats
    conflict: Floats
    #: (n, branches + 1, sets): each branch's masses, then the gas level's.
    masses: Floats


def weigh(votes: Floats, typicality: Floats, level: Ints, weights: Weights) -> Verdicts:
    """Fuse (n, branches, 7) probabilities with each sample's GasLevel."""
    strength, sharpness, level_strength = weights.arrays
    count, branches, _ = votes.shape
    sides = _ALLOWED_AND_NOT[level]  # (n, 2, 7)

    # Only classes that the gas level allows count, so branches that contradict it are discounted.
    consensus = (votes.sum(axis=1) * sides[:, 0]).max(axis=1) / branches
    # The floor keeps the order of the classes when there is next to no evidence.
    scale = np.maximum(typicality * consensus**weights.consensus, 1e-3)
    evidence = votes**sharpness * strength * scale[:, None, None]

    # `support` is proportional to the probabilities that the branches alone would fuse to.
    # Evidence x on a set multiplies the support of its members by at least 1 + x.
    support = (evidence + 1).prod(axis=1) - (_CLASSES - 1) / _CLASSES
    best = (support[:, None] * sides).max(axis=2)
    needed = LEVEL_MARGIN * best[:, 1] / best[:, 0] - 1
    from_level = np.maximum(needed, level_strength[level])

    masses = np.zeros((count, branches + 1, len(FRAME.sets)))
    masses[:, :branches, :_CLASSES] = evidence
    masses[:, branches] = from_level[:, None] * _LEVEL_FOCUS[level]
    masses[:, :, -1] = 1
    masses /= masses.sum(axis=2, keepdims=True)
    fused, conflict = FRAME.combine(masses)
    return Verdicts(FRAME.pignistic(fused), FRAME.uncommitted(fused), conflict, masses)
