"""The keys that the settings give, and the ones generated where they give none."""

import hashlib
import ipaddress
import os
import secrets
from functools import lru_cache
from pathlib import Path

from faultgas.access.roles import Caller, Role
from faultgas.settings import Settings


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def key_file(settings: Settings) -> Path | None:
    """Where the generated key is kept, if keys are in force and none that is set can write."""
    if settings.api_keys or (is_loopback(settings.host) and not settings.read_keys):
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


def digest(key: bytes) -> bytes:
    """Keys are looked up by their digests, so the time that takes says nothing about a key."""
    return hashlib.sha256(key).digest()


def configured_keys(settings: Settings) -> dict[bytes, Caller]:
    """By digest. A key that is given twice has the higher of its roles."""
    callers = {}
    if settings.metrics_key_file:
        callers[_kept_key(settings.metrics_key_file)] = Caller("metrics key", Role.SCRAPER)
    for number, key in enumerate(settings.read_keys, 1):
        callers[key] = Caller(f"FAULTGAS_READ_KEYS #{number}", Role.READER)
    for number, key in enumerate(settings.api_keys, 1):
        callers[key] = Caller(f"FAULTGAS_API_KEYS #{number}", Role.ADMIN)
    if path := key_file(settings):
        callers[_kept_key(path)] = Caller("generated key", Role.ADMIN)
    return {digest(key.encode()): caller for key, caller in callers.items()}


def _kept_key(path: Path) -> str:
    return generate_key(path) or path.read_text().strip()
