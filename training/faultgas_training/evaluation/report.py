"""`faultgas-train evaluate`: the served verdict beside its peers, on the same rows."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultgas.adaptation.cases import Cases, hits
from faultgas.domain.arrays import Floats, Ints
from faultgas.model.manifest import AnswerScores, Scores
from faultgas.model.verdicts import Model
from faultgas_training.evaluation import plots
from faultgas_training.evaluation.learning_curve import OWN_CASES, Point, learning_curve
from faultgas_training.evaluation.markdown import table
from faultgas_training.evaluation.peers import LEARNERS, STANDARDS, Classifier, Peer
from faultgas_training.evaluation.scores import (
    answer_scores,
    as_classes,
    diagnosis_scores,
    faults_called_normal,
    probabilities_of,
    reliability,
    serve,
)
from faultgas_training.evaluation.validation import SOURCES, CrossValidation, HeldOut
from faultgas_training.networks.loop import with_noise
from faultgas_training.progress import tracked

OURS = "faultgas"
#: Log-normal sigmas of the noise on each gas of the test rows, and the draws averaged.
NOISES, DRAWS = (0.03, 0.15), 10
#: A sealed unit's O2/N2, which selects the more tolerant IEEE columns.
SEALED = {"o2": 3000.0, "n2": 60000.0}

_COLUMNS = {
    "Right": "right",
    "Accuracy": "accuracy",
    "95 %": "accuracy_interval",
    "As published": "published_accuracy",
    "95 % ": "published_interval",
    "Family": "family_accuracy",
    "Faults called normal": "faults_called_normal",
    **{f"{noise:.0%} noise": f"accuracy_at_noise_{noise}" for noise in NOISES},
}
_OWN_SCORES = {
    "Faults called normal under a sealed unit's limits": "sealed_faults_called_normal",
    "Expected calibration error": "calibration_error",
    "The same, of the family": "family_calibration_error",
    "Answers given at 0.9 or more": "confident_share",
    "Right among those": "confident_accuracy",
    "Candidates hold the truth": "candidates_coverage",
    "Candidates on average": "candidates_mean",
    "AUROC of uncertainty for errors": "uncertainty_auroc",
    "Median uncertainty": "uncertainty_median",
}
_CURVE_COLUMNS = {
    "General": "general",
    "Adapted": "adapted",
    "Trees on the own cases": "trees_on_own",
    "Trees on everything": "trees_on_all",
    "Adapted candidates hold the truth": "coverage",
}


@dataclass(frozen=True)
class Comparison:
    """Every method's scores on one set of cases."""

    ours: Scores
    peers: dict[str, AnswerScores]
    #: For each method, its scores on altered samples.
    altered: dict[str, dict[str, float | None]]

    def by_method(self) -> dict[str, dict[str, object]]:
        scores = {OURS: self.ours, **self.peers}
        return {method: {**found, **self.altered[method]} for method, found in scores.items()}


def evaluate(
    model: Model,
    training: Cases | None,
    validation: CrossValidation | None,
    tests: Mapping[str, Cases],
    folder: Path,
) -> str:
    """Write `report.md`, `report.json` and the figures, and return the report's text."""
    found, curve = {}, []
    if validation:
        cases = validation.cases
        for protocol in validation.groups:
            models = validation.held_out(protocol)
            seen = [cases[~held_out.rows] for held_out in models]
            found[protocol] = _compare(models, seen, cases, LEARNERS | STANDARDS, folder / protocol)
            if protocol == SOURCES:
                curve = learning_curve(cases, models)
        plots.oversampling(cases, folder / "adasyn-tsne.png")
    for name, cases in tests.items():
        whole = [HeldOut(np.ones(len(cases), dtype=bool), model)]
        peers = STANDARDS if training is None else LEARNERS | STANDARDS
        found[name] = _compare(whole, [training or cases], cases, peers, folder / Path(name).stem)

    sections = [_section(name, comparison) for name, comparison in found.items()]
    if curve:
        sections.append(_curve_section(curve))
        (folder / "learning-curve.json").write_text(json.dumps(curve, indent=1), encoding="utf-8")
    report = {name: comparison.by_method() for name, comparison in found.items()}
    (folder / "report.json").write_text(json.dumps(report, indent=1), encoding="utf-8")
    (folder / "report.md").write_text(text := "\n".join(sections), encoding="utf-8")
    return text


def _compare(
    models: Sequence[HeldOut],
    seen: Sequence[Cases],
    cases: Cases,
    peers: Mapping[str, Peer],
    stem: Path,
) -> Comparison:
    """`seen` holds, for each model, the cases that its peers may learn from."""

    def ours(ppm: Floats, **details: float) -> Ints:
        return as_classes([diagnosis["fault"] for diagnosis in serve(models, ppm, **details)])

    diagnoses = serve(models, cases.ppm)
    plots.confusion(ours(cases.ppm), cases.labels, Path(f"{stem}-confusion.png"))
    curve = reliability(probabilities_of(diagnoses), cases.published)
    plots.reliability_curve(curve, Path(f"{stem}-reliability.png"))

    sealed = {"sealed_faults_called_normal": faults_called_normal(ours(cases.ppm, **SEALED), cases)}
    scores, altered = {}, {OURS: _under_noise(ours, cases) | sealed}
    for name, peer in tracked(peers.items(), f"Peers on {stem.name}"):
        classify = _held_out(models, [peer(part) for part in seen])
        scores[name] = answer_scores(classify(cases.ppm), cases)
        altered[name] = _under_noise(classify, cases)
    return Comparison(diagnosis_scores(diagnoses, cases), scores, altered)


def _held_out(models: Sequence[HeldOut], classifiers: Sequence[Classifier]) -> Classifier:
    def classify(ppm: Floats) -> Ints:
        answers = np.empty(len(ppm), dtype=np.intp)
        for held_out, classifier in zip(models, classifiers, strict=True):
            answers[held_out.rows] = classifier(ppm[held_out.rows])
        return answers

    return classify


def _under_noise(classify: Classifier, cases: Cases) -> dict[str, float | None]:
    rng = np.random.default_rng(0)  # Every method gets the same noise.
    found: dict[str, float | None] = {}
    for noise in NOISES:
        right = [
            hits(classify(with_noise(cases.ppm, rng, noise)), cases.labels) for _ in range(DRAWS)
        ]
        found[f"accuracy_at_noise_{noise}"] = round(float(np.mean(right)), 4)
    return found


def _section(name: str, comparison: Comparison) -> str:
    ours, methods = comparison.ours, comparison.by_method()
    overall = [[method, *map(found.get, _COLUMNS.values())] for method, found in methods.items()]
    recall = [[m, *s["recall"].values()] for m, s in {OURS: ours, **comparison.peers}.items()]
    branches = [[branch, *found.values()] for branch, found in ours["branches"].items()]
    return "\n".join(
        [
            f"## {name}: {ours['cases']:,} cases\n",
            table(["Method", *_COLUMNS], overall),
            table(["Recall", *ours["recall"]], recall),
            table([OURS, ""], ([title, methods[OURS][key]] for title, key in _OWN_SCORES.items())),
            table(["Branch", "Accuracy", "Without the gas-level rules", "Median weight"], branches),
        ]
    )


def _curve_section(curve: Sequence[Point]) -> str:
    rows: list[list[object]] = []
    for size in OWN_CASES:
        points = [point for point in curve if point["own_cases"] == size]
        scores = np.array([[p.get(key) for key in _CURVE_COLUMNS.values()] for p in points], float)
        rows += [[size, p["source"], *row] for p, row in zip(points, scores.tolist(), strict=True)]
        if points:
            rows.append([size, "mean", *scores.mean(axis=0).tolist()])
    return "## Adaptation\n\n" + table(["Own cases", "New utility", *_CURVE_COLUMNS], rows)
