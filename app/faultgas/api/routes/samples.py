"""An asset's stored samples."""

from typing import Annotated

from fastapi import Query, Response

from faultgas.api.dependencies import Admin, Gateway, Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.api.schemas import DatedSampleBody
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.samples import Source
from faultgas.fleet.queries import SampleFilter, StoredSample, Time
from faultgas.fleet.trend import Trend

router = new_router("fleet")

SAMPLES = "/assets/{id:path}/samples"


@router.post(
    SAMPLES,
    status_code=201,
    response_model=Diagnosis,
    responses={200: {"model": Diagnosis, "description": "The sample was stored already."}},
)
async def add_sample(id: str, sample: DatedSampleBody, services: Service, _: Gateway) -> Response:
    """Store a sample, and diagnose it with the asset's history. The asset is created if it is
    new. Sending a sample again is harmless; other values for its source and time give a 409."""
    diagnosis, stored = await services.fleet.add_sample(id, sample)
    return JsonResponse(diagnosis, 201 if stored else 200)


@router.get(SAMPLES, response_model=Listing[StoredSample])
async def list_samples(
    id: str, wanted: Annotated[SampleFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """An asset's samples as they were reported."""
    page = await services.fleet.samples(id, wanted)
    return pager(page["items"], page["next"], page["total"])


@router.delete(SAMPLES, status_code=204)
async def delete_sample(
    id: str, sampled_at: Time, services: Service, _: Admin, source: Source | None = None
) -> None:
    """Delete one sample. The condition is worked out again without it."""
    await services.fleet.delete_sample(id, sampled_at, source)


@router.get("/trend", response_model=Trend)
async def trend(asset: str, services: Service, _: Reader) -> Response:
    """An asset's gases over time with their IEEE limits, thinned to what a chart can show."""
    return JsonResponse(await services.fleet.trend(asset))
