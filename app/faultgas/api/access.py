"""Who may call what. `docs/operations.md` gives the rules."""

import hashlib
import hmac
import ipaddress
import os
import secrets
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.types import Scope

from faultgas.settings import Settings

#: These hold no data: the probes, and the page and reference that then ask for a key.
PUBLIC = frozenset(["/health/live", "/health/ready", "/", "/docs", "/openapi.json"])
#: These store nothing, so a read-only key may post to them.
STATELESS = frozenset(["/v1/diagnose", "/v1/diagnose/batch", "/v1/diagnose/file"])


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def key_file(settings: Settings) -> Path | None:
    """Where the generated key is kept, if these settings call for one."""
    if settings.api_keys or settings.read_keys or is_loopback(settings.host):
        return None
    return settings.data_dir / "api-key"


def generate_key(path: Path) -> str | None:
    """Write a key that only its owner can read, and return it; None if there already is one."""
    if path.exists() and path.read_text().strip():
        return None
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    key = secrets.token_urlsafe(32)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(key + "\n")
    return key


def _digest(key: bytes) -> bytes:
    # Digests are all one length, so comparing them does not give away a key's.
    return hashlib.sha256(key).digest()


class Access:
    def __init__(self, settings: Settings) -> None:
        writers = settings.api_keys
        if path := key_file(settings):
            generate_key(path)
            writers = [path.read_text().strip()]
        self._keys = [
            (_digest(key.encode()), key in writers) for key in writers + settings.read_keys
        ]
        self._origins = {origin.encode() for origin in settings.cors_origins}

    def check(self, scope: Scope, headers: Mapping[bytes, bytes]) -> None:
        """Raise an HTTPException unless the request may go on."""
        path = scope["path"]
        if path in PUBLIC or path.startswith("/static/"):
            return
        if not self._keys:
            self._check_local(scope, headers)
            return
        scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
        given = _digest(key.strip())
        rights = [writes for known, writes in self._keys if hmac.compare_digest(given, known)]
        if not rights or scheme.lower() != b"bearer":
            detail = "Send a valid key as 'Authorization: Bearer KEY'."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if not (rights[0] or scope["method"] in ("GET", "HEAD") or path in STATELESS):
            raise HTTPException(403, "This key is read-only.")

    def _check_local(self, scope: Scope, headers: Mapping[bytes, bytes]) -> None:
        """Without keys, only this machine's programs and the service's own page get in."""
        host = headers.get(b"host", b"localhost")
        name = host if host.endswith(b"]") else host.rpartition(b":")[0] or host
        # A foreign Host is a proxy, or a page whose domain was pointed at this machine.
        listening = scope.get("server") or ("localhost",)
        if not is_loopback(name[:64].decode("latin-1")) or not is_loopback(listening[0]):
            raise HTTPException(403, "Set FAULTGAS_API_KEYS to use any address but loopback.")
        origin = headers.get(b"origin")
        if origin and origin.partition(b"://")[2] != host and origin not in self._origins:
            raise HTTPException(403, "This origin is not listed in FAULTGAS_CORS_ORIGINS.")
