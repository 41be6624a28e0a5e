"""What `faultgas adapt` gains from a new utility's cases, with each source as that utility."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from typing_extensions import TypedDict

from faultgas.adaptation.cases import Cases, hits
from faultgas.adaptation.fitting import try_correction
from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.arrays import Floats
from faultgas.domain.faults import FAULTS
from faultgas.model.features import log_features
from faultgas.model.verdicts import Model
from faultgas_training.evaluation.validation import HeldOut
from faultgas_training.progress import tracked

OWN_CASES = (0, 20, 40, 100)
#: Random choices of the own cases, at each size.
DRAWS = 10
#: A size is tried only if it leaves this many of the source's cases to score.
MIN_SCORED = 25


class Point(TypedDict):
    """Mean scores on the rest of one source's cases, against their published labels."""

    source: str
    own_cases: int
    general: float
    adapted: float
    #: Extremely randomised trees, which no gas-level rule binds.
    trees_on_own: float | None
    trees_on_all: float
    #: How often the adapted model's candidates hold the truth.
    coverage: float


def learning_curve(cases: Cases, models: Sequence[HeldOut]) -> list[Point]:
    """Each of `models` holds out one source."""
    cases = replace(cases, labels=cases.published)
    return [
        _point(held_out.model, cases[~held_out.rows], cases[held_out.rows], size)
        for held_out in tracked(models, "Learning curve")
        for size in OWN_CASES
        if held_out.rows.sum() - size >= MIN_SCORED
    ]


def _point(model: Model, others: Cases, utility: Cases, size: int) -> Point:
    scores = []
    for draw in range(DRAWS if size else 1):
        order = np.random.default_rng(draw).permutation(len(utility))
        own, rest = utility[order[:size]], utility[order[size:]]
        level = gas_levels(rest.ppm)
        correction = try_correction(model, own).correction if size else None
        adapted = replace(model, correction=correction).judge(rest.ppm, level)
        offered = np.array([[fault in named for fault in FAULTS] for named in adapted.candidates()])
        scores.append(
            [
                hits(model.judge(rest.ppm, level).fault, rest.labels).mean(),
                hits(adapted.fault, rest.labels).mean(),
                _trees([own], rest) if size else np.nan,
                _trees([others, own], rest),
                (offered & rest.labels).any(axis=1).mean(),
            ]
        )
    general, after, on_own, on_all, coverage = np.mean(scores, axis=0).round(4).tolist()
    return Point(
        source=str(utility.source[0]),
        own_cases=size,
        general=general,
        adapted=after,
        trees_on_own=on_own if size else None,
        trees_on_all=on_all,
        coverage=coverage,
    )


def _trees(seen: Sequence[Cases], rest: Cases) -> float:
    ppm, labels = np.vstack([part.ppm for part in seen]), np.vstack([part.labels for part in seen])
    forest = ExtraTreesRegressor(100, max_features=0.3, random_state=0)
    forest.fit(log_features(ppm), labels / labels.sum(axis=1, keepdims=True))
    chances: Floats = forest.predict(log_features(rest.ppm))
    return float(hits(chances.argmax(axis=1), rest.labels).mean())
