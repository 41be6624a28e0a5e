"""A user's file as the body of a request, and the route that diagnoses it."""

from email.message import Message
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, Query, Request, Response

from faultgas.api.dependencies import Reader, Service, preferred
from faultgas.api.openapi import also
from faultgas.api.responses import StreamedResponse
from faultgas.api.routing import new_router
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.values import Source
from faultgas.tables.options import DateOrder, DecimalMark, FurfuralUnit, GasUnit, ReadOptions
from faultgas.tables.results import FileResponse
from faultgas.tables.writers import Form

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


XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FORMS: dict[str, Form] = {"application/json": "json", "text/csv": "csv", XLSX: "xlsx"}
_WORDS = "`WORD=CHOICE` for a word of the file, or `CHOICE` for rows that name none known."


class SentFile(NamedTuple):
    data: bytes
    options: ReadOptions


async def _sent_file(
    request: Request,
    services: Service,
    asset: Annotated[
        str | None, Query(description="The transformer, if no column names it.")
    ] = None,
    source: Source | None = None,
    map: Annotated[
        list[str] | None, Query(description="`COLUMN=FIELD`, such as `ACE=c2h2`.")
    ] = None,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    encoding: Annotated[str | None, Query(description="By default, the `charset`.")] = None,
    sheet: Annotated[str | None, Query(description="Read only this sheet.")] = None,
    unit: GasUnit | None = None,
    furfural_unit: FurfuralUnit | None = None,
    fluid: Annotated[list[str] | None, Query(description=_WORDS)] = None,
    compartment: Annotated[list[str] | None, Query(description=_WORDS)] = None,
) -> SentFile:
    content = Message()  # The standard library's parser of a Content-Type.
    content["content-type"] = request.headers.get("content-type", "")[:200]
    if content.get_content_maintype() == "multipart":
        raise InvalidInputError(
            "Send the file's bytes as the body, not as a form: curl --data-binary @FILE."
        )
    options = ReadOptions(
        asset=asset,
        source=source,
        map=map or (),
        dates=dates,
        decimal=decimal,
        encoding=encoding or content.get_content_charset(),
        sheet=sheet,
        unit=unit,
        furfural_unit=furfural_unit,
        fluid=fluid or (),
        compartment=compartment or (),
        max_rows=services.settings.max_rows,
        max_unpacked_bytes=services.settings.max_unpacked_bytes,
    )
    return SentFile(await request.body(), options)


#: Put it after the role, so that a refused caller's file is never read.
FileBody = Annotated[SentFile, Depends(_sent_file)]


@router.post(
    "/diagnose/file",
    response_model=FileResponse,
    openapi_extra=FILE_BODY,
    responses=also("text/csv", XLSX),
)
async def diagnose_file(
    _: Reader,
    file: FileBody,
    media_type: Annotated[str, Depends(preferred(*_FORMS))],
    services: Service,
    detail: Annotated[
        Literal["full", "outline"], Query(description="`outline` gives each row's main fields.")
    ] = "full",
    row: Annotated[int | None, Query(description="Answer for this row alone.")] = None,
    row_sheet: Annotated[str | None, Query(description="The sheet that `row` is on.")] = None,
) -> Response:
    """Diagnose each row of a CSV, XLSX, XLS or ODS file, sent as the body. With `Accept` set to
    CSV or XLSX, the file comes back with the results in further columns."""
    form = _FORMS[media_type]
    if form == "json" and detail == "outline":
        form = "outline"
    only = None if row is None else (row, row_sheet)
    return StreamedResponse(services.files.diagnose(*file, form, only), media_type)
