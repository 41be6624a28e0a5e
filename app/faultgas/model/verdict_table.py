"""The model's answers: as columns for many samples, and as one Verdict for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self, get_args

import numpy as np
from msgspec import Struct

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.diagnosis import Branch
from faultgas.domain.faults import FAMILIES, FAULTS, Family, Fault, GasLevel
from faultgas.model.evidence import ALLOWED, HEALTHY_RISK, Fused, Weights

#: In `VerdictTable.fault`, where the gases allow no verdict.
NO_FAULT_NAMED = -1
FAMILY_NAMES: tuple[Family, ...] = get_args(Family)
#: (7, 4): which family each class belongs to.
IN_FAMILY = np.array([[FAMILIES[f] == family for family in FAMILY_NAMES] for f in FAULTS], float)

_STEPS = 10_000.0  # Figures are given to four decimals.
_CLASSES = len(FAULTS)
_UNCERTAINTY = _CLASSES + len(FAMILY_NAMES)
_NAMES = np.array([*FAULTS, None], dtype=object)
_BETWEEN = int(GasLevel.BETWEEN)
_EVEN = np.full(_CLASSES, 1 / _CLASSES)
_IGNORANCE = np.concatenate([_EVEN, _EVEN @ IN_FAMILY, [1, 0]]).round(6)
_LEVEL_VOTES = [
    dict(zip(FAULTS, (allowed / allowed.sum()).round(4).tolist(), strict=True))
    for allowed in ALLOWED
]


class Verdict(Struct, gc=False):
    """One sample's answer. Samples with the same gases may share it."""

    fault: Fault | None
    #: In the order of FAULTS, and of FAMILY_NAMES.
    chances: list[float]
    family_chances: list[float]
    uncertainty: float
    conflict: float
    candidates: list[Fault]
    #: Built when asked for, since they are over half of the work and most callers need none.
    branches: Callable[[], dict[str, Branch]]
    atypical: bool

    @property
    def is_a_fault(self) -> bool:
        return self.fault not in (None, "normal")

    @property
    def probabilities(self) -> dict[Fault, float]:
        return by_class(self.chances)

    @property
    def family_probabilities(self) -> dict[Family, float]:
        normal, partial_discharge, discharge, thermal = self.family_chances
        return {
            "normal": normal,
            "partial_discharge": partial_discharge,
            "discharge": discharge,
            "thermal": thermal,
        }


class _Sources(NamedTuple):
    """What the branches said of some of a table's rows."""

    rows: Sequence[int]
    names: list[str]
    votes: Floats
    committed: Floats
    level: list[int]

    def branches(self, index: int) -> dict[str, Branch]:
        votes, weights = self.votes[index].tolist(), self.committed[index].tolist()
        branches: dict[str, Branch] = {}
        for number, name in enumerate(self.names):
            branches[name] = {"probabilities": by_class(votes[number]), "weight": weights[number]}
        if (level := self.level[index]) != _BETWEEN:
            branches["gas_level"] = {"probabilities": _LEVEL_VOTES[level], "weight": weights[-1]}
        return branches


@dataclass(slots=True)
class VerdictTable:
    """The answers for n samples, as arrays. `rows` builds an object for each."""

    #: An index into FAULTS, or NO_FAULT_NAMED.
    fault: Ints
    atypical: Bools
    _figures: Floats
    #: The classes from likeliest to least, and how many of them are candidates.
    _ranking: Ints
    _candidates: Ints
    _sources: list[_Sources]

    @classmethod
    def of(
        cls, fused: Fused, votes: Floats, level: Ints, atypical: Bools, weights: Weights
    ) -> Self:
        chances = fused.probabilities
        columns = (
            chances,
            chances.dot(IN_FAMILY),
            fused.uncertainty[:, None],
            fused.conflict[:, None],
        )
        ranking = (-chances).argsort(axis=1)
        # Whatever threshold a model was given, healthy oil has one candidate.
        candidates = np.add.reduce(chances >= max(weights.candidate_threshold, HEALTHY_RISK), 1)
        # No source is ever wholly sure, and rounding must not say that one is.
        committed = np.minimum(_rounded(fused.committed), 1 - 1 / _STEPS)
        names = list(weights.strength)
        sources = _Sources(range(len(votes)), names, _rounded(votes), committed, level.tolist())
        figures = _rounded(np.concatenate(columns, axis=1))
        return cls(ranking[:, 0], atypical, figures, ranking, np.maximum(candidates, 1), [sources])

    @classmethod
    def blank(cls, count: int) -> Self:
        """No verdict for any sample: every class is equally likely, and nothing is committed."""
        return cls(
            np.full(count, NO_FAULT_NAMED),
            np.zeros(count, dtype=bool),
            np.tile(_IGNORANCE, (count, 1)),
            np.zeros((count, _CLASSES), dtype=np.intp),
            np.zeros(count, dtype=np.intp),
            [],
        )

    def put(self, chosen: Bools, part: "VerdictTable") -> None:
        """Fill the chosen rows of a blank table from one that has those rows alone."""
        self.fault[chosen] = part.fault
        self.atypical[chosen] = part.atypical
        self._figures[chosen] = part._figures
        self._ranking[chosen] = part._ranking
        self._candidates[chosen] = part._candidates
        rows = np.flatnonzero(chosen)
        self._sources += [s._replace(rows=rows[s.rows].tolist()) for s in part._sources]

    @property
    def probabilities(self) -> Floats:
        """(n, 7), in the order of FAULTS."""
        return self._figures[:, :_CLASSES]

    @property
    def family_probabilities(self) -> Floats:
        """(n, 4), in the order of FAMILY_NAMES."""
        return self._figures[:, _CLASSES:_UNCERTAINTY]

    @property
    def uncertainty(self) -> Floats:
        return self._figures[:, _UNCERTAINTY]

    @property
    def conflict(self) -> Floats:
        return self._figures[:, _UNCERTAINTY + 1]

    def faults(self) -> list[Fault | None]:
        names: list[Fault | None] = _NAMES.take(self.fault).tolist()
        return names

    def candidates(self) -> list[list[Fault]]:
        """For each sample, likeliest first."""
        ranked, counts = _NAMES.take(self._ranking).tolist(), self._candidates.tolist()
        return [names[:count] for names, count in zip(ranked, counts, strict=True)]

    def rows(self) -> list[Verdict]:
        branches: list[Callable[[], dict[str, Branch]]] = [dict] * len(self.fault)
        for sources in self._sources:
            for index, row in enumerate(sources.rows):
                branches[row] = partial(sources.branches, index)
        return list(
            map(
                Verdict,
                self.faults(),
                self.probabilities.tolist(),
                self.family_probabilities.tolist(),
                self.uncertainty.tolist(),
                self.conflict.tolist(),
                self.candidates(),
                branches,
                self.atypical.tolist(),
            )
        )


def whole_families(classes: Floats | Bools) -> Bools:
    """Marks every class of each family that has a vote or a mark. The last axis is FAULTS."""
    marked: Bools = classes @ IN_FAMILY @ IN_FAMILY.T > 0
    return marked


def _rounded(figures: Floats) -> Floats:
    return np.rint(figures * _STEPS) / _STEPS


def by_class(figures: list[float]) -> dict[Fault, float]:
    # Spelt out rather than zipped, because it runs for every branch of every sample.
    normal, pd, d1, d2, t1, t2, t3 = figures
    return {"normal": normal, "PD": pd, "D1": d1, "D2": d2, "T1": t1, "T2": t2, "T3": t3}


(NO_VERDICT,) = VerdictTable.blank(1).rows()
