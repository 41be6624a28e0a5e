"""One sample, diagnosed and not stored."""

from fastapi import Response

from faultgas.api.dependencies import Reader, Service
from faultgas.api.responses import JsonResponse
from faultgas.api.routing import new_router
from faultgas.api.schemas import SampleBody
from faultgas.domain.diagnosis import Diagnosis

router = new_router("diagnosis")


@router.post("/diagnose", response_model=Diagnosis)
async def diagnose(sample: SampleBody, services: Service, _: Reader) -> Response:
    """Diagnose one sample. Nothing is stored."""
    return JsonResponse(await services.diagnosis.one(sample))
