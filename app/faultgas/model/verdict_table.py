"""The model's answers: as columns for many samples, and as one Verdict for each."""

from dataclasses import dataclass
from typing import NamedTuple, Self, get_args

import numpy as np

from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.diagnosis import Branch
from faultgas.domain.faults import FAMILIES, FAULTS, Family, Fault, GasLevel
from faultgas.model.evidence import ALLOWED, HEALTHY_RISK, Fused, Weights

#: In `VerdictTable.fault`, where the gases allow no verdict.
NO_FAULT_NAMED = -1
FAMILY_NAMES: tuple[Family, ...] = get_args(Family)
#: (7, 4): which family each class belongs to.
IN_FAMILY = np.array([[FAMILIES[f] == family for family in FAMILY_NAMES] for f in FAULTS], float)

_STEPS = 10_000  # Figures are given to four decimals.
_CLASSES = len(FAULTS)
_UNCERTAINTY = _CLASSES + len(FAMILY_NAMES)
_NAMES: tuple[Fault | None, ...] = (*FAULTS, None)
_EVEN = np.full(_CLASSES, 1 / _CLASSES)
_IGNORANCE = np.concatenate([_EVEN, _EVEN @ IN_FAMILY, [1, 0]]).round(6)
_LEVEL_VOTES = (ALLOWED / ALLOWED.sum(axis=1, keepdims=True)).round(4).tolist()


class Verdict(NamedTuple):
    """One sample's answer. It shares nothing mutable with another."""

    fault: Fault | None
    probabilities: dict[Fault, float]
    family_probabilities: dict[Family, float]
    uncertainty: float
    conflict: float
    candidates: list[Fault]
    branches: dict[str, Branch]
    atypical: bool


class _Sources(NamedTuple):
    """What the branches said of some of a table's rows."""

    rows: range | list[int]
    names: list[str]
    votes: Floats
    committed: Floats
    level: Ints


@dataclass(slots=True)
class VerdictTable:
    """The answers for n samples, as arrays. Only `rows` builds objects for each sample."""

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
        candidates = (chances >= max(weights.candidate_threshold, HEALTHY_RISK)).sum(axis=1)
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
        return [
            [FAULTS[ranking[0]]] if count == 1 else [FAULTS[index] for index in ranking[:count]]
            for ranking, count in zip(
                self._ranking.tolist(), self._candidates.tolist(), strict=True
            )
        ]

    def rows(self, branches: bool = True) -> list[Verdict]:
        """`branches=False` leaves that field empty, which saves over half of the time."""
        verdicts = []
        for figures, candidates, atypical in zip(
            self._figures.tolist(), self.candidates(), self.atypical.tolist(), strict=True
        ):
            normal, partial_discharge, discharge, thermal, uncertainty, conflict = figures[
                _CLASSES:
            ]
            families: dict[Family, float] = {
                "normal": normal,
                "partial_discharge": partial_discharge,
                "discharge": discharge,
                "thermal": thermal,
            }
            fault = candidates[0] if candidates else None
            chances = _by_class(figures[:_CLASSES])
            verdicts.append(
                Verdict(fault, chances, families, uncertainty, conflict, candidates, {}, atypical)
            )
        for sources in self._sources if branches else ():
            _add_branches(verdicts, sources)
        return verdicts


def _add_branches(verdicts: list[Verdict], sources: _Sources) -> None:
    # No source is ever wholly sure, and rounding must not say that one is.
    committed = np.minimum(_rounded(sources.committed), 1 - 1 / _STEPS).tolist()
    for row, votes, weights, level in zip(
        sources.rows,
        _rounded(sources.votes).tolist(),
        committed,
        sources.level.tolist(),
        strict=True,
    ):
        branches = verdicts[row].branches
        for name, vote, weight in zip(sources.names, votes, weights, strict=False):
            branches[name] = {"probabilities": _by_class(vote), "weight": weight}
        if level != GasLevel.BETWEEN:
            vote = _LEVEL_VOTES[level]
            branches["gas_level"] = {"probabilities": _by_class(vote), "weight": weights[-1]}


def _rounded(figures: Floats) -> Floats:
    return np.rint(figures * _STEPS) / _STEPS


def _by_class(figures: list[float]) -> dict[Fault, float]:
    # Spelt out rather than zipped, because it runs for every branch of every sample.
    normal, pd, d1, d2, t1, t2, t3 = figures
    return {"normal": normal, "PD": pd, "D1": d1, "D2": d2, "T1": t1, "T2": t2, "T3": t3}
