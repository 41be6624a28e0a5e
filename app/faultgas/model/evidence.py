"""How the branches' probabilities and the gas level become masses, and then one answer.

1. A branch's evidence for a class is `strength * probability ** sharpness`, scaled down when the
   sample is unlike the training cases or the branches lack a consensus. Evidence e gives the class
   a mass of e / (1 + all the branch's evidence), and the rest stays on the whole frame.
2. Dempster's rule fuses the branches.
3. Mass moves among the classes, and stays the same in sum: between neighbours that utilities
   label differently and then, in an adapted model, towards one utility's own custom.
4. Dempster's rule adds the gas level, which comes last so that nothing can overrule it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from faultgas.domain.arrays import Floats, Ints
from faultgas.domain.faults import FAULTS
from faultgas.model.fusion import Frame

FRAME = Frame(FAULTS, [FAULTS[1:]])  # Its sets: each class, any fault, and the whole frame.

#: Gas level keeps the class that it allows at least this many times likelier than any it forbids.
LEVEL_MARGIN = 1.25
#: The chance of a fault in healthy oil is at most this. The training cases cannot tell, being a
#: collection of faults; `docs/model-card.md` derives it from two fleets.
HEALTHY_RISK = 0.03

_CLASSES = len(FAULTS)
# Each table has a row for each GasLevel: LOW, BETWEEN, HIGH and HEALTHY.
_LEVEL_SETS = [FAULTS[:1], FAULTS, FAULTS[1:], FAULTS[:1]]
_LEAST_ODDS = np.array([0, 0, 0, (1 - HEALTHY_RISK) / HEALTHY_RISK])
#: (levels, 2, sets): the branches' and the level's masses, with 1 on each set that they back.
_LEVEL_MASSES = np.zeros((len(_LEVEL_SETS), 2, len(FRAME.sets)))
_LEVEL_MASSES[:, 1] = [[s == frozenset(named) for s in FRAME.sets] for named in _LEVEL_SETS]
_LEVEL_MASSES[:, :, -1] = 1
_SUM = np.ones(_CLASSES)
#: The classes that each GasLevel allows.
ALLOWED = np.array([[fault in named for fault in FAULTS] for named in _LEVEL_SETS], dtype=float)


@dataclass(frozen=True)
class Weights:
    """The fusion's parameters, all fitted on cases that the branches were not trained on."""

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
    #: For pairs such as `D1|D2`, the share of its mass that each class gives to the other.
    exchange: dict[str, float] = field(default_factory=dict)

    @cached_property
    def exchange_matrix(self) -> Floats:
        matrix = np.eye(_CLASSES)
        for pair, share in self.exchange.items():
            both = [FAULTS.index(name) for name in pair.split("|")]
            matrix[np.ix_(both, both)] += [[-share, share], [share, -share]]
        return matrix

    @cached_property
    def by_branch(self) -> tuple[Floats, Floats]:
        strength = np.array(list(self.strength.values()))[:, None]
        sharpness = np.array([self.sharpness[name] for name in self.strength])[:, None]
        return strength, sharpness

    @cached_property
    def by_level(self) -> Floats:
        return np.array([self.low_gas, 0, self.high_gas, self.low_gas])


@dataclass(slots=True)
class Fused:
    """The fused evidence on n samples."""

    probabilities: Floats  # (n, 7)
    uncertainty: Floats
    conflict: Floats
    #: (n, branches + 1): the mass that each branch committed, and then the gas level.
    committed: Floats


def fuse_branches(
    votes: Floats, typicality: Floats, allowed: Floats, weights: Weights
) -> tuple[Floats, Floats]:
    """The branches' (n, branches, 7) evidence, and the (n, 7) masses that it fuses to.

    The masses are in units of that on the whole frame. `allowed` has each sample's row of ALLOWED.
    """
    strength, sharpness = weights.by_branch
    # Only classes that the gas level allows count, so branches that contradict it are discounted.
    consensus = _highest(np.add.reduce(votes, 1) * allowed) / votes.shape[1]
    # The floor keeps the order of the classes when there is next to no evidence.
    scale = np.maximum(typicality * consensus**weights.consensus, 1e-3)
    evidence = votes**sharpness * strength * scale[:, None, None]
    # Where every source backs single classes only, Dempster's rule is this product.
    return evidence, (np.multiply.reduce(evidence + 1.0, 1) - 1.0).dot(weights.exchange_matrix)


def weigh(
    votes: Floats,
    typicality: Floats,
    level: Ints,
    weights: Weights,
    correct: Callable[[Floats], Floats] | None = None,
) -> Fused:
    """Fuse (n, branches, 7) probabilities with each sample's GasLevel.

    `correct` is given the masses of `fuse_branches`, and moves them among the classes.
    """
    allowed = ALLOWED.take(level, 0)
    evidence, singles = fuse_branches(votes, typicality, allowed, weights)
    if correct is not None:
        singles = correct(singles)

    # `support` is proportional to the probabilities that the branches alone would fuse to.
    # Evidence x on a set multiplies the support of its members by at least 1 + x.
    support = singles + 1 / _CLASSES
    inside = support * allowed
    outside = support - inside
    needed = np.maximum(LEVEL_MARGIN * _highest(outside), _LEAST_ODDS[level] * outside.dot(_SUM))
    from_level = np.maximum(needed / _highest(inside) - 1.0, weights.by_level[level])[:, None]

    totals = np.concatenate([np.add.reduce(evidence, 2), from_level], axis=1) + 1.0
    # Two sources. Each has 1 on the whole frame; the branches' is then scaled by all the totals,
    # so that what the masses lack of 1 is the conflict among the branches.
    masses = _LEVEL_MASSES.take(level, 0)
    masses[:, 0, :_CLASSES] = singles
    masses[:, 0] /= np.multiply.reduce(totals, 1)[:, None]
    masses[:, 1, :-1] *= from_level
    fused, conflict = FRAME.combine(masses)
    return Fused(FRAME.pignistic(fused), FRAME.uncommitted(fused), conflict, 1.0 - 1.0 / totals)


def _highest(values: Floats) -> Floats:
    """Of each row. For one sample, numpy's wrappers such as `max` cost as much as the work."""
    highest: Floats = np.maximum.reduce(values, 1)
    return highest
