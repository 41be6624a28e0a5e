"""The routes that describe the service: its model, its health and its metrics."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from typing_extensions import TypedDict

from faultgas.api.bodies import JsonResponse
from faultgas.api.openapi import also
from faultgas.api.service import service_of
from faultgas.diagnosis.loading import answers_probe
from faultgas.domain.errors import UnavailableError
from faultgas.domain.faults import FAULTS, Fault

router = APIRouter(tags=["service"])


class ModelInfo(TypedDict):
    version: str
    classes: list[Fault]
    branches: list[str]
    training_data: dict[str, Any]
    #: On the folds of the training data. `scores` has the rest, by protocol.
    accuracy: float
    scores: dict[str, Any]
    settings: dict[str, Any]


class Health(TypedDict):
    status: Literal["ok"]


@router.get("/v1/model", response_model=ModelInfo)
async def model(request: Request) -> Response:
    """The model in use, what it was trained on, and its cross-validated scores."""
    manifest = service_of(request).manifest
    return JsonResponse(
        ModelInfo(
            version=manifest.version,
            classes=list(FAULTS),
            branches=list(manifest.weights.strength),
            training_data=manifest.data,
            accuracy=manifest.scores["folds"]["accuracy"],
            scores=manifest.scores,
            settings=manifest.settings,
        )
    )


@router.head("/health/live", include_in_schema=False)
@router.get("/health/live", response_model=Health)
async def live() -> Response:
    """The process is answering."""
    return JsonResponse(Health(status="ok"))


@router.head("/health/ready", include_in_schema=False)
@router.get("/health/ready", response_model=Health)
async def ready(request: Request) -> Response:
    """The models are loaded and give their recorded answer. The database is not needed."""
    service = service_of(request)
    if not answers_probe(service.diagnoser, service.manifest.probe):
        raise UnavailableError("The model does not give the answer recorded in its manifest.")
    return JsonResponse(Health(status="ok"))


@router.get("/metrics", response_class=Response, responses=also("text/plain"))
async def metrics(request: Request) -> Response:
    """Prometheus metrics."""
    return Response(service_of(request).metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
