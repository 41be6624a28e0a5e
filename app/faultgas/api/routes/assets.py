"""The fleet's assets and their conditions."""

from typing import Annotated, Literal

from fastapi import Body, Header, Query, Response

from faultgas.api.dependencies import Admin, Engineer, Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.filters import AssetFilter
from faultgas.fleet.queries import Queries
from faultgas.fleet.views import AssetView, Summary

router = new_router("fleet")

ASSET = "/assets/{id:path}"
Details = Annotated[AssetDetails, Body(examples=[{"name": "North 1", "year_built": 2004}])]


@router.get("/assets", response_model=Listing[AssetView])
async def list_assets(
    wanted: Annotated[AssetFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """The fleet, worst first."""
    return pager(await services.fleet.read(lambda queries: queries.assets(wanted)))


@router.get("/summary", response_model=Summary)
async def summary(services: Service, _: Reader) -> Response:
    """How many assets have each priority and quality, and how many are due a sample."""
    return JsonResponse(await services.fleet.read(Queries.summary))


@router.put(ASSET, response_model=AssetView)
async def put_asset(
    id: str,
    details: Details,
    services: Service,
    caller: Engineer,
    if_none_match: Annotated[Literal["*"] | None, Header(description="409 if it exists.")] = None,
) -> Response:
    """Create an asset with exactly this id, or replace its details. Its samples and events stay."""
    return JsonResponse(
        await services.fleet.put_asset(id, details, caller.name, bool(if_none_match))
    )


@router.patch(ASSET, response_model=AssetView)
async def patch_asset(id: str, details: Details, services: Service, caller: Engineer) -> Response:
    """Change only the details that are given. Null clears one."""
    return JsonResponse(await services.fleet.patch_asset(id, details, caller.name))


@router.get(ASSET, response_model=AssetView)
async def get_asset(id: str, services: Service, _: Reader) -> Response:
    """An asset's details, its condition, and that of each compartment."""
    return JsonResponse(await services.fleet.read(lambda queries: queries.asset(id)))


@router.delete(ASSET, status_code=204)
async def delete_asset(id: str, services: Service, caller: Admin) -> None:
    """Delete the asset with exactly this id, and all its samples and events."""
    await services.fleet.delete_asset(id, caller.name)
