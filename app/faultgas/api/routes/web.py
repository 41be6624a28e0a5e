"""The web page, the API reference, and the figures that the page draws."""

from pathlib import Path

import numpy as np
from fastapi import Response
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from typing_extensions import TypedDict

from faultgas.api.dependencies import (
    Reader,
    Service,
)
from faultgas.api.openapi import also
from faultgas.api.responses import JsonResponse
from faultgas.api.routing import new_router
from faultgas.api.schemas import SampleQuery
from faultgas.standards import diagrams
from faultgas.standards.diagrams import Diagram, Positions

router = new_router("drawing", prefix="")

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


@router.get("/v1/diagrams", response_model=Diagrams)
async def duval_diagrams(sample: SampleQuery, _: Reader) -> Response:
    """The zones of Duval's Triangle 1 and Pentagon 1, and the place of any gases given."""
    position = diagrams.positions(np.array([sample.ppm[:5]]))[0] if sample else None
    return JsonResponse(
        Diagrams(triangle=diagrams.triangle(), pentagon=diagrams.pentagon(), position=position)
    )


@router.get("/v1/image", response_class=Response, responses=also("image/png"))
async def image(sample: SampleQuery, services: Service, _: Reader) -> Response:
    """The image that the CNN is given for these five gases, pixel for pixel."""
    return Response(services.diagnosis.image(sample), media_type="image/png")
