"""What a row of a table shows of a diagnosis."""

from msgspec import Struct

from faultgas.domain.diagnosis import Diagnosis, Level, Quality
from faultgas.domain.faults import Fault, Priority
from faultgas.domain.methods import Methods
from faultgas.domain.paper import Paper
from faultgas.domain.samples import Notice
from faultgas.model.verdict_table import Verdict


class Brief(Struct, gc=False):
    """Far cheaper than a Diagnosis, and for reading only: it shares its parts with others."""

    priority: Priority | None
    fault: Fault | None
    description: str
    reason: str
    advice: str
    severity: float
    quality: Quality
    resample_by: str | None
    #: IEEE's status, and what it says to do.
    level: Level | None
    action: str
    verdict: Verdict
    methods: Methods
    paper: Paper | None
    warnings: list[Notice]
    model_version: str
    #: The whole diagnosis, where it was asked for.
    diagnosis: Diagnosis | None = None


def whole_diagnosis(brief: Brief) -> Diagnosis:
    assert brief.diagnosis is not None, "It was not asked for."
    return brief.diagnosis
