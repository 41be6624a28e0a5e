"""The fleet's assets and their conditions."""

from typing import Annotated

from fastapi import Body, Query, Response

from faultgas.api.dependencies import Admin, Engineer, Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.fleet.assets import AssetDetails
from faultgas.fleet.queries import AssetFilter, AssetView

router = new_router("fleet")

ASSET = "/assets/{id:path}"


@router.get("/assets", response_model=Listing[AssetView])
async def list_assets(
    wanted: Annotated[AssetFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """The fleet, highest priority first."""
    page = await services.fleet.assets(wanted)
    return pager(page["items"], page["next"], page["total"])


@router.put(ASSET, response_model=AssetView)
async def put_asset(
    id: str,
    details: Annotated[AssetDetails, Body(examples=[{"name": "North 1", "year_built": 2004}])],
    services: Service,
    _: Engineer,
) -> Response:
    """Create an asset, or replace its details. Its samples stay."""
    return JsonResponse(await services.fleet.put_asset(id, details))


@router.get(ASSET, response_model=AssetView)
async def get_asset(id: str, services: Service, _: Reader) -> Response:
    """An asset's details and its condition."""
    return JsonResponse(await services.fleet.asset(id))


@router.delete(ASSET, status_code=204)
async def delete_asset(id: str, services: Service, _: Admin) -> None:
    """Delete an asset and all its samples."""
    await services.fleet.delete_asset(id)
