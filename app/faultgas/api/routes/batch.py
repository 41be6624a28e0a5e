"""Many samples, diagnosed and not stored."""

from fastapi import Response
from typing_extensions import TypedDict

from faultgas.api.dependencies import Reader, Service
from faultgas.api.responses import StreamedResponse
from faultgas.api.routing import new_router
from faultgas.api.schemas import BatchBody
from faultgas.domain.diagnosis import Diagnosis, Failure

router = new_router("diagnosis")


class BatchResponse(TypedDict):
    results: list[Diagnosis | Failure]


@router.post("/diagnose/batch", response_model=BatchResponse)
async def diagnose_batch(batch: BatchBody, services: Service, _: Reader) -> Response:
    """Diagnose samples in order. A bad one gives `{"id", "error"}` and spoils no other."""
    return StreamedResponse(services.diagnosis.batch(batch["samples"]))
