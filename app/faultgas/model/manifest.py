"""What a model store says of itself: the fusion, the training data and the scores."""

from typing import NotRequired

from pydantic import BaseModel, JsonValue
from typing_extensions import TypedDict

from faultgas.domain.faults import Fault
from faultgas.model.branches import Imaging
from faultgas.model.correction import Correction
from faultgas.model.evidence import Weights
from faultgas.model.typicality import Clusters
from faultgas.model.verdicts import TriangleAlone

#: Format 2 adds `weights.exchange`, `correction` and `adaptation`. Without them, a store of format
#: 1 means what it always did.
FORMAT_VERSION = 2


class Probe(BaseModel):
    """A made-up sample and the answer that the model gave when it was written."""

    sample: dict[str, float]
    probabilities: dict[Fault, float]


class TrainingData(TypedDict):
    #: The SHA-256 of the gases and labels.
    fingerprint: str
    cases: int
    labels: dict[str, int]
    sources: dict[str, int]


class AnswerScores(TypedDict):
    """How often a method's one answer is right. Intervals are Wilson's, at 95 %."""

    cases: int
    right: int
    accuracy: float
    accuracy_interval: list[float]
    published_accuracy: float
    published_interval: list[float]
    family_accuracy: float
    faults_called_normal: float | None
    recall: dict[str, float]


class BranchScores(TypedDict):
    accuracy: float
    accuracy_without_gas_level: float
    median_weight: float


class Scores(AnswerScores):
    """Also how well the model knows its own doubt, on the single published labels."""

    calibration_error: float
    family_calibration_error: NotRequired[float]
    #: The share of answers given at 0.9 or more, and how many of those are right.
    confident_share: NotRequired[float]
    confident_accuracy: NotRequired[float | None]
    candidates_coverage: float
    candidates_mean: float
    uncertainty_auroc: float | None
    uncertainty_median: float
    branches: dict[str, BranchScores]


class Adaptation(TypedDict):
    """The utility's cases, and the accuracy on them before and, cross-validated, after."""

    data: TrainingData
    accuracy_before: float
    interval_before: list[float]
    accuracy_after: float
    interval_after: list[float]


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    #: A digest of everything else in the manifest, and so of the graphs too.
    version: str = ""
    #: The SHA-256 of each graph, by file name.
    files: dict[str, str] = {}
    imaging: Imaging
    clusters: Clusters
    weights: Weights
    partial: TriangleAlone
    probe: Probe
    #: The training recipe, which the service shows and never reads.
    settings: dict[str, JsonValue]
    data: TrainingData
    #: The general model's, by protocol: `folds` and, where the data names them, `sources`.
    scores: dict[str, Scores]
    correction: Correction | None = None
    adaptation: Adaptation | None = None
