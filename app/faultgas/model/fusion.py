"""Dempster's rule of combination, for any number of sources and evidence on sets of classes."""

from collections.abc import Iterable, Sequence

import numpy as np

from faultgas.domain.arrays import Floats


class Frame:
    """The sets of classes that may carry mass.

    `sets` holds the single classes in order, the given sets, their intersections, and last the
    whole frame. A mass function is an array over `sets` that sums to 1.
    """

    def __init__(self, classes: Sequence[str], sets: Iterable[Iterable[str]] = ()) -> None:
        whole = frozenset(classes)
        found = {whole}
        for given in sets:
            found |= {other.intersection(given) for other in found}
        larger = sorted((s for s in found if len(s) > 1), key=lambda s: (len(s), sorted(s)))
        self.sets = [frozenset([name]) for name in classes] + larger
        self._within = np.array([[b <= a for b in self.sets] for a in self.sets], dtype=float)
        self._inverse = np.linalg.inv(self._within).round()
        members = self._within[:, : len(classes)]
        self._shares = members / members.sum(axis=1, keepdims=True)
        self._every_set = np.ones(len(self.sets))
        self._larger_sets = np.array([len(members) > 1 for members in self.sets], dtype=float)
        self._ignorance = np.eye(len(self.sets))[-1] * 1e-300

    def combine(self, masses: Floats) -> tuple[Floats, Floats]:
        """(n, sources, sets) to the fused (n, sets) masses and the (n,) conflict discarded.

        A set's commonality is the mass on it and on its supersets, and under Dempster's rule
        commonalities multiply. Total conflict, where the rule is undefined, gives total ignorance.
        """
        each = masses.reshape(-1, len(self.sets)).dot(self._within).reshape(masses.shape)
        joint = np.maximum(np.multiply.reduce(each, 1).dot(self._inverse), self._ignorance)
        agreement = joint.dot(self._every_set)
        return joint / agreement[:, None], np.maximum(1.0 - agreement, 0.0)

    def pignistic(self, masses: Floats) -> Floats:
        """Probabilities of the classes: each set's mass is shared equally among its members."""
        probabilities: Floats = masses.dot(self._shares)
        return probabilities

    def uncommitted(self, masses: Floats) -> Floats:
        """The mass that is on no single class."""
        mass: Floats = masses.dot(self._larger_sets)
        return mass
