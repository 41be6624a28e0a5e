"""Labelled cases from a user's file, read by the service's own reader."""

import hashlib
import re
from collections import Counter
from typing import Any

import numpy as np

from faultgas.domain.arrays import Bools, Ints
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import FAULTS
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.tables.options import option
from faultgas.tables.reader import Entry, Reading
from faultgas.tables.vocabulary import plain
from faultgas_training.cases import Cases, label_names

FOLDS = 5
#: Each class needs this many cases, so that every training fold still has a few.
MIN_CASES = 5

_OTHER_LABELS = {
    "normal": "n, nf, no fault, healthy, 正常",
    "PD": "partial discharge, 局部放电",
    "D1": "led, low energy discharge, 低能放电",
    "D2": "hed, high energy discharge, 高能放电",
    "T1": "low temperature overheating, 低温过热",
    "T2": "medium temperature overheating, 中温过热",
    "T3": "hto, high temperature overheating, 高温过热",
    "T1|T2": "mlto, t12, 中低温过热",
}
_LABELS = {
    name: label.split("|")
    for label, others in _OTHER_LABELS.items()
    for name in (label.lower(), *others.split(", "))
}


def read_label(text: str) -> list[bool]:
    """`T1|T2` or `T1/T2` means that the truth is one of the two."""
    classes = []
    for part in re.split("[|/]", plain(text)):
        name = " ".join(re.split(r"[\s_-]+", part.strip()))
        if name not in _LABELS:
            raise InvalidInputError(
                f"the label {text!r} is not one of {', '.join(FAULTS)}, or a set such as T1|T2"
            )
        classes += _LABELS[name]
    return [fault in classes for fault in FAULTS]


def cases_from(reading: Reading) -> Cases:
    """Optional columns `source`, `fold` and `published_label` are used where they exist."""
    if any("label" not in table.columns for table in reading.tables):
        raise InvalidInputError(
            f"There is no label column. Name it: {option('map', 'COLUMN=label')}."
        )
    rows, errors = [], []
    for entry in reading.entries:
        try:
            rows.append(_case(entry))
        except InvalidInputError as error:
            errors.append(f"{entry.place}: {error}")
    if errors or not rows:
        shown = "\n".join(errors[:10]) or "it has no cases"
        raise InvalidInputError(f"The file cannot be used ({len(errors)} bad rows):\n{shown}")
    ppm, labels, published, source, fold = (np.array(column) for column in zip(*rows, strict=True))
    folds = np.unique(fold, return_inverse=True)[1] if all(fold != "") else stratified_folds(labels)
    return Cases(ppm, labels, published, source, folds)


def _case(entry: Entry) -> tuple[list[float], list[bool], list[bool], str, str]:
    if not isinstance(entry.sample, Sample):
        raise entry.sample
    ppm = entry.sample.ppm[:5]
    if missing := [gas for gas, value in zip(KEY_GASES, ppm, strict=True) if np.isnan(value)]:
        raise InvalidInputError(f"{', '.join(missing)} is missing, and a case needs all five gases")
    position = {header.lower(): index for index, header in enumerate(entry.table.headers)}
    label = entry.text(entry.table.columns["label"])
    published, source, fold = (
        entry.text(position.get(n)) for n in ("published_label", "source", "fold")
    )
    return ppm, read_label(label), read_label(published or label), source, fold


def stratified_folds(labels: Bools, seed: int = 0) -> Ints:
    """Deal each label's cases round the folds in a random order."""
    group = np.unique(labels, axis=0, return_inverse=True)[1]
    order = np.lexsort((np.random.default_rng(seed).random(len(group)), group))
    return order.argsort() % FOLDS


def check_trainable(cases: Cases) -> None:
    counts = zip(FAULTS, cases.labels.sum(axis=0).tolist(), strict=True)
    if few := [f"{fault} has {count}" for fault, count in counts if count < MIN_CASES]:
        raise InvalidInputError(
            f"Too few cases to train on: {', '.join(few)}. Each class needs at least {MIN_CASES}; "
            "a set such as T1|T2 counts for each of its classes."
        )
    if len(np.unique(cases.fold)) < 2:
        raise InvalidInputError("The fold column must name at least two folds.")


def fingerprint(cases: Cases) -> str:
    """Of the gases and labels, however the file was saved."""
    return hashlib.sha256(cases.ppm.astype("<f8").tobytes() + cases.labels.tobytes()).hexdigest()


def describe(cases: Cases) -> dict[str, Any]:
    return {
        "fingerprint": fingerprint(cases),
        "cases": len(cases),
        "labels": dict(sorted(Counter(label_names(cases.labels)).items())),
        "sources": dict(Counter(name for name in cases.source.tolist() if name).most_common()),
    }
