"""A user's file as the body of a request, and the route that diagnoses it."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, Field

from faultgas.api.dependencies import Reader, Service, preferred
from faultgas.api.openapi import also
from faultgas.api.responses import StreamedResponse
from faultgas.api.routing import new_router
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import Source
from faultgas.tables.options import DateOrder, DecimalMark, ReadOptions
from faultgas.tables.results import FileResponse

router = new_router("diagnosis")

#: For a route's `openapi_extra`. FastAPI has no type for a body that is the file's own bytes.
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "text/csv": {
                "schema": {"type": "string"},
                "example": "Asset,Date,H2,CH4,C2H6,C2H4,C2H2\nT-17,2026-03-14,12,6,4,3,<0.5\n",
            },
            "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
        },
    }
}


class FileQuery(BaseModel):
    """What the file itself does not say."""

    asset: str | None = Field(
        default=None, description="The transformer, if there is no asset column."
    )
    source: Source | None = None
    map: list[str] = Field(default=[], description="`COLUMN=FIELD`, such as `Hidrogen=h2`.")
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None


class SentFile(NamedTuple):
    data: bytes
    options: ReadOptions


async def _sent_file(
    request: Request, query: Annotated[FileQuery, Query()], services: Service
) -> SentFile:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InvalidInputError(
            "Send the file's bytes as the body, not as a form: curl --data-binary @FILE."
        )
    limits = services.settings.model_dump(include={"max_rows", "max_unpacked_bytes"})
    return SentFile(await request.body(), ReadOptions(**query.model_dump(), **limits))


#: Put it after the role, so that a refused caller's file is never read.
FileBody = Annotated[SentFile, Depends(_sent_file)]


@router.post(
    "/diagnose/file",
    response_model=FileResponse,
    openapi_extra=FILE_BODY,
    responses=also("text/csv"),
)
async def diagnose_file(
    _: Reader,
    file: FileBody,
    media_type: Annotated[str, Depends(preferred("application/json", "text/csv"))],
    services: Service,
) -> Response:
    """Diagnose each row of a CSV, TSV or XLSX file, sent as the body. `Accept: text/csv` gives
    the file back with the results in further columns."""
    return StreamedResponse(services.files.diagnose(*file, media_type == "text/csv"), media_type)
