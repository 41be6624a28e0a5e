"""Reports to print, of the fleet and of one transformer."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from faultgas.api.dependencies import Reader, Service, preferred
from faultgas.api.openapi import also
from faultgas.api.routes.files import XLSX
from faultgas.api.routing import new_router
from faultgas.fleet.filters import Period

router = new_router("reports")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'",
    "Cache-Control": "no-store",
}


class FleetQuery(Period):
    format: Literal["html", "xlsx"] | None = Field(default=None, description="In place of Accept.")


class AssetQuery(Period):
    asset: str


@router.get("/reports/fleet", response_class=HTMLResponse, responses=also(XLSX))
async def fleet_report(
    wanted: Annotated[FleetQuery, Query()],
    accepted: Annotated[str, Depends(preferred("text/html", XLSX))],
    services: Service,
    _: Reader,
) -> Response:
    """The whole fleet as it stands, and what changed in a period: by default, the last 30 days."""
    if (wanted.format or accepted) not in ("xlsx", XLSX):
        return HTMLResponse(await services.reports.fleet_page(wanted), headers=_HEADERS)
    saved = {"Content-Disposition": 'attachment; filename="fleet-report.xlsx"'}
    book = await services.reports.fleet_workbook(wanted)
    return Response(book, media_type=XLSX, headers=_HEADERS | saved)


@router.get("/reports/asset", response_class=HTMLResponse)
async def asset_report(
    wanted: Annotated[AssetQuery, Query()], services: Service, _: Reader
) -> Response:
    """One transformer, with its charts, diagrams and history: by default, all of it."""
    return HTMLResponse(await services.reports.asset_page(wanted.asset, wanted), headers=_HEADERS)
