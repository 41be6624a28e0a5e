"""`faultgas ready`: asks the service on this machine whether it is ready, as a health check."""

import http.client
import ssl

from faultgas.domain.errors import UnavailableError
from faultgas.settings import Settings


def check_ready(settings: Settings) -> int:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    connection = http.client.HTTPConnection(host, settings.port, timeout=5)
    if settings.tls_cert:
        # The certificate names the public address, not this one, and nothing secret is sent.
        anyone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        anyone.check_hostname, anyone.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection(host, settings.port, timeout=5, context=anyone)
    connection.request("GET", "/health/ready")
    if (response := connection.getresponse()).status != 200:
        raise UnavailableError(response.read().decode(errors="replace"))
    return 0
