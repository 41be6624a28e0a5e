"""What every request goes through: an id, access, limits, metrics and a log line."""

import asyncio
import itertools
import logging
import re
import secrets
from collections.abc import Mapping
from time import perf_counter

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultgas.api.access import Access
from faultgas.api.logs import RequestLog, request_id
from faultgas.api.metrics import Metrics
from faultgas.api.problems import explain, problem_response
from faultgas.api.scheduling import STALL_SECONDS
from faultgas.domain.errors import FaultgasError, TooLargeError, UnavailableError
from faultgas.settings import Settings

#: The bodies of the requests in flight may together take this many times the limit for one.
BODIES_IN_FLIGHT = 4
#: A body this small is never refused for the room that others take.
SMALL_BODY = 16 * 1024

_METHODS = frozenset(["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"])
_QUIET = frozenset(["/health/live", "/health/ready", "/metrics"])
_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_NO_SNIFFING = (b"x-content-type-options", b"nosniff")
_OVERLOADED = "The service is overloaded. Try again shortly."


class Gateway:
    """A plain ASGI middleware. It reads the body, and leaves it in `scope["body"]`."""

    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app, self._metrics, self._access = app, metrics, Access(settings)
        self._max_body = settings.max_body_bytes
        self._bytes_left = BODIES_IN_FLIGHT * settings.max_body_bytes
        self._requests_left = settings.max_requests
        self._log = RequestLog() if settings.log_level in ("debug", "info") else None
        prefix = secrets.token_hex(6)
        self._ids = (f"{prefix}-{number}".encode() for number in itertools.count(1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = perf_counter()
        headers = dict(scope["headers"])
        given = headers.get(b"x-request-id")
        name = given if given and _PLAIN_ID.fullmatch(given) else next(self._ids)
        request_id.set(name.decode())
        status = 0

        async def respond(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", name), _NO_SNIFFING]
            await send(message)

        chunks: list[bytes] = []
        quiet = scope["path"] in _QUIET
        admitted = False
        try:
            self._access.check(scope, headers)
            if scope["method"] in ("POST", "PUT"):
                await self._read_body(receive, headers, chunks)
            scope["body"] = b"".join(chunks)
            chunks[:] = [scope["body"]]
            # Only a whole request takes a place, so connections that died part-way use none up.
            if self._requests_left <= 0 and not quiet:
                raise UnavailableError(_OVERLOADED)
            self._requests_left, admitted = self._requests_left - 1, True
            await self._app(scope, receive, respond)
        except ClientDisconnect:
            status = 499
        except Exception as error:
            if status:  # The response has begun, so all that is left is to drop the connection.
                raise
            if isinstance(error, FaultgasError | HTTPException):
                await explain(error)(scope, receive, respond)
            else:
                logging.getLogger(__name__).exception("A request failed.")
                detail = f"The service failed. Its log has the cause, under {name.decode()}."
                await problem_response(500, detail)(scope, receive, respond)
        finally:
            self._requests_left += admitted
            self._bytes_left += sum(map(len, chunks))
            self._record(scope, status, perf_counter() - began, quiet)

    async def _read_body(
        self, receive: Receive, headers: Mapping[bytes, bytes], chunks: list[bytes]
    ) -> None:
        size, more = 0, True
        declared = int(headers.get(b"content-length", 0))
        while more and max(size, declared) <= self._max_body:
            if 0 < declared <= SMALL_BODY:  # It holds next to nothing, so it is spared a timer.
                message = await receive()
            else:
                message = await _unless_stalled(receive)
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            chunks.append(message.get("body", b""))
            size += len(chunks[-1])
            self._bytes_left -= len(chunks[-1])
            if self._bytes_left < 0 and size > SMALL_BODY:
                raise UnavailableError(_OVERLOADED)
            more = message.get("more_body", False)
        if max(size, declared) > self._max_body:
            raise TooLargeError(f"The body is over the limit of {self._max_body:,} bytes.")

    def _record(self, scope: Scope, status: int, seconds: float, quiet: bool) -> None:
        route = getattr(scope.get("route"), "path_format", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count_request(route, method, status, seconds)
        if self._log and not (quiet and status == 200):
            path, ms = scope["path"][:300], int(seconds * 1e5) / 100
            self._log(method=method, path=path, status=status, ms=ms)


async def _unless_stalled(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(STALL_SECONDS):
            return await receive()
    except TimeoutError:
        raise HTTPException(408, "The body stopped arriving.") from None
