"""The web page, the API reference, and the figures that the page draws."""

from pathlib import Path

import numpy as np
from fastapi import APIRouter, Request, Response
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from typing_extensions import TypedDict

from faultgas.api.bodies import JsonResponse
from faultgas.api.openapi import GAS_PARAMETERS
from faultgas.api.routes.diagnose import sample_in_query
from faultgas.api.service import service_of
from faultgas.fleet.trend import Trend, asset_trend
from faultgas.standards import diagrams
from faultgas.standards.diagrams import Diagram, Positions

router = APIRouter(tags=["drawing"])

_FILES = Path(__file__).parents[2] / "web"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-cache",
}


class Diagrams(TypedDict):
    triangle: Diagram
    pentagon: Diagram
    position: Positions | None


def static_files() -> StaticFiles:
    return StaticFiles(directory=_FILES)


@router.get("/", include_in_schema=False)
async def page() -> Response:
    return FileResponse(_FILES / "index.html", headers=_HEADERS)


@router.get("/docs", include_in_schema=False)
async def reference() -> Response:
    return FileResponse(_FILES / "docs.html", headers=_HEADERS)


@router.get("/v1/diagrams", response_model=Diagrams, openapi_extra=GAS_PARAMETERS)
async def duval_diagrams(request: Request) -> Response:
    """The zones of Duval's Triangle 1 and Pentagon 1, and the place of any gases given."""
    position = None
    if request.query_params:
        (position,) = diagrams.positions(np.array([sample_in_query(request).ppm[:5]]))
    return JsonResponse(
        Diagrams(triangle=diagrams.triangle(), pentagon=diagrams.pentagon(), position=position)
    )


@router.get("/v1/trend", response_model=Trend)
async def trend(request: Request, asset: str) -> Response:
    """An asset's gases over time with their IEEE limits, thinned to what a chart can show."""
    service = service_of(request)
    return await service.reads.run(lambda: JsonResponse(asset_trend(service.queries, asset)))
