"""The fleet as flat numbers, for a gateway or a historian."""

import time
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Response
from pydantic import BaseModel, Field, create_model

from faultgas.api.dependencies import Pager, Reader, Service, preferred
from faultgas.api.openapi import also
from faultgas.api.responses import Listing, StreamedResponse
from faultgas.api.routing import new_router
from faultgas.fleet.paging import Page
from faultgas.reports.points import POINTS

router = new_router("fleet")

_FIELDS: dict[str, Any] = {
    point.name: (
        (float if point.type == "float32" else int) | None,
        Field(description=point.meaning + (f" In {point.unit}." if point.unit else "")),
    )
    for point in POINTS
}
_Item = create_model("Points", __doc__="An unknown value is null.", asset=(str, ...), **_FIELDS)


class PointFilter(BaseModel):
    asset: list[str] = Field(default=[], max_length=100, description="By default, every asset.")
    format: Literal["json", "csv"] | None = Field(default=None, description="In place of Accept.")
    limit: int = Field(default=10_000, ge=1, le=10_000, description="A CSV has every row.")
    after: str = Field(default="", description="Set in `next`.")


@router.get(
    "/points",
    response_model=Listing[_Item],  # type: ignore[valid-type]
    responses=also("text/csv"),
)
async def points(
    wanted: Annotated[PointFilter, Query()],
    accepted: Annotated[str, Depends(preferred("application/json", "text/csv"))],
    services: Service,
    pager: Pager,
    _: Reader,
) -> Response:
    """Each asset's priority, fault, quality, gases and rates as numbers, ordered by id."""
    found = await services.points.points(wanted.asset)
    if (wanted.format or accepted).endswith("csv"):
        response: Response = StreamedResponse(services.points.as_csv(found), "text/csv")
    else:
        rest, now = [one for one in found if one.asset > wanted.after], time.time()
        page = rest[: wanted.limit]
        after = page[-1].asset if len(rest) > len(page) else None
        items = [one.as_json(now) for one in page]
        response = pager(Page(items=items, next=after, total=len(found)))
    response.headers["Cache-Control"] = "no-store"
    return response
