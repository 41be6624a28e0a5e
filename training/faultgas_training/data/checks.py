"""What a file must be for a model to be trained or scored on it."""

import numpy as np

from faultgas.adaptation.cases import Cases
from faultgas.adaptation.reading import read_cases, records_of, unusable
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import FAULTS
from faultgas.tables.rows import SampleFile

#: Each class needs this many cases, so that every training fold still has a few.
MIN_CASES = 5


def every_case(file: SampleFile) -> Cases:
    """A score must be of the whole file, so one row that is no case stops the run."""
    cases, left_out = read_cases(records_of(file))
    if left_out:
        raise unusable(left_out)
    return cases


def check_trainable(cases: Cases) -> None:
    counts = zip(FAULTS, cases.labels.sum(axis=0).tolist(), strict=True)
    if few := [f"{fault} has {count}" for fault, count in counts if count < MIN_CASES]:
        raise InvalidInputError(
            f"Too few cases to train on: {', '.join(few)}. Each class needs at least {MIN_CASES}; "
            "a set such as T1|T2 counts for each of its classes."
        )
    if len(np.unique(cases.fold)) < 2:
        raise InvalidInputError("The fold column must name at least two folds.")
