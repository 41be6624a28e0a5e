"""The router that every route uses. It reads JSON bodies the way that clients really send them."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from faultgas.api.dependencies import services_of
from faultgas.services.json_text import parse_json

#: A longer body is parsed in a thread, so that other requests go on.
_QUICK_TO_PARSE = 256 * 1024


class _ParsedRequest(Request):
    content: object = None

    async def json(self) -> object:
        return self.content


class _Route(APIRoute):
    """A body is JSON whatever its Content-Type, which many gateways, and curl, leave wrong."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def parse_and_handle(request: Request) -> Response:
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            parsed = _ParsedRequest(request.scope, request.receive)
            body = await parsed.body()
            if len(body) > _QUICK_TO_PARSE:
                jobs = (await services_of(request)).lanes.jobs
                parsed.content = await jobs.run(lambda: parse_json(body))
            elif body:
                parsed.content = parse_json(body)
            return await handle(parsed)

        return parse_and_handle if self.body_field else handle


def new_router(tag: str, prefix: str = "/v1") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=_Route)
