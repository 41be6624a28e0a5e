"""The fleet in bulk: import, export, recomputing and the demonstration."""

from fastapi import Response
from typing_extensions import TypedDict

from faultgas.api.dependencies import Engineer, Reader, Service
from faultgas.api.openapi import also
from faultgas.api.responses import JsonResponse, StreamedResponse
from faultgas.api.routes.files import FILE_BODY, FileBody
from faultgas.api.routing import new_router
from faultgas.fleet.queries import SampleFilter, Time
from faultgas.fleet.transfer import ImportReport

router = new_router("fleet")


class Recomputed(TypedDict):
    recomputed: int


@router.post("/import", response_model=ImportReport, openapi_extra=FILE_BODY)
async def import_file(_: Engineer, file: FileBody, services: Service) -> Response:
    """Store the rows of a CSV, TSV or XLSX file: all of them but those reported as skipped, or
    none."""
    return JsonResponse(await services.fleet.import_file(*file))


@router.get("/export", response_class=Response, responses=also("text/csv"))
async def export(
    services: Service,
    _: Reader,
    asset: str | None = None,
    start: Time | None = None,
    end: Time | None = None,
) -> Response:
    """Every asset and sample, or a part of them, as a CSV that `/v1/import` takes."""
    pieces = services.fleet.export(asset, SampleFilter(start=start, end=end))
    headers = {"Content-Disposition": 'attachment; filename="faultgas.csv"'}
    return StreamedResponse(pieces, "text/csv", headers)


@router.post("/recompute", response_model=Recomputed)
async def recompute(services: Service, _: Engineer) -> Response:
    """After a change of model, work out again each condition that the old one gave."""
    return JsonResponse(Recomputed(recomputed=await services.fleet.recompute()))


@router.put("/demo", status_code=204)
async def add_demonstration(services: Service, _: Engineer) -> None:
    """Add a small made-up fleet. Its assets have `demo` set."""
    await services.fleet.add_demonstration()


@router.delete("/demo", status_code=204)
async def remove_demonstration(services: Service, _: Engineer) -> None:
    """Remove the made-up fleet, and nothing else."""
    await services.fleet.remove_demonstration()
