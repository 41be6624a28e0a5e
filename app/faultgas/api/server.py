"""`faultgas serve`: runs the application under uvicorn."""

import logging
import os
import sys
import tempfile
from contextlib import ExitStack

import uvicorn
from starlette.types import ASGIApp

from faultgas.access.keys import generate_key, key_file
from faultgas.api.application import create_app
from faultgas.collector import spare_the_collector
from faultgas.db.engine import database_url
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.errors import InvalidInputError
from faultgas.services.logs import configure_logging
from faultgas.settings import Settings

#: After SIGTERM, the requests in flight have this long to finish.
GRACE_SECONDS = 60


def serve(settings: Settings) -> None:
    if settings.tls_key and not settings.tls_cert:
        raise InvalidInputError("FAULTGAS_TLS_KEY is set, so FAULTGAS_TLS_CERT must be too.")
    configure_logging(settings.log_level)
    if (path := key_file(settings)) and (key := generate_key(path)):
        print(f"Generated an API key. It is kept in {path} and not shown again:\n{key}", flush=True)
    with ExitStack() as stack:
        if settings.workers > 1:
            # A wrong setting should stop the service, not each worker in an endless loop.
            load_diagnoser(settings.model_dir)
            database_url(settings)
            shared = stack.enter_context(tempfile.TemporaryDirectory(prefix="faultgas-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        for name in ("host", "port", "workers"):
            os.environ[f"FAULTGAS_{name.upper()}"] = str(getattr(settings, name))
        uvicorn.run(
            f"{__name__}:worker",
            factory=True,
            host=settings.host,
            port=settings.port,
            workers=settings.workers,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            timeout_graceful_shutdown=GRACE_SECONDS,
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
        )


def worker() -> ASGIApp:
    settings = Settings()
    configure_logging(settings.log_level)
    app = create_app(settings)
    where = database_url(settings).set(query={}).render_as_string(hide_password=True)
    logging.getLogger(__name__).info("Models: %s. Fleet: %s.", settings.model_dir, where)
    # The event loop waits this long for a busy thread, each time it lets go of the interpreter.
    sys.setswitchinterval(0.0003)
    spare_the_collector()
    return app
