"""The shape of a diagnosis. These types are what the code builds and what OpenAPI publishes."""

from http import HTTPStatus
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from faultgas.domain.errors import FieldError, InvalidInputError
from faultgas.domain.faults import Family, Fault, Priority
from faultgas.domain.samples import Notice, Source

#: The tests of IEEE C57.104-2019, and the status that they give.
Test = Literal["level", "change", "rate"]
Level = Literal[1, 2, 3]


class Branch(TypedDict):
    """One source of evidence. `weight` is the mass it committed for this sample."""

    probabilities: dict[Fault, float]
    weight: float


class Reason(TypedDict):
    """A value over a limit of IEEE C57.104-2019, in ppm or, for a rate, in ppm a year."""

    gas: str
    test: Test
    value: float
    limit: float
    table: int


class SkippedTest(TypedDict):
    test: Test
    gases: list[str]
    reason: str


class DgaStatus(TypedDict):
    """IEEE C57.104-2019 status, as the standard gives it."""

    level: Level | None
    reasons: list[Reason]
    not_tested: list[SkippedTest]
    confirm_by_resampling: bool
    column: str | None
    action: str


class Methods(TypedDict):
    """Each standard's own answer: null if it does not apply, "none" if it gives no diagnosis."""

    duval_triangle_1: str | None
    duval_triangle_4: str | None
    duval_triangle_5: str | None
    duval_pentagon_1: str | None
    duval_pentagon_2: str | None
    iec_ratios: str | None
    rogers: str | None
    doernenburg: str | None
    key_gas: str | None
    dlt_722_code: str | None
    dlt_722: str | None
    co2_co: str | None
    c2h2_h2: str | None


class Diagnosis(TypedDict):
    """Alarm on `priority`. `uncertainty` is the fused mass committed to no single class."""

    id: str | int | None
    priority: Priority | None
    fault: Fault | None
    family: Family | None
    description: str
    probabilities: dict[Fault, float]
    uncertainty: float
    conflict: float
    candidates: list[Fault]
    branches: dict[str, Branch]
    status: DgaStatus
    methods: Methods
    source: Source | None
    warnings: list[Notice]
    model_version: str


class Problem(TypedDict):
    """RFC 9457 problem details."""

    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[FieldError]]


class Failure(TypedDict):
    """What stands in a batch's results in place of a sample that could not be read."""

    id: str | int | None
    error: Problem


def problem(status: int, detail: str, errors: list[FieldError] | None = None) -> Problem:
    found = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail
    )
    if errors:
        found["errors"] = errors
    return found


def failure(sample_id: str | int | None, error: InvalidInputError) -> Failure:
    return {"id": sample_id, "error": problem(422, str(error), error.errors)}
