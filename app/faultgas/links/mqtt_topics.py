"""The broker's address, and how an asset's id stands in a topic."""

import re
import ssl
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from faultgas.domain.errors import InvalidInputError
from faultgas.settings import Settings

_PORTS = {"mqtt": 1883, "mqtts": 8883}
#: Wildcards, and a percent sign that would be read as an escape.
_RESERVED = re.compile("[+#]|%(?=[0-9A-Fa-f]{2})")
#: A broker drops a client whose topic has too many levels.
_MOST_SLASHES = 16


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None
    #: The start of every topic. It also names the session that the broker keeps.
    prefix: str

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        try:
            url = urlsplit(settings.mqtt_url or "")
            port = url.port or _PORTS[url.scheme]
            if url.scheme not in _PORTS or not url.hostname or url.path.strip("/") or url.query:
                raise ValueError
        except (KeyError, ValueError):
            # The message must not repeat a URL that may hold a password.
            raise InvalidInputError(
                "FAULTGAS_MQTT_URL must be mqtt://[USER:PASSWORD@]HOST[:PORT], or mqtts:// for "
                "TLS. Percent-encode any of : / ? # @ in the password."
            ) from None
        username, password = (part and unquote(part) for part in (url.username, url.password))
        tls = _tls_context(settings, url.scheme == "mqtts")
        return cls(url.hostname, port, username, password, tls, settings.mqtt_prefix)

    def topic(self, kind: str, asset: str | None = None) -> str:
        return f"{self.prefix}/{kind}" + ("" if asset is None else f"/{to_levels(asset)}")


def to_levels(asset: str) -> str:
    """The id as it is, but for what a topic cannot hold, which is percent-encoded."""
    text = _RESERVED.sub(lambda match: quote(match[0]), asset)
    return text.replace("/", "%2F") if text.count("/") > _MOST_SLASHES else text


def from_levels(levels: str) -> str:
    try:
        return unquote(levels, errors="strict")
    except UnicodeDecodeError:
        raise InvalidInputError("The topic's escapes are not UTF-8; write % as %25.") from None


def _tls_context(settings: Settings, wanted: bool) -> ssl.SSLContext | None:
    authority, certificate, key = settings.mqtt_ca, settings.mqtt_cert, settings.mqtt_key
    if key and not certificate:
        raise InvalidInputError("FAULTGAS_MQTT_KEY is set, so FAULTGAS_MQTT_CERT must be too.")
    if not wanted:
        if authority or certificate:
            raise InvalidInputError("A certificate is set, so FAULTGAS_MQTT_URL must be mqtts://.")
        return None
    try:
        context = ssl.create_default_context(cafile=authority)
        if certificate:
            context.load_cert_chain(certificate, key)
    except ssl.SSLError as error:
        raise InvalidInputError(f"The certificates for MQTT cannot be used: {error}") from None
    return context
