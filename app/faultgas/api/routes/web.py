"""The web page, the API reference, and the words and figures that the page draws."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

import numpy as np
from fastapi import Response
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from typing_extensions import TypedDict

from faultgas.api.dependencies import Reader, Service
from faultgas.api.openapi import also
from faultgas.api.responses import JsonResponse
from faultgas.api.routing import new_router
from faultgas.api.schemas import SampleQuery
from faultgas.api.vocabulary import Vocabulary, vocabulary
from faultgas.standards import diagrams
from faultgas.standards.diagrams import Diagram, Positions

router = new_router("drawing", prefix="")

_FILES = Path(__file__).parents[2] / "web"
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; form-action 'self'; "
    "frame-ancestors 'none'; base-uri 'none'"
)
#: Swagger UI and the reports carry their styles with them.
_INLINE_STYLES = "style-src 'self' 'unsafe-inline'"


class PlacedDiagram(Diagram):
    point: list[float] | None


class Diagrams(TypedDict):
    #: Those that apply to the sample's fluid and compartment, each with the sample's place in it.
    diagrams: list[PlacedDiagram]
    triangle: Diagram
    pentagon: Diagram
    position: Positions | None


def _headers(allowed: str) -> dict[str, str]:
    # Without asking each time, a browser would mix one release's scripts with another's.
    return {"Content-Security-Policy": f"{_POLICY}; {allowed}", "Cache-Control": "no-cache"}


@cache
def _import_map() -> str:
    """Allows the page's one inline script, since an import map cannot be a file."""
    page = (_FILES / "index.html").read_text(encoding="utf-8")
    (script,) = re.findall(r'<script type="importmap">(.*?)</script>', page, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"script-src 'self' 'sha256-{digest}'"


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_headers(_INLINE_STYLES))
        # Windows takes media types from its registry, where scripts are often plain text.
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def static_files() -> StaticFiles:
    return _Files(directory=_FILES)


@router.get("/", include_in_schema=False)
async def page() -> Response:
    return FileResponse(_FILES / "index.html", headers=_headers(_import_map()))


@router.get("/docs", include_in_schema=False)
async def reference() -> Response:
    return FileResponse(_FILES / "docs.html", headers=_headers(_INLINE_STYLES))


@router.get("/v1/vocabulary", response_model=Vocabulary)
async def words(_: Reader) -> Response:
    """The names for people of the API's codes."""
    return JsonResponse(vocabulary())


@router.get("/v1/diagrams", response_model=Diagrams)
async def duval_diagrams(sample: SampleQuery, services: Service, _: Reader) -> Response:
    """The zones of Duval's diagrams, and the place of any gases given. `triangle` and `pentagon`
    are always Triangle 1 and Pentagon 1; `diagrams` follows `fluid`, `compartment` and
    `tap_changer`."""
    position, placed = None, []
    if sample:
        (position,) = diagrams.positions(np.array([sample.ppm[:5]]))
        profiles = services.diagnoser.profiles
        profile = profiles.choose(sample.fluid, sample.compartment, sample.tap_changer)
        placed = [
            PlacedDiagram(**diagram, point=diagrams.point_in(diagram, position))
            for diagram in diagrams.diagrams_for(profile.methods)
        ]
    triangle, pentagon = diagrams.triangle(), diagrams.pentagon()
    return JsonResponse(
        Diagrams(diagrams=placed, triangle=triangle, pentagon=pentagon, position=position)
    )


@router.get("/v1/image", response_class=Response, responses=also("image/png"))
async def image(sample: SampleQuery, services: Service, _: Reader) -> Response:
    """The image that the CNN is given for these five gases, pixel for pixel."""
    return Response(services.diagnosis.image(sample), media_type="image/png")
