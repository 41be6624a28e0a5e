"""Gives each request an id, a place in the metrics and a line in the log."""

import itertools
import re
import secrets
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultgas.services.logs import RequestLog, request_id
from faultgas.services.metrics import Metrics

#: Called by machines all day, so they are logged only when they fail.
PROBES = frozenset(["/health/live", "/health/ready", "/metrics"])

_METHODS = frozenset(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_NO_SNIFFING = (b"x-content-type-options", b"nosniff")
#: nginx's status for a client that left before it was answered.
_CLIENT_LEFT = 499


class RequestRecord:
    def __init__(self, app: ASGIApp, metrics: Metrics, logged: bool) -> None:
        self._app, self._metrics = app, metrics
        self._log = RequestLog() if logged else None
        prefix = secrets.token_hex(6)
        self._ids = (f"{prefix}-{number}".encode() for number in itertools.count(1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = perf_counter()
        given = dict(scope["headers"]).get(b"x-request-id")
        name = given if given and _PLAIN_ID.fullmatch(given) else next(self._ids)
        request_id.set(name.decode())
        status = _CLIENT_LEFT

        async def respond(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", name), _NO_SNIFFING]
            await send(message)

        try:
            await self._app(scope, receive, respond)
        finally:
            self._record(scope, status, perf_counter() - began)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path_format", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count_request(route, method, status, seconds)
        if self._log and not (status == 200 and scope["path"] in PROBES):
            path, ms = scope["path"][:300], int(seconds * 1e5) / 100
            self._log(method=method, path=path, status=status, ms=ms)
