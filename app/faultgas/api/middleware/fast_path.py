"""Answers `POST /v1/diagnose` without FastAPI's dispatch, which costs as much as a diagnosis.

It calls the route's own function. A body that is large, or of unknown length, takes the ordinary
way, and so do all the other routes.
"""

from typing import Any

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from faultgas.api.dependencies import READER
from faultgas.api.middleware.overload import SMALL_BODY
from faultgas.api.routes import diagnose
from faultgas.services.container import Services
from faultgas.services.json_text import parse_json


class FastPath:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app, self._services = app, services
        self._largest = min(SMALL_BODY, services.settings.max_body_bytes)
        (self._route,) = diagnose.router.routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] == "/v1/diagnose" and scope["method"] == "POST" and self._small(scope):
            scope["route"] = self._route
            caller = READER.check(scope["user"])
            sample: Any = parse_json(await Request(scope, receive).body())
            response = await diagnose.diagnose(sample, self._services, caller)
            await response(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _small(self, scope: Scope) -> bool:
        return 0 < int(dict(scope["headers"]).get(b"content-length", 0)) <= self._largest
