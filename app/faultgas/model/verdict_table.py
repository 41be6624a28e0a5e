"""The model's answers: as columns for many samples, and as one Verdict for each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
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
_NAMES: tuple[Fault | None, ...] = (*FAULTS, None)
_BETWEEN = int(GasLevel.BETWEEN)
_EVEN = np.full(_CLASSES, 1 / _CLASSES)
_IGNORANCE = np.concatenate([_EVEN, _EVEN @ IN_FAMILY, [1, 0]]).round(6)
_LEVEL_VOTES = [
    dict(zip(FAULTS, (allowed / allowed.sum()).round(4).tolist(), strict=True))
    for allowed in ALLOWED
]


class Verdict(Struct, gc=False):
    """One sample's answer. It shares nothing mutable with another."""

    fault: Fault | None
    #: In the order of FAULTS, and of FAMILY_NAMES.
    chances: list[float]
    family_chances: list[float]
    uncertainty: float
    conflict: float
    candidates: list[Fault]
    branches: dict[str, Branch]
    atypical: bool

    @property
    def probabilities(self) -> dict[Fault, float]:
        return _by_class(self.chances)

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

    rows: range | list[int]
    names: list[str]
    votes: Floats
    committed: Floats
    level: Ints


#: One row of `_Sources`: the names, the votes, the weights and the GasLevel.
_Votes = tuple[list[str], list[list[float]], list[float], int]


@dataclass(slots=True)
class VerdictTable:
    """The answers for n samples, as arrays. `verdict` builds the objects for one of them."""

    #: An index into FAULTS, or NO_FAULT_NAMED.
    fault: Ints
    atypical: Bools
    _figures: Floats
    #: The classes from likeliest to least, and how many of them are candidates.
    _ranking: Ints
    _candidates: Ints
    _sources: list[_Sources]
    #: The arrays as plain numbers, row by row, once a verdict has been asked for.
    _listed: list[tuple[list[float], list[int], int, bool]] | None = None
    _votes: dict[int, _Votes] = field(default_factory=dict)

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
        sources = _Sources(range(len(votes)), list(weights.strength), votes, fused.committed, level)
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
        return [_NAMES[index] for index in self.fault.tolist()]

    def candidates(self) -> list[list[Fault]]:
        """For each sample, likeliest first."""
        return [verdict.candidates for verdict in self.rows(branches=False)]

    def names_a_fault(self, row: int) -> bool:
        return _NAMES[self.fault[row]] not in (None, "normal")

    def rows(self, branches: bool = True) -> list[Verdict]:
        return [self.verdict(row, branches) for row in range(len(self.fault))]

    def verdict(self, row: int, branches: bool = True) -> Verdict:
        """`branches=False` leaves that field empty, which saves over half of the time."""
        if self._listed is None:
            arrays = self._figures, self._ranking, self._candidates, self.atypical
            self._listed = list(zip(*[array.tolist() for array in arrays], strict=True))
        figures, ranking, count, atypical = self._listed[row]
        candidates = [FAULTS[ranking[0]]] if count == 1 else [FAULTS[i] for i in ranking[:count]]
        return Verdict(
            candidates[0] if candidates else None,
            figures[:_CLASSES],
            figures[_CLASSES:_UNCERTAINTY],
            figures[_UNCERTAINTY],
            figures[-1],
            candidates,
            self._branches(row) if branches and candidates else {},
            atypical,
        )

    def _branches(self, row: int) -> dict[str, Branch]:
        if not self._votes:
            for sources in self._sources:
                self._votes.update(zip(sources.rows, _votes_by_row(sources), strict=True))
        names, votes, weights, level = self._votes[row]
        branches: dict[str, Branch] = {}
        for index, name in enumerate(names):
            branches[name] = {"probabilities": _by_class(votes[index]), "weight": weights[index]}
        if level != _BETWEEN:
            vote = _LEVEL_VOTES[level].copy()
            branches["gas_level"] = {"probabilities": vote, "weight": weights[-1]}
        return branches


def no_verdict() -> Verdict:
    return _BLANK.verdict(0)


def _votes_by_row(sources: _Sources) -> Iterator[_Votes]:
    # No source is ever wholly sure, and rounding must not say that one is.
    committed = np.minimum(_rounded(sources.committed), 1 - 1 / _STEPS).tolist()
    votes = _rounded(sources.votes).tolist()
    return zip(repeat(sources.names), votes, committed, sources.level.tolist())


def _rounded(figures: Floats) -> Floats:
    return np.rint(figures * _STEPS) / _STEPS


def _by_class(figures: list[float]) -> dict[Fault, float]:
    # Spelt out rather than zipped, because it runs for every branch of every sample.
    normal, pd, d1, d2, t1, t2, t3 = figures
    return {"normal": normal, "PD": pd, "D1": d1, "D2": d2, "T1": t1, "T2": t2, "T3": t3}


_BLANK = VerdictTable.blank(1)
