"""Runs cases through the service's own path, and scores any method's answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import roc_auc_score

from faultgas.adaptation.cases import Cases, hits, interval, label_names, share
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.faults import FAULTS
from faultgas.domain.gases import KEY_GASES, MAX_PPM
from faultgas.domain.samples import parse_sample
from faultgas.model.evidence import ALLOWED
from faultgas.model.manifest import AnswerScores, BranchScores, Scores
from faultgas.model.verdict_table import IN_FAMILY, NO_FAULT_NAMED, whole_families
from faultgas_training.calibration import singly_labelled
from faultgas_training.evaluation.validation import HeldOut

CALIBRATION_BINS = 10
CONFIDENT = 0.9


def serve(models: Sequence[HeldOut], ppm: Floats, **details: float) -> list[Diagnosis]:
    """Each case's diagnosis, as the service gives it, by the model that holds the case out."""
    found: dict[int, Diagnosis] = {}
    for held_out in models:
        rows = np.flatnonzero(held_out.rows).tolist()
        samples = [
            parse_sample(dict(zip(KEY_GASES, gases, strict=True)) | details)
            for gases in ppm[rows].clip(0, MAX_PPM).tolist()
        ]
        found.update(zip(rows, Diagnoser(held_out.model).diagnose(samples), strict=True))
    return [found[row] for row in range(len(ppm))]


def as_classes(answers: Sequence[str | None]) -> Ints:
    """A mixed or absent answer is no class, and counts as wrong."""
    return np.array([FAULTS.index(a) if a in FAULTS else NO_FAULT_NAMED for a in answers])


def faults_called_normal(answers: Ints, cases: Cases) -> float | None:
    faulty = ~cases.labels[:, 0]
    return share(answers[faulty] == 0) if faulty.any() else None


def answer_scores(answers: Ints, cases: Cases) -> AnswerScores:
    right, as_published = hits(answers, cases.labels), hits(answers, cases.published)
    names = np.array(label_names(cases.labels))
    return AnswerScores(
        cases=len(cases),
        right=int(right.sum()),
        accuracy=share(right),
        accuracy_interval=interval(right),
        published_accuracy=share(as_published),
        published_interval=interval(as_published),
        family_accuracy=share(hits(answers, whole_families(cases.labels))),
        faults_called_normal=faults_called_normal(answers, cases),
        recall={name: share(right[names == name]) for name in sorted(set(names.tolist()))},
    )


@dataclass(frozen=True)
class Reliability:
    """For each bin of confidence that has cases: their count, confidence and accuracy."""

    count: Ints
    confidence: Floats
    accuracy: Floats

    @property
    def error(self) -> float:
        """The expected calibration error."""
        gaps = np.abs(self.confidence - self.accuracy)
        return round(float(np.average(gaps, weights=self.count)), 4)


def reliability(probabilities: Floats, labels: Bools) -> Reliability:
    """The top probability against how often its class is the label, for single labels."""
    single = singly_labelled(labels)
    confidence = probabilities[single].max(axis=1)
    right = hits(probabilities[single].argmax(axis=1), labels[single])
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    count = np.bincount(bins)
    used = count > 0
    confident, accurate = (np.bincount(bins, values)[used] for values in (confidence, right))
    return Reliability(count[used], confident / count[used], accurate / count[used])


def probabilities_of(diagnoses: Sequence[Diagnosis]) -> Floats:
    return np.array([list(diagnosis["probabilities"].values()) for diagnosis in diagnoses])


def diagnosis_scores(diagnoses: Sequence[Diagnosis], cases: Cases) -> Scores:
    answers = as_classes([diagnosis["fault"] for diagnosis in diagnoses])
    probabilities, labels = probabilities_of(diagnoses), cases.published
    single, right = singly_labelled(labels), hits(answers, labels)
    confident = probabilities.max(axis=1) >= CONFIDENT
    uncertainty = np.array([diagnosis["uncertainty"] for diagnosis in diagnoses])
    candidates = np.array([[fault in d["candidates"] for fault in FAULTS] for d in diagnoses])
    auroc = (
        roc_auc_score(~right[single], uncertainty[single]) if np.ptp(1 * right[single]) else None
    )
    return Scores(
        **answer_scores(answers, cases),
        calibration_error=reliability(probabilities, labels).error,
        family_calibration_error=reliability(
            probabilities @ IN_FAMILY, labels @ IN_FAMILY > 0
        ).error,
        confident_share=share(confident[single]),
        confident_accuracy=share(right[single & confident]) if confident[single].any() else None,
        candidates_coverage=share((candidates & labels).any(axis=1)[single]),
        candidates_mean=round(float(candidates.sum(axis=1).mean()), 4),
        uncertainty_auroc=None if auroc is None else round(float(auroc), 4),
        uncertainty_median=round(float(np.median(uncertainty)), 4),
        branches={
            name: _branch_scores(name, diagnoses, cases)
            for name in diagnoses[0]["branches"]
            if name != "gas_level"
        },
    )


def _branch_scores(name: str, diagnoses: Sequence[Diagnosis], cases: Cases) -> BranchScores:
    parts = [diagnosis["branches"][name] for diagnosis in diagnoses]
    votes = np.array([list(part["probabilities"].values()) for part in parts])
    # A branch could only be served under the gas-level rules that bind the verdict.
    bound = votes + ALLOWED[gas_levels(cases.ppm)]
    return BranchScores(
        accuracy=share(hits(bound.argmax(axis=1), cases.labels)),
        accuracy_without_gas_level=share(hits(votes.argmax(axis=1), cases.labels)),
        median_weight=round(float(np.median([part["weight"] for part in parts])), 4),
    )
