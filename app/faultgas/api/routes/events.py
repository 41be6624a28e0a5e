"""What was done to assets, and how their priorities have moved."""

from typing import Annotated

from fastapi import Body, Path, Query, Response

from faultgas.api.dependencies import Engineer, Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.fleet.events import EventView, NewEvent
from faultgas.fleet.filters import EventFilter, TimelineFilter
from faultgas.fleet.views import PriorityChange

router = new_router("fleet")

_EXAMPLE = {"asset": "T-17", "kind": "oil_treatment", "at": "2026-03-20", "text": "Degassed."}


@router.post(
    "/events",
    status_code=201,
    response_model=EventView,
    responses={200: {"model": EventView, "description": "The event was stored already."}},
)
async def add_event(
    event: Annotated[NewEvent, Body(examples=[_EXAMPLE])], services: Service, caller: Engineer
) -> Response:
    """Record a treatment, repair, inspection, accepted baseline, note or removal of a monitor."""
    view, added = await services.fleet.add_event(event, caller.name)
    return JsonResponse(view, 201 if added else 200)


@router.get("/events", response_model=Listing[EventView])
async def list_events(
    wanted: Annotated[EventFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """Events, newest first."""
    return pager(await services.fleet.read(lambda queries: queries.events(wanted)))


@router.delete("/events/{id}", status_code=204)
async def delete_event(
    id: Annotated[int, Path(ge=0, lt=2**31)], services: Service, caller: Engineer
) -> None:
    """Delete an event. The condition is worked out again without it."""
    await services.fleet.delete_event(id, caller.name)


@router.get("/changes", response_model=Listing[PriorityChange])
async def list_changes(
    wanted: Annotated[TimelineFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """Each time that a compartment's priority moved, newest first, by the dates of the samples."""
    return pager(await services.fleet.read(lambda queries: queries.changes(wanted)))
