"""The routes that describe the service: its model, its health and its metrics."""

import asyncio
from typing import Literal

from fastapi import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import JsonValue
from typing_extensions import TypedDict

from faultgas.api.dependencies import (
    Reader,
    Scraper,
    Service,
)
from faultgas.api.openapi import also
from faultgas.api.responses import JsonResponse
from faultgas.api.routing import new_router
from faultgas.domain.faults import FAULTS, Fault
from faultgas.model.manifest import Adaptation, Scores, TrainingData

router = new_router("service", prefix="")


class ModelInfo(TypedDict):
    version: str
    classes: list[Fault]
    branches: list[str]
    training_data: TrainingData
    #: On the folds of the training data. `scores` has the rest, by protocol.
    accuracy: float
    scores: dict[str, Scores]
    settings: dict[str, JsonValue]
    #: Set where `faultgas adapt` has fitted the model to a utility's own cases.
    adaptation: Adaptation | None


class Health(TypedDict):
    status: Literal["ok"]


@router.get("/v1/model", response_model=ModelInfo)
async def model(services: Service, _: Reader) -> Response:
    """The model in use, what it was trained on, and its cross-validated scores."""
    manifest = services.diagnosis.manifest
    return JsonResponse(
        ModelInfo(
            version=manifest.version,
            classes=list(FAULTS),
            branches=list(manifest.weights.strength),
            training_data=manifest.data,
            accuracy=manifest.scores["folds"]["accuracy"],
            scores=manifest.scores,
            settings=manifest.settings,
            adaptation=manifest.adaptation,
        )
    )


@router.get("/health/live", response_model=Health)
async def live() -> Response:
    """The process is answering."""
    return JsonResponse(Health(status="ok"))


@router.get("/health/ready", response_model=Health)
async def ready(services: Service) -> Response:
    """The models are loaded and give their recorded answer. The database is not needed."""
    services.diagnosis.check_ready()
    return JsonResponse(Health(status="ok"))


@router.get("/metrics", response_class=Response, responses=also("text/plain"))
async def metrics(services: Service, _: Scraper) -> Response:
    """Prometheus metrics."""
    text = await asyncio.to_thread(services.metrics.exposition)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
