"""`faultgas-train evaluate`: the served verdict beside its peers, on the same rows."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from faultgas.domain.arrays import Floats, Ints
from faultgas.model.verdicts import Model
from faultgas_training import plots
from faultgas_training.cases import Cases
from faultgas_training.loop import with_noise
from faultgas_training.markdown import table
from faultgas_training.peers import LEARNERS, STANDARDS, Classifier, Peer
from faultgas_training.scores import (
    answer_scores,
    as_classes,
    diagnosis_scores,
    hits,
    probabilities_of,
    reliability,
    serve,
)
from faultgas_training.validation import CrossValidation, HeldOut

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
    "Candidates hold the truth": "candidates_coverage",
    "Candidates on average": "candidates_mean",
    "AUROC of uncertainty for errors": "uncertainty_auroc",
    "Median uncertainty": "uncertainty_median",
}


def evaluate(
    model: Model,
    training: Cases | None,
    validation: CrossValidation | None,
    tests: Mapping[str, Cases],
    folder: Path,
) -> str:
    """Write `report.md`, `report.json` and the figures, and return the report's text."""
    report = {}
    if validation:
        cases = validation.cases
        for protocol in validation.groups:
            models = validation.held_out(protocol)
            seen = [cases[~held_out.rows] for held_out in models]
            report[protocol] = _compare(
                models, seen, cases, LEARNERS | STANDARDS, folder / protocol
            )
        plots.oversampling(cases, folder / "adasyn-tsne.png")
    for name, cases in tests.items():
        whole = [HeldOut(np.ones(len(cases), dtype=bool), model)]
        peers = STANDARDS if training is None else LEARNERS | STANDARDS
        report[name] = _compare(whole, [training or cases], cases, peers, folder / Path(name).stem)
    text = "\n".join(_section(name, scores) for name, scores in report.items())
    (folder / "report.json").write_text(json.dumps(report, indent=1), encoding="utf-8")
    (folder / "report.md").write_text(text, encoding="utf-8")
    return text


def _compare(
    models: Sequence[HeldOut],
    seen: Sequence[Cases],
    cases: Cases,
    peers: Mapping[str, Peer],
    stem: Path,
) -> dict[str, dict[str, Any]]:
    """`seen` holds, for each model, the cases that its peers may learn from."""

    def ours(ppm: Floats, **details: float) -> Ints:
        return as_classes([diagnosis["fault"] for diagnosis in serve(models, ppm, **details)])

    diagnoses = serve(models, cases.ppm)
    sealed = answer_scores(ours(cases.ppm, **SEALED), cases)["faults_called_normal"]
    scores = {OURS: diagnosis_scores(diagnoses, cases) | _under_noise(ours, cases)}
    scores[OURS]["sealed_faults_called_normal"] = sealed
    answers = as_classes([diagnosis["fault"] for diagnosis in diagnoses])
    plots.confusion(answers, cases.labels, Path(f"{stem}-confusion.png"))
    curve = reliability(probabilities_of(diagnoses), cases.labels)
    plots.reliability_curve(curve, Path(f"{stem}-reliability.png"))
    for name, peer in tqdm(peers.items(), desc=f"Peers on {stem.name}"):
        classify = _held_out(models, [peer(part) for part in seen])
        scores[name] = answer_scores(classify(cases.ppm), cases) | _under_noise(classify, cases)
    return scores


def _held_out(models: Sequence[HeldOut], classifiers: Sequence[Classifier]) -> Classifier:
    def classify(ppm: Floats) -> Ints:
        answers = np.empty(len(ppm), dtype=np.intp)
        for held_out, classifier in zip(models, classifiers, strict=True):
            answers[held_out.rows] = classifier(ppm[held_out.rows])
        return answers

    return classify


def _under_noise(classify: Callable[[Floats], Ints], cases: Cases) -> dict[str, float]:
    rng = np.random.default_rng(0)  # Every method gets the same noise.
    found = {}
    for noise in NOISES:
        right = [
            hits(classify(with_noise(cases.ppm, rng, noise)), cases.labels) for _ in range(DRAWS)
        ]
        found[f"accuracy_at_noise_{noise}"] = round(float(np.mean(right)), 4)
    return found


def _section(name: str, scores: dict[str, dict[str, Any]]) -> str:
    ours = scores[OURS]
    branches = [[branch, *found.values()] for branch, found in ours["branches"].items()]
    return "\n".join(
        [
            f"## {name}: {ours['cases']:,} cases\n",
            table(
                ["Method", *_COLUMNS],
                ([m, *map(s.get, _COLUMNS.values())] for m, s in scores.items()),
            ),
            table(
                ["Recall", *ours["recall"]], ([m, *s["recall"].values()] for m, s in scores.items())
            ),
            table([OURS, ""], ([title, ours[key]] for title, key in _OWN_SCORES.items())),
            table(["Branch", "Accuracy", "Without the gas-level rules", "Median weight"], branches),
        ]
    )
