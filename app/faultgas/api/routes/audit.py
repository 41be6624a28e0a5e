"""Who is calling, and who did what."""

from typing import Annotated, Literal

from fastapi import Query, Response
from typing_extensions import TypedDict

from faultgas.access.roles import LOCAL
from faultgas.api.dependencies import Pager, Reader, Service
from faultgas.api.responses import JsonResponse, Listing
from faultgas.api.routing import new_router
from faultgas.services.audit import AuditEntry, AuditFilter

router = new_router("access")


class Identity(TypedDict):
    #: As the audit gives it.
    name: str
    role: Literal["reader", "gateway", "engineer", "admin"]
    #: False where this machine's programs need no key.
    keys_in_force: bool


@router.get("/me", response_model=Identity)
async def me(caller: Reader) -> Response:
    """The name and the role of the caller's key."""
    keyed = caller is not LOCAL
    return JsonResponse({"name": caller.name, "role": caller.role.word, "keys_in_force": keyed})


@router.get("/audit", response_model=Listing[AuditEntry])
async def list_audit(
    wanted: Annotated[AuditFilter, Query()], services: Service, pager: Pager, _: Reader
) -> Response:
    """Every change but routine posts, newest first, with the values before and after."""
    return pager(await services.audit.entries(wanted))
