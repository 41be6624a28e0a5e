"""Fits a correction to one utility's cases, and keeps it if cross-validation shows a gain."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from faultgas.adaptation.cases import Cases, hits, stratified_folds
from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.faults import FAULTS, Fault
from faultgas.model.correction import DIMENSIONS, Correction, log_shares, softmax, terms
from faultgas.model.evidence import ALLOWED, fuse_branches, weigh
from faultgas.model.verdict_table import whole_families
from faultgas.model.verdicts import Model

#: With fewer cases, cross-validation cannot tell a custom from chance.
MIN_CASES = 10
FOLDS = 10
#: The share of labels that the fit takes to be wrong.
LABEL_NOISE = 0.1
#: The worst of their families. No case of a milder class says anything about them.
WORST: tuple[Fault, ...] = ("D2", "T3")

_STEPS, _MOMENTUM = 100, 0.7
#: A correction fades over about 0.8 of a sample's place.
_FREQUENCIES = (np.random.default_rng(0).normal(size=(DIMENSIONS, 64)) / 0.8).round(4)


@dataclass(frozen=True)
class Trial:
    """What came of fitting a correction."""

    #: The cases, each once.
    cases: Cases
    #: The class that the general model names for each, and a correction not fitted to it.
    before: Ints
    after: Ints
    #: There were enough cases to cross-validate on. If not, `after` is `before`.
    validated: bool
    #: Most labels are of the family that the gases show. Where not, a gain is one by chance.
    plausible: bool
    #: Fitted to all the cases, or None if they are implausible or bring no gain.
    correction: Correction | None


def try_correction(model: Model, cases: Cases) -> Trial:
    """Any correction that the model already has is set aside."""
    # A repeated case would count twice, and would be tested on its own copy.
    _, first = np.unique(np.hstack([cases.ppm, cases.labels]), axis=0, return_index=True)
    cases = cases[np.sort(first)]
    votes, typicality = model.branches.votes(cases.ppm), model.clusters.typicality(cases.ppm)
    level = gas_levels(cases.ppm)
    allowed = ALLOWED[level]
    _, masses = fuse_branches(votes, typicality, allowed, model.weights)

    def fitted(rows: Bools) -> Correction:
        return fit_correction(cases[rows], masses[rows], allowed[rows] > 0)

    def answers(rows: Bools, correction: Correction | None) -> Ints:
        ppm, typical = cases.ppm[rows], typicality[rows]
        correct = partial(correction.apply, ppm, typical) if correction else None
        fused = weigh(votes[rows], typical, level[rows], model.weights, correct)
        return np.asarray(fused.probabilities.argmax(axis=1))

    every = np.ones(len(cases), dtype=bool)
    before = answers(every, None)
    after = before.copy()
    folds = _folds(cases)
    validated = len(cases) >= MIN_CASES and len(np.unique(folds)) > 1
    if validated:
        for fold in np.unique(folds):
            after[folds == fold] = answers(folds == fold, fitted(folds != fold))
    gained = hits(after, cases.labels).sum() > hits(before, cases.labels).sum()
    plausible = bool(hits(after, whole_families(cases.labels)).mean() > 0.5)
    correction = fitted(every) if gained and plausible else None
    return Trial(cases, before, after, validated, plausible, correction)


def fit_correction(cases: Cases, masses: Floats, allowed: Bools) -> Correction:
    """The likeliest coefficients, each with a standard normal prior around "no change"."""
    untouched = _untouched(cases.labels)
    open_classes = allowed & ~untouched
    # Where the gas level forbids a label, no correction could reach it.
    rows = (cases.labels & open_classes).any(axis=1)
    labels, values = (cases.labels & open_classes)[rows], terms(cases.ppm[rows], _FREQUENCIES)
    logits = np.where(open_classes, log_shares(masses), -np.inf)[rows]
    by_mistake = LABEL_NOISE * labels.sum(axis=1, keepdims=True) / len(FAULTS)

    # A softmax's curvature is at most a half (Böhning's bound), so these steps do not overshoot.
    step = np.linalg.inv(values.T @ values / 2 + np.eye(values.shape[1]))
    coefficients = velocity = np.zeros((values.shape[1], len(FAULTS)))
    for _ in range(_STEPS):
        chances = softmax(logits + values @ coefficients)
        inside = (1 - LABEL_NOISE) * chances * labels
        right = inside.sum(axis=1, keepdims=True)
        gradient = values.T @ ((inside - right * chances) / (right + by_mistake)) - coefficients
        velocity = _MOMENTUM * velocity + step @ gradient
        coefficients = coefficients + velocity
    names = [fault for fault, kept in zip(FAULTS, untouched, strict=True) if kept]
    return Correction(_FREQUENCIES.tolist(), coefficients.round(4).tolist(), names)


def _untouched(labels: Bools) -> Bools:
    """The classes of a family that no case has, and the WORST classes that no case has."""
    named = np.logical_or.reduce(labels)
    untouched: Bools = ~whole_families(named) | (np.isin(FAULTS, WORST) & ~named)
    return untouched


def _folds(cases: Cases) -> Ints:
    """One transformer's cases share a fold, since each would give the others away."""
    own = np.arange(len(cases)).astype(str)
    units = np.where(cases.asset == "", np.char.add("case ", own), np.char.add("of ", cases.asset))
    _, first, unit = np.unique(units, return_index=True, return_inverse=True)
    return stratified_folds(cases.labels[first], FOLDS)[unit]
