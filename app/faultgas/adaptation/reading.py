"""Labelled cases from a user's file, read by the service's own reader."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from faultgas.adaptation.cases import Cases, stratified_folds
from faultgas.adaptation.labels import read_label
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.tables.rows import SampleFile

#: A message lists this many rows.
SHOWN = 10


class Record(NamedTuple):
    """A sample and what was found, as text."""

    #: Where it came from, for messages.
    place: str
    sample: Sample | InvalidInputError
    label: str
    asset: str = ""
    published: str = ""
    source: str = ""
    fold: str = ""
    #: A cause to leave it out that the sample does not show.
    unfit: str = ""


def records_of(file: SampleFile) -> list[Record]:
    """The columns `published_label`, `source` and `fold` are used where they exist."""
    file.require("label")
    return [
        Record(
            row.place,
            row.sample,
            row.text("label"),
            row.asset or "",
            row.under("published_label"),
            row.under("source"),
            row.under("fold"),
        )
        for row in file.rows
        if not row.skipped and not row.excluded
    ]


def read_cases(records: Iterable[Record]) -> tuple[Cases, list[str]]:
    """The cases, and why each of the other records is none.

    A mistake, such as an unknown label, stops the reading: leaving out every row that has it could
    leave out a whole class unseen.
    """
    rows, left_out, mistakes = [], [], []
    for record in records:
        try:
            if not record.label:
                left_out.append(f"{record.place}: it has no label")
            elif isinstance(record.sample, InvalidInputError):
                raise record.sample
            elif cause := record.unfit or _why_no_case(record.sample):
                left_out.append(f"{record.place}: {cause}")
            else:
                labels = read_label(record.label), read_label(record.published or record.label)
                rows.append(
                    (record.sample.ppm[:5], *labels, record.source, record.fold, record.asset)
                )
        except InvalidInputError as error:
            mistakes.append(f"{record.place}: {error}")
    if mistakes:
        raise unusable(mistakes)
    if not rows:
        raise unusable(left_out) if left_out else InvalidInputError("There are no cases.")
    ppm, known, published, source, fold, asset = map(np.array, zip(*rows, strict=True))
    folds = np.unique(fold, return_inverse=True)[1] if all(fold != "") else stratified_folds(known)
    return Cases(ppm, known, published, source, folds, asset), left_out


def unusable(causes: list[str]) -> InvalidInputError:
    shown = "\n".join(causes[:SHOWN])
    return InvalidInputError(f"The cases cannot be used. Bad rows: {len(causes):,}.\n{shown}")


def _why_no_case(sample: Sample) -> str | None:
    if (sample.fluid, sample.compartment) != ("mineral", "main_tank"):
        return "the model is for mineral oil in a main tank"
    if not sample.has_signal:
        return "every gas is 0 or missing"
    missing = [gas for gas, ppm in zip(KEY_GASES, sample.ppm, strict=False) if math.isnan(ppm)]
    return f"{', '.join(missing)} is missing, and a case needs all five gases" if missing else None
