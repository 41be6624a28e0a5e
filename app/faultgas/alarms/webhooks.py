"""Webhooks, signed as the Standard Webhooks specification says (standardwebhooks.com)."""

import base64
import os
import ssl
from datetime import UTC, datetime

import httpx2
from standardwebhooks import Webhook as Signer

from faultgas.access.keys import is_loopback
from faultgas.alarms.destinations import DeliveryError, Destination
from faultgas.alarms.messages import Message
from faultgas.domain.errors import InvalidInputError

_SHORTEST_SECRET = 16


class Webhook(Destination):
    def __init__(self, name: str, url: str, secret: str | None) -> None:
        super().__init__("webhook", name, url)
        try:
            self._url = httpx2.URL(url)
        except httpx2.InvalidURL:
            self._url = httpx2.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise InvalidInputError(f"FAULTGAS_WEBHOOK_URLS: {name} is not an http(s):// URL.")
        self._signer = Signer(_secret_bytes(secret))
        self._client: httpx2.AsyncClient | None = None

    async def send(self, message: Message) -> None:
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "user-agent": "faultgas",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message.id, now, message.body.decode()),
        }
        # The system's certificates, because a utility's receivers have its own authority's.
        self._client = self._client or httpx2.AsyncClient(
            verify=ssl.create_default_context(),
            trust_env=not is_loopback(self._url.host),
            timeout=None,  # `send_seconds` limits the whole of an attempt.
        )
        try:
            # Streamed, so that the answer's body is never read, however long it is.
            async with self._client.stream(
                "POST", self._url, content=message.body, headers=headers
            ) as response:
                status = response.status_code
        except httpx2.HTTPError as error:
            raise DeliveryError(f"It cannot be reached: {_cause(error)}.") from None
        if not 200 <= status < 300:
            raise DeliveryError(f"It answered {status}.")

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.aclose()


def _secret_bytes(secret: str | None) -> bytes:
    text = (secret or "").strip().removeprefix("whsec_").rstrip("=")
    try:
        decoded = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        decoded = b""
    if len(decoded) < _SHORTEST_SECRET:
        raise InvalidInputError(
            f"Webhooks need FAULTGAS_WEBHOOK_SECRET: whsec_ and {_SHORTEST_SECRET} or more random "
            "bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)"
        )
    return decoded


def _cause(error: BaseException) -> str:
    """In the system's words, since a library's may quote the URL."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLError):
            return f"TLS failed ({cause.reason})"
        if isinstance(cause, OSError) and cause.errno:
            return os.strerror(cause.errno) if cause.errno > 0 else "its name was not found"
        cause = cause.__cause__ or cause.__context__
    return type(error).__name__
