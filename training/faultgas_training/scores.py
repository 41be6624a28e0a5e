"""Runs cases through the service's own path, and scores any method's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.severity import gas_levels
from faultgas.domain.arrays import Bools, Floats, Ints
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.faults import FAMILIES, FAULTS
from faultgas.domain.gases import KEY_GASES, MAX_PPM
from faultgas.domain.samples import parse_sample
from faultgas.model.evidence import ALLOWED
from faultgas_training.cases import Cases, label_names
from faultgas_training.validation import HeldOut

#: In place of a class, where a method gives no single one. It counts as wrong.
NO_ANSWER = len(FAULTS)
CALIBRATION_BINS = 10

_SAME_FAMILY = np.array([[FAMILIES[a] == FAMILIES[b] for a in FAULTS] for b in FAULTS])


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
    return np.array([FAULTS.index(a) if a in FAULTS else NO_ANSWER for a in answers])


def hits(answers: Ints, labels: Bools) -> Bools:
    """Whether each answer is inside its label's set."""
    right: Bools = np.pad(labels, ((0, 0), (0, 1)))[np.arange(len(labels)), answers]
    return right


def share(flags: Bools) -> float | None:
    return round(float(flags.mean()), 4) if len(flags) else None


def interval(flags: Bools) -> list[float]:
    """Wilson's 95 % interval."""
    bounds = binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return [round(float(bound), 4) for bound in bounds]


def answer_scores(answers: Ints, cases: Cases) -> dict[str, Any]:
    right, as_published = hits(answers, cases.labels), hits(answers, cases.published)
    names = np.array(label_names(cases.labels))
    return {
        "cases": len(cases),
        "right": int(right.sum()),
        "accuracy": share(right),
        "accuracy_interval": interval(right),
        "published_accuracy": share(as_published),
        "published_interval": interval(as_published),
        "family_accuracy": share(hits(answers, cases.labels @ _SAME_FAMILY)),
        "faults_called_normal": share(answers[~cases.labels[:, 0]] == 0),
        "recall": {name: share(right[names == name]) for name in sorted(set(names.tolist()))},
    }


@dataclass(frozen=True)
class Reliability:
    """For each bin of confidence that has cases: their count, confidence and accuracy."""

    count: Ints
    confidence: Floats
    accuracy: Floats

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.confidence - self.accuracy), weights=self.count))


def reliability(probabilities: Floats, labels: Bools) -> Reliability:
    """The top class's probability against how often that class is inside the label."""
    confidence, right = probabilities.max(axis=1), hits(probabilities.argmax(axis=1), labels)
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    count = np.bincount(bins)
    used = count > 0
    confident, accurate = (np.bincount(bins, values)[used] for values in (confidence, right))
    return Reliability(count[used], confident / count[used], accurate / count[used])


def probabilities_of(diagnoses: Sequence[Diagnosis]) -> Floats:
    return np.array([list(diagnosis["probabilities"].values()) for diagnosis in diagnoses])


def diagnosis_scores(diagnoses: Sequence[Diagnosis], cases: Cases) -> dict[str, Any]:
    """`answer_scores`, with how well the diagnoses know their own doubt, and each branch's part."""
    answers = as_classes([diagnosis["fault"] for diagnosis in diagnoses])
    wrong = ~hits(answers, cases.labels)
    uncertainty = np.array([diagnosis["uncertainty"] for diagnosis in diagnoses])
    candidates = np.array([[fault in d["candidates"] for fault in FAULTS] for d in diagnoses])
    allowed = ALLOWED[gas_levels(cases.ppm)] > 0
    branches = {}
    for name in diagnoses[0]["branches"]:
        if name != "gas_level":
            parts = [diagnosis["branches"][name] for diagnosis in diagnoses]
            votes = np.array([list(part["probabilities"].values()) for part in parts])
            branches[name] = {
                # A branch could only be served under the gas-level rules that bind the verdict.
                "accuracy": share(hits((votes + allowed).argmax(axis=1), cases.labels)),
                "accuracy_without_gas_level": share(hits(votes.argmax(axis=1), cases.labels)),
                "median_weight": round(float(np.median([part["weight"] for part in parts])), 4),
            }
    ranked = 0 < wrong.sum() < len(wrong)
    return answer_scores(answers, cases) | {
        "calibration_error": round(reliability(probabilities_of(diagnoses), cases.labels).error, 4),
        "candidates_coverage": share((candidates & cases.labels).any(axis=1)),
        "candidates_mean": round(float(candidates.sum(axis=1).mean()), 4),
        "uncertainty_auroc": round(float(roc_auc_score(wrong, uncertainty)), 4) if ranked else None,
        "uncertainty_median": round(float(np.median(uncertainty)), 4),
        "branches": branches,
    }
