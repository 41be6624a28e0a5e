"""The routes that diagnose and store nothing."""

import contextlib
import io
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from faultgas.api.bodies import JsonResponse, as_object, parse_json
from faultgas.api.gateway import SMALL_BODY
from faultgas.api.openapi import BATCH_BODY, FILE_BODY, GAS_PARAMETERS, SAMPLE_BODY, also
from faultgas.api.scheduling import JobResponse
from faultgas.api.service import Service, service_of
from faultgas.domain.diagnosis import Diagnosis, Failure, failure
from faultgas.domain.errors import FieldError, InvalidInputError, TooLargeError
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample, Source, parse_sample, read_id
from faultgas.settings import Settings
from faultgas.tables.options import DateOrder, DecimalMark, ReadOptions
from faultgas.tables.reader import Reading, read_file
from faultgas.tables.results import FileResponse, Results, diagnose_rows
from faultgas.tables.streams import batched, json_results
from faultgas.tables.writers import csv_pieces, json_pieces

router = APIRouter(prefix="/v1", tags=["diagnosis"])

#: A batch of up to this many samples is answered on the event loop, like a single one.
SMALL_BATCH = 32


class BatchResponse(TypedDict):
    results: list[Diagnosis | Failure]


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

    def read(self, request: Request) -> Reading:
        """The file that is the request's body."""
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise InvalidInputError(
                "Send the file's bytes as the body, not as a form: curl --data-binary @FILE."
            )
        limits = service_of(request).settings.model_dump(include={"max_rows", "max_unpacked_bytes"})
        return read_file(request.scope["body"], ReadOptions(**self.model_dump(), **limits))


@router.post("/diagnose", response_model=Diagnosis, openapi_extra=SAMPLE_BODY)
async def diagnose(request: Request) -> Response:
    """Diagnose one sample. Nothing is stored."""
    service, body = service_of(request), request.scope["body"]
    limit = service.settings.max_history
    if len(body) <= SMALL_BODY:
        diagnoses = await service.diagnose_soon([parse_sample(parse_json(body), limit)])
    else:
        diagnoses = await service.jobs.run(
            lambda: service.diagnose([parse_sample(parse_json(body), limit)])
        )
    return JsonResponse(diagnoses[0])


@router.post("/diagnose/batch", response_model=BatchResponse, openapi_extra=BATCH_BODY)
async def diagnose_batch(request: Request) -> Response:
    """Diagnose samples in order. A bad one gives `{"id", "error"}` and spoils no other."""
    service, body = service_of(request), request.scope["body"]
    settings = service.settings
    items = _batch_items(body, settings) if len(body) <= SMALL_BODY else None
    if items is not None and len(items) <= SMALL_BATCH:
        parsed = [_parse_item(item, settings) for item in items]
        diagnoses = await service.diagnose_soon([s for s in parsed if isinstance(s, Sample)])
        return JsonResponse({"results": _in_order(parsed, diagnoses)})

    def results() -> Iterator[Diagnosis | Failure]:
        for batch in batched(items or _batch_items(body, settings)):
            parsed = [_parse_item(item, settings) for item in batch]
            yield from _in_order(
                parsed, service.diagnose([s for s in parsed if isinstance(s, Sample)])
            )

    return JobResponse(service.jobs, json_results(results(), {}))


def _batch_items(body: bytes, settings: Settings) -> list[Any]:
    content = parse_json(body)
    items = content.get("samples") if isinstance(content, dict) else None
    if not isinstance(items, list):
        raise InvalidInputError.at("samples", 'The body must be {"samples": [...]}.')
    if len(items) > settings.max_batch:
        raise TooLargeError(f"A batch may hold at most {settings.max_batch:,} samples.")
    return items


def _parse_item(item: Any, settings: Settings) -> Sample | Failure:
    try:
        return parse_sample(item, settings.max_history)
    except InvalidInputError as error:
        for key, value in item.items() if isinstance(item, dict) else ():
            with contextlib.suppress(ValueError):
                if key.lower() == "id":
                    return failure(read_id(value), error)
        return failure(None, error)


def _in_order(
    parsed: list[Sample | Failure], diagnoses: list[Diagnosis]
) -> list[Diagnosis | Failure]:
    rest = iter(diagnoses)
    return [next(rest) if isinstance(item, Sample) else item for item in parsed]


@router.post(
    "/diagnose/file",
    response_model=FileResponse,
    openapi_extra=FILE_BODY,
    responses=also("text/csv"),
)
async def diagnose_file(request: Request, query: Annotated[FileQuery, Query()]) -> Response:
    """Diagnose each row of a CSV, TSV or XLSX file, sent as the body. `Accept: text/csv` gives
    the file back with the results in further columns."""
    service = service_of(request)
    as_csv = request.headers.get("accept", "").lower().startswith("text/csv")

    def pieces() -> Iterator[bytes]:
        reading = query.read(request)
        results = _counted(diagnose_rows(reading, service.diagnoser, not as_csv), service)
        yield from (csv_pieces if as_csv else json_pieces)(reading, results)

    return JobResponse(service.jobs, pieces(), "text/csv" if as_csv else "application/json")


def _counted(results: Results, service: Service) -> Results:
    for batch in batched(results):
        service.metrics.count_diagnoses(result for _, result in batch if isinstance(result, dict))
        yield from batch


@router.get(
    "/image", response_class=Response, responses=also("image/png"), openapi_extra=GAS_PARAMETERS
)
async def image(request: Request) -> Response:
    """The image that the CNN is given for these five gases, pixel for pixel."""
    from PIL import Image  # Most installations never ask for one.

    ppm = np.array([sample_in_query(request).ppm[:5]])
    if missing := [gas for gas, value in zip(KEY_GASES, ppm[0], strict=True) if np.isnan(value)]:
        errors = [FieldError(pointer=f"/{gas}", detail=f"{gas} is required") for gas in missing]
        raise InvalidInputError("The image needs all five gases.", errors)
    pixels = service_of(request).diagnoser.model.branches.image(ppm)[0].transpose(1, 2, 0)
    png = io.BytesIO()
    Image.fromarray(np.rint(pixels * 255).astype(np.uint8)).save(png, "PNG")
    return Response(png.getvalue(), media_type="image/png")


def sample_in_query(request: Request) -> Sample:
    return parse_sample(as_object(request.query_params.multi_items()))
