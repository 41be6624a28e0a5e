"""The fleet in bulk: import, export, recomputing and the demonstration."""

from collections.abc import AsyncIterator
from typing import Annotated

import orjson
from fastapi import Depends, Path, Query, Response
from typing_extensions import TypedDict

from faultgas.api.dependencies import Engineer, Pager, Reader, Service, preferred
from faultgas.api.openapi import also
from faultgas.api.problems import explain
from faultgas.api.responses import JsonResponse, Listing, StreamedResponse
from faultgas.api.routes.files import FILE_BODY, FileBody
from faultgas.api.routing import new_router
from faultgas.domain.errors import FaultgasError
from faultgas.fleet.fields import Line, Time
from faultgas.fleet.filters import Period
from faultgas.fleet.importing import ImportReport
from faultgas.fleet.paging import Paging
from faultgas.fleet.past_imports import PastImport, past_imports
from faultgas.services.fleet import ImportProgress
from faultgas.services.scheduling import Pieces

router = new_router("fleet")

_LINES = "application/x-ndjson"


class Recomputed(TypedDict):
    recomputed: int


@router.post(
    "/import", response_model=ImportReport, responses=also(_LINES), openapi_extra=FILE_BODY
)
async def import_file(
    caller: Engineer,
    file: FileBody,
    services: Service,
    media_type: Annotated[str, Depends(preferred("application/json", _LINES))],
    preview: Annotated[
        bool, Query(description="Store nothing, and say what would go where.")
    ] = False,
    name: Annotated[Line | None, Query(description="The file's name, for the record.")] = None,
) -> Response:
    """Store the rows of a file of samples: all of them but those reported as skipped, or
    none. With `Accept: application/x-ndjson` the answer is lines of `{"done", "total"}`, and then
    `{"report"}` or `{"error"}`."""
    if media_type == _LINES and not preview:
        steps = services.fleet.import_with_progress(*file, caller.name, name)
        return StreamedResponse(_as_lines(steps), _LINES, {"X-Accel-Buffering": "no"})
    return JsonResponse(await services.fleet.import_file(*file, caller.name, name, preview))


async def _as_lines(steps: AsyncIterator[ImportProgress | ImportReport]) -> Pieces:
    begun = False
    try:
        async for step in steps:
            yield orjson.dumps({"report": step} if "stored" in step else step) + b"\n"
            begun = True
    except FaultgasError as error:
        if not begun:
            raise
        yield b'{"error":%b}\n' % bytes(explain(error).body)


@router.get("/imports", response_model=Listing[PastImport])
async def list_imports(
    wanted: Annotated[Paging, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """The imports that stored something and have not been undone, newest first."""
    return pager(await services.fleet.read(lambda queries: past_imports(queries.fleet, wanted)))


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
