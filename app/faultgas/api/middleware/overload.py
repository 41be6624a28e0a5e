"""Refuses work with a 503 when there is too much in flight, and ends uploads that stall."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultgas.api.middleware.record import PROBES
from faultgas.api.responses import STALL_SECONDS
from faultgas.domain.errors import UnavailableError

#: The bodies of the requests in flight may together take this many times the limit for one.
BODIES_IN_FLIGHT = 4
#: A body this small is never refused for the room that others take.
SMALL_BODY = 16 * 1024

_WITH_BODY = frozenset(["POST", "PUT", "PATCH"])
_OVERLOADED = "The service is overloaded. Try again shortly."


class RequestLimit:
    """A request counts once its body has come, so connections that die part-way use up nothing."""

    def __init__(self, app: ASGIApp, max_requests: int) -> None:
        self._app, self._room = app, max_requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        counted = False

        def count() -> None:
            nonlocal counted
            if self._room <= 0:
                raise UnavailableError(_OVERLOADED)
            self._room, counted = self._room - 1, True

        async def receive_and_count() -> Message:
            message = await receive()
            if message["type"] == "http.request" and not (counted or message.get("more_body")):
                count()
            return message

        try:
            if scope["method"] not in _WITH_BODY and scope["path"] not in PROBES:
                count()
            await self._app(scope, receive_and_count, send)
        finally:
            self._room += counted


class UploadLimit:
    """Bounds the memory that bodies take together, and the time for which each can hold it."""

    def __init__(self, app: ASGIApp, max_body_bytes: int) -> None:
        self._app, self._room = app, BODIES_IN_FLIGHT * max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size, more = 0, True

        async def receive_within_limits() -> Message:
            nonlocal size, more
            try:
                async with asyncio.timeout(STALL_SECONDS if more else None):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The body stopped arriving.") from None
            arrived, more = len(message.get("body", b"")), message.get("more_body", False)
            size, self._room = size + arrived, self._room - arrived
            if arrived and self._room < 0 and size > SMALL_BODY:
                raise UnavailableError(_OVERLOADED)
            return message

        try:
            await self._app(scope, receive_within_limits, send)
        finally:
            self._room += size
