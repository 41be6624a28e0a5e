"""An asset's stored samples."""

from typing import Annotated

from fastapi import Body, Query, Response

from faultgas.api.dependencies import Engineer, Gateway, Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.api.schemas import DatedSampleBody
from faultgas.domain.diagnosis import Diagnosis
from faultgas.fleet.changes import Correction, WhichSample
from faultgas.fleet.filters import SampleFilter
from faultgas.fleet.trend import Trend, TrendFilter, asset_trend
from faultgas.fleet.views import StoredSample

router = new_router("fleet")

SAMPLES = "/assets/{id:path}/samples"
Which = Annotated[WhichSample, Query()]


class StoredDiagnosis(Diagnosis):
    #: The id that the sample is stored under.
    asset: str


@router.post(
    SAMPLES,
    status_code=201,
    response_model=StoredDiagnosis,
    responses={200: {"model": StoredDiagnosis, "description": "The sample was stored already."}},
)
async def add_sample(id: str, sample: DatedSampleBody, services: Service, _: Gateway) -> Response:
    """Store a sample, and diagnose it with its compartment's history. The asset is created if it
    is new. Sending a sample again is harmless; other values for its source and time give a 409."""
    asset, diagnosis, stored = await services.fleet.add_sample(id, sample)
    return JsonResponse({"asset": asset, **diagnosis}, 201 if stored else 200)


@router.get(SAMPLES, response_model=Listing[StoredSample])
async def list_samples(
    id: str, wanted: Annotated[SampleFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """An asset's samples as they were reported, of every compartment."""
    return pager(await services.fleet.read(lambda queries: queries.samples(id, wanted)))


@router.patch(SAMPLES, response_model=StoredSample)
async def correct_sample(
    id: str,
    which: Which,
    correction: Annotated[Correction, Body(examples=[{"h2": 42, "note": "Typed as 420."}])],
    services: Service,
    caller: Engineer,
) -> Response:
    """Correct a sample's values, or exclude it with a note. What was first reported is kept."""
    return JsonResponse(await services.fleet.correct_sample(id, which, correction, caller.name))


@router.delete(SAMPLES, status_code=204)
async def delete_sample(id: str, which: Which, services: Service, caller: Engineer) -> None:
    """Delete one sample. The condition is worked out again without it."""
    await services.fleet.delete_sample(id, which, caller.name)


@router.get("/trend", response_model=Trend)
async def trend(wanted: Annotated[TrendFilter, Query()], services: Service, _: Reader) -> Response:
    """A compartment's gases over time with their limits, thinned to what a chart can show."""
    return JsonResponse(await services.fleet.read(lambda queries: asset_trend(queries, wanted)))
