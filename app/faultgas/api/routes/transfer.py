"""The fleet in bulk: import, export, recomputing and the demonstration."""

from typing import Annotated

from fastapi import Path, Query, Response
from typing_extensions import TypedDict

from faultgas.api.dependencies import Engineer, Pager, Reader, Service
from faultgas.api.openapi import also
from faultgas.api.responses import JsonResponse, Listing, StreamedResponse
from faultgas.api.routes.files import FILE_BODY, FileBody
from faultgas.api.routing import new_router
from faultgas.fleet.fields import Line, Time
from faultgas.fleet.filters import Period
from faultgas.fleet.importing import ImportReport
from faultgas.fleet.paging import Paging
from faultgas.fleet.past_imports import PastImport, past_imports

router = new_router("fleet")


class Recomputed(TypedDict):
    recomputed: int


@router.post("/import", response_model=ImportReport, openapi_extra=FILE_BODY)
async def import_file(
    caller: Engineer,
    file: FileBody,
    services: Service,
    preview: Annotated[
        bool, Query(description="Store nothing, and say what would go where.")
    ] = False,
    name: Annotated[Line | None, Query(description="The file's name, for the record.")] = None,
) -> Response:
    """Store the rows of a CSV, TSV or XLSX file: all of them but those reported as skipped, or
    none."""
    return JsonResponse(await services.fleet.import_file(*file, caller.name, name, preview))


@router.get("/imports", response_model=Listing[PastImport])
async def list_imports(
    wanted: Annotated[Paging, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """The imports that stored something and have not been undone, newest first."""
    page = await services.fleet.read(lambda queries: past_imports(queries.fleet, wanted))
    return pager(page["items"], page["next"], page["total"])


@router.delete("/imports/{id}", status_code=204)
async def undo_import(
    id: Annotated[int, Path(ge=0, lt=2**63)], services: Service, caller: Engineer
) -> None:
    """Remove what an import stored, and the assets that it created if they hold nothing else."""
    await services.fleet.undo_import(id, caller.name)


@router.get("/export", response_class=Response, responses=also("text/csv"))
async def export(
    services: Service,
    _: Reader,
    asset: str | None = None,
    start: Time | None = None,
    end: Time | None = None,
) -> Response:
    """Every asset, sample and event, or a part of them, as a CSV that `/v1/import` takes."""
    pieces = services.fleet.export(asset, Period(start=start, end=end))
    headers = {"Content-Disposition": 'attachment; filename="faultgas.csv"'}
    return StreamedResponse(pieces, "text/csv", headers)


@router.post("/recompute", response_model=Recomputed)
async def recompute(services: Service, _: Engineer) -> Response:
    """After a change of model, work out again each condition that the old one gave."""
    return JsonResponse(Recomputed(recomputed=await services.fleet.recompute()))


@router.put("/demo", status_code=204)
async def add_demonstration(services: Service, caller: Engineer) -> None:
    """Add a small made-up fleet. Its assets have `demo` set."""
    await services.fleet.add_demonstration(caller.name)


@router.delete("/demo", status_code=204)
async def remove_demonstration(services: Service, caller: Engineer) -> None:
    """Remove the made-up fleet, and nothing else."""
    await services.fleet.remove_demonstration(caller.name)
