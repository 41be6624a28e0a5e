"""Alarms, and the destinations of their messages."""

from typing import Annotated

from fastapi import Path, Query, Response

from faultgas.alarms.alarm import Alarm
from faultgas.alarms.outbox import DestinationHealth
from faultgas.alarms.queries import AlarmFilter
from faultgas.alarms.requests import Acknowledgement, Acknowledgements, AlarmId, Seen, Shelving
from faultgas.api.dependencies import Engineer, Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.fleet.paging import Page

router = new_router("alarms")

Id = Annotated[AlarmId, Path()]


@router.get("/alarms", response_model=Listing[Alarm])
async def list_alarms(
    wanted: Annotated[AlarmFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """Open, acknowledged and shelved alarms, each worst first; then closed ones, newest first."""
    return pager(await services.alarms.alarms(wanted))


@router.post("/alarms/acknowledge", response_model=Listing[Alarm])
async def acknowledge_several(
    given: Acknowledgements, services: Service, pager: Pager, caller: Engineer
) -> Response:
    """Acknowledge all of these alarms, or none."""
    alarms = await services.alarms.acknowledge(given.alarms, given.note, caller.name)
    return pager(Page(items=alarms, next=None, total=len(alarms)))


@router.get("/alarms/{id}", response_model=Alarm)
async def get_alarm(id: Id, services: Service, _: Reader) -> Response:
    """One alarm."""
    return JsonResponse(await services.alarms.alarm(id))


@router.post("/alarms/{id}/acknowledge", response_model=Alarm)
async def acknowledge(
    id: Id, services: Service, caller: Engineer, given: Acknowledgement | None = None
) -> Response:
    """Say that a person has seen the alarm. It closes once it has also ended. This ends a
    shelving too. Sending it again is harmless."""
    given = given or Acknowledgement()
    seen = Seen(id=id, escalations=given.escalations)
    (alarm,) = await services.alarms.acknowledge([seen], given.note, caller.name)
    return JsonResponse(alarm)


@router.post("/alarms/{id}/shelve", response_model=Alarm)
async def shelve(id: Id, shelving: Shelving, services: Service, caller: Engineer) -> Response:
    """Set the alarm aside until a time, or until it escalates."""
    return JsonResponse(await services.alarms.shelve(id, shelving, caller.name))


@router.get("/destinations", response_model=Listing[DestinationHealth])
async def list_destinations(services: Service, pager: Pager, _: Reader) -> Response:
    """Where messages go, and whether they arrive. With none, nobody is notified."""
    found = await services.delivery.health()
    return pager(Page(items=found, next=None, total=len(found)))
