"""`faultgas ready`: asks the service on this machine whether it is ready, as a health check."""

import argparse
import http.client
import ssl
import sys

from faultgas.settings import Settings

NOT_READY = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "FAULTGAS_HOST, FAULTGAS_PORT and FAULTGAS_TLS_CERT say where to ask."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    connection = _connection(settings)
    try:
        connection.request("GET", "/health/ready")
        response = connection.getresponse()
        if response.status == 200:
            return 0
        cause = response.read().decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        cause = str(error)
    print(f"faultgas: not ready: {cause}", file=sys.stderr)
    return NOT_READY


def _connection(settings: Settings) -> http.client.HTTPConnection:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    if not settings.tls_cert:
        return http.client.HTTPConnection(host, settings.port, timeout=5)
    # The certificate names the public address, not this one, and nothing secret is sent.
    anyone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    anyone.check_hostname, anyone.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection(host, settings.port, timeout=5, context=anyone)
