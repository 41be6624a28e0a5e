"""Finds out who is calling, before any of the body is read. Each route checks its own role."""

from collections.abc import Mapping
from functools import lru_cache

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from faultgas.access.keys import is_loopback
from faultgas.access.roles import LOCAL, Caller
from faultgas.services.keys import KeyService

#: These hold no data: the probes, and the page and reference that then ask for a key.
PUBLIC = frozenset(["/health/live", "/health/ready", "/", "/docs", "/openapi.json"])
#: These need no database, so while it is away they go by the keys as they were last read.
_STATELESS = (
    "/v1/diagnose",
    "/v1/diagrams",
    "/v1/image",
    "/v1/model",
    "/v1/me",
    "/v1/vocabulary",
    "/metrics",
)

_PROXY_HEADERS = frozenset(
    b"forwarded via x-forwarded-for x-forwarded-host x-forwarded-port x-forwarded-prefix "
    b"x-forwarded-proto x-forwarded-server x-real-ip".split()
)
_NEEDS_KEYS = "Set FAULTGAS_API_KEYS, or add a key with `faultgas keys add`."


class Authentication:
    def __init__(self, app: ASGIApp, keys: KeyService, origins: list[str]) -> None:
        self._app, self._keys = app, keys
        self._origins = {origin.encode() for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path not in PUBLIC and not path.startswith("/static/"):
            headers = dict(scope["headers"])
            stateless = path.startswith(_STATELESS)
            if await self._keys.required(stateless):
                scope["user"] = await self._key_holder(headers, stateless)
            else:
                self._check_local(scope, headers)
                scope["user"] = LOCAL
        await self._app(scope, receive, send)

    async def _key_holder(self, headers: Mapping[bytes, bytes], stateless: bool) -> Caller:
        scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
        bearer = scheme.lower() == b"bearer"
        caller = await self._keys.identify(key.strip(), stateless) if bearer else None
        if caller is None:
            detail = "Send a valid key as 'Authorization: Bearer KEY'."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        return caller

    def _check_local(self, scope: Scope, headers: Mapping[bytes, bytes]) -> None:
        """Without keys, only this machine's programs and the service's own page get in."""
        # Left to its defaults, nginx adds no header and names this machine, but speaks HTTP/1.0.
        if scope["http_version"] == "1.0" or not _PROXY_HEADERS.isdisjoint(headers):
            detail = "A request that came through a proxy, or as HTTP/1.0, needs a key."
            raise HTTPException(403, f"{detail} {_NEEDS_KEYS}")
        host = headers.get(b"host", b"localhost")
        # A foreign Host is a proxy, or a page whose domain was pointed at this machine.
        listening = scope.get("server") or ("localhost",)
        if not _names_loopback(host) or not is_loopback(listening[0]):
            raise HTTPException(403, f"Any address but loopback needs a key. {_NEEDS_KEYS}")
        origin = headers.get(b"origin")
        if origin and origin.partition(b"://")[2] != host and origin not in self._origins:
            raise HTTPException(403, "This origin is not listed in FAULTGAS_CORS_ORIGINS.")


@lru_cache(maxsize=64)
def _names_loopback(host: bytes) -> bool:
    name = host if host.endswith(b"]") else host.rpartition(b":")[0] or host
    return is_loopback(name.decode("latin-1"))
