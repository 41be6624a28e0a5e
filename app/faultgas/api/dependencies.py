"""What routes ask FastAPI for. All are coroutines, because a plain function would take a thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

import mimeparse
from fastapi import Depends, HTTPException, Request, Response

from faultgas.access.roles import Caller, Role
from faultgas.api.responses import JsonResponse, Listing
from faultgas.fleet.paging import Item, Page
from faultgas.services.container import Services


async def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Service = Annotated[Services, Depends(services_of)]


@dataclass(frozen=True)
class Needs:
    """The role that a route needs. As a dependency, it gives the caller."""

    role: Role

    async def __call__(self, request: Request) -> Caller:
        return self.check(request.user)

    def check(self, caller: Caller) -> Caller:
        if caller.role < self.role:
            needed, held = self.role.name.lower(), caller.role.name.lower()
            raise HTTPException(403, f"This needs the role {needed}, and the key's is {held}.")
        return caller


READER, GATEWAY = Needs(Role.READER), Needs(Role.GATEWAY)
Scraper = Annotated[Caller, Depends(Needs(Role.SCRAPER))]
Reader = Annotated[Caller, Depends(READER)]
Gateway = Annotated[Caller, Depends(GATEWAY)]
Engineer = Annotated[Caller, Depends(Needs(Role.ENGINEER))]
Admin = Annotated[Caller, Depends(Needs(Role.ADMIN))]


@dataclass(frozen=True)
class _Pager:
    request: Request
    root_path: str

    def __call__(self, page: Page[Item]) -> Response:
        """Answer with a Listing, whose `next` is a path where the page's is a cursor."""
        after = page["next"]
        listing = Listing(
            items=page["items"], next=after and self._path(after), total=page["total"]
        )
        if warnings := page.get("warnings"):
            listing["warnings"] = warnings
        return JsonResponse(listing)

    def _path(self, after: str) -> str:
        query = [pair for pair in self.request.query_params.multi_items() if pair[0] != "after"]
        path = self.root_path + self.request.scope["raw_path"].decode("latin-1")
        return f"{path}?{urlencode([*query, ('after', after)])}"


async def _pager(request: Request, services: Service) -> _Pager:
    return _Pager(request, services.settings.root_path)


Pager = Annotated[_Pager, Depends(_pager)]


def preferred(*offered: str) -> Callable[[Request], object]:
    """A dependency that gives the media type that `Accept` weighs highest.

    Of equals, the one that it names first wins, and then the first offered.
    """

    async def choose(request: Request) -> str:
        accept = request.headers.get("accept", "").lower() or "*/*"
        try:
            return max(
                offered,
                key=lambda kind: (mimeparse.quality(kind, accept), -(accept + kind).index(kind)),
            )
        except ValueError:
            return offered[0]

    return choose
