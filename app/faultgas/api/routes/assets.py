"""The routes of the stored fleet."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import ValidationError
from typing_extensions import TypedDict

from faultgas.api.bodies import JsonResponse, parse_json
from faultgas.api.openapi import DATED_SAMPLE_BODY, FILE_BODY, also, model_body
from faultgas.api.routes.diagnose import FileQuery
from faultgas.api.scheduling import JobResponse
from faultgas.api.service import service_of
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Source, parse_sample
from faultgas.fleet.assets import AssetDetails
from faultgas.fleet.queries import AssetFilter, AssetView, Page, SampleFilter, StoredSample, Time
from faultgas.fleet.transfer import ImportReport, export_rows, import_rows
from faultgas.tables.streams import csv_rows

router = APIRouter(prefix="/v1", tags=["fleet"])

# An id may hold slashes, so the routes of its samples come before its own.
ASSET = "/assets/{id:path}"
SAMPLES = ASSET + "/samples"


class AssetPage(TypedDict):
    items: list[AssetView]
    #: The path of the next page, or null after the last.
    next: str | None
    total: int


class SamplePage(TypedDict):
    items: list[StoredSample]
    next: str | None
    total: int


class Recomputed(TypedDict):
    recomputed: int


def _paged(request: Request, page: Page) -> Response:
    if page["next"]:
        query = [pair for pair in request.query_params.multi_items() if pair[0] != "after"]
        path = request.scope["raw_path"].decode("latin-1")
        page["next"] = f"{path}?{urlencode([*query, ('after', page['next'])])}"
    return JsonResponse(page)


@router.get("/assets", response_model=AssetPage)
async def list_assets(request: Request, wanted: Annotated[AssetFilter, Query()]) -> Response:
    """The fleet, highest priority first."""
    service = service_of(request)
    return _paged(request, await service.reads.run(lambda: service.queries.assets(wanted)))


@router.post(
    SAMPLES,
    status_code=201,
    response_model=Diagnosis,
    responses={200: {"model": Diagnosis, "description": "The sample was stored already."}},
    openapi_extra=DATED_SAMPLE_BODY,
)
async def add_sample(request: Request, id: str) -> Response:
    """Store a sample, and diagnose it with the asset's history. The asset is created if it is
    new. Sending a sample again is harmless; other values for its source and time give a 409."""
    service = service_of(request)
    diagnosis, stored = await service.writes.run(
        lambda: service.fleet.add_sample(id, parse_sample(parse_json(request.scope["body"])))
    )
    service.metrics.count_diagnoses([diagnosis] * stored)
    return JsonResponse(diagnosis, 201 if stored else 200)


@router.get(SAMPLES, response_model=SamplePage)
async def list_samples(
    request: Request, id: str, wanted: Annotated[SampleFilter, Query()]
) -> Response:
    """An asset's samples as they were reported."""
    service = service_of(request)
    return await service.reads.run(lambda: _paged(request, service.queries.samples(id, wanted)))


@router.delete(SAMPLES, status_code=204)
async def delete_sample(
    request: Request, id: str, sampled_at: Time, source: Source | None = None
) -> None:
    """Delete one sample. The condition is worked out again without it."""
    service = service_of(request)
    await service.writes.run(lambda: service.fleet.delete_sample(id, sampled_at, source))


@router.put(
    ASSET,
    response_model=AssetView,
    openapi_extra=model_body(AssetDetails, {"name": "North 1", "year_built": 2004}),
)
async def put_asset(request: Request, id: str) -> Response:
    """Create an asset, or replace its details. Its samples stay."""
    service = service_of(request)

    def put() -> Response:
        try:
            details = AssetDetails.model_validate(parse_json(request.scope["body"]))
        except ValidationError as error:
            raise InvalidInputError.from_pydantic(error.errors()) from None
        service.fleet.put_asset(id, details)
        return JsonResponse(service.queries.asset(id))

    return await service.writes.run(put)


@router.get(ASSET, response_model=AssetView)
async def get_asset(request: Request, id: str) -> Response:
    """An asset's details and its condition."""
    service = service_of(request)
    return JsonResponse(await service.reads.run(lambda: service.queries.asset(id)))


@router.delete(ASSET, status_code=204)
async def delete_asset(request: Request, id: str) -> None:
    """Delete an asset and all its samples."""
    service = service_of(request)
    await service.writes.run(lambda: service.fleet.delete_asset(id))


@router.post("/import", response_model=ImportReport, openapi_extra=FILE_BODY)
async def import_file(request: Request, query: Annotated[FileQuery, Query()]) -> Response:
    """Store the rows of a CSV, TSV or XLSX file: all of them but those reported as skipped, or
    none."""
    service = service_of(request)

    def store() -> Response:
        reading = query.read(request)
        return JsonResponse(import_rows(service.fleet, reading, bool(query.asset)))

    return await service.fleet_jobs.run(store)


@router.get("/export", response_class=Response, responses=also("text/csv"))
async def export(
    request: Request, asset: str | None = None, start: Time | None = None, end: Time | None = None
) -> Response:
    """Every asset and sample, or a part of them, as a CSV that `/v1/import` takes."""
    service = service_of(request)
    rows = export_rows(service.fleet, service.queries, asset, SampleFilter(start=start, end=end))
    headers = {"Content-Disposition": 'attachment; filename="faultgas.csv"'}
    return JobResponse(service.fleet_jobs, csv_rows(rows), "text/csv", headers)


@router.post("/recompute", response_model=Recomputed)
async def recompute(request: Request) -> Response:
    """After a change of model, work out again each condition that the old one gave."""
    service = service_of(request)
    return JsonResponse(
        Recomputed(recomputed=await service.fleet_jobs.run(service.fleet.recompute))
    )


@router.put("/demo", status_code=204)
async def add_demonstration(request: Request) -> None:
    """Add a small made-up fleet. Its assets have `demo` set."""
    service = service_of(request)
    await service.writes.run(service.fleet.add_demonstration)


@router.delete("/demo", status_code=204)
async def remove_demonstration(request: Request) -> None:
    """Remove the made-up fleet, and nothing else."""
    service = service_of(request)
    await service.writes.run(service.fleet.remove_demonstration)
