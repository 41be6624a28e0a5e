"""Answers the posts of single samples without FastAPI's dispatch, which costs as much as they do.

It calls the routes' own functions. A body that is large, or of unknown length, takes the ordinary
way, and so do all the other routes.
"""

from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from faultgas.api.dependencies import GATEWAY, READER
from faultgas.api.middleware.overload import SMALL_BODY
from faultgas.api.routes import diagnose, samples
from faultgas.services.container import Services
from faultgas.services.json_text import parse_json

_ROUTES = {
    route.endpoint: route
    for route in (*diagnose.router.routes, *samples.router.routes)
    if isinstance(route, APIRoute)
}
_SHORTCUTS = ((_ROUTES[diagnose.diagnose], READER), (_ROUTES[samples.add_sample], GATEWAY))


class FastPath:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app, self._services = app, services
        self._largest = min(SMALL_BODY, services.settings.max_body_bytes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for route, role in _SHORTCUTS if self._is_small_post(scope) else ():
            if path := route.path_regex.match(scope["path"]):
                scope["route"] = route
                caller = role.check(scope["user"])
                sample = parse_json(await _body(receive))
                response = await route.endpoint(*path.groups(), sample, self._services, caller)
                await response(scope, receive, send)
                return
        await self._app(scope, receive, send)

    def _is_small_post(self, scope: Scope) -> bool:
        length = int(dict(scope["headers"]).get(b"content-length", 0))
        return scope["method"] == "POST" and 0 < length <= self._largest


async def _body(receive: Receive) -> bytes:
    """`Request.body` takes several times as long, for its asynchronous generator."""
    body, more = b"", True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message.get("body", b"")
        more = message.get("more_body", False)
    return body
