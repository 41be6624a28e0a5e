"""Runs the application under uvicorn, in one process or several."""

import logging
import multiprocessing
import os
import signal
import ssl
import sys
import tempfile
import threading
from contextlib import ExitStack, closing

import uvicorn
from starlette.types import ASGIApp

from faultgas.access.keys import generate_key, key_file
from faultgas.api.application import create_app
from faultgas.db.backend import UnsuitableDatabaseError
from faultgas.db.engine import Database, database_url
from faultgas.domain.errors import InvalidInputError, UnavailableError
from faultgas.garbage_collection import collect_garbage_less_often
from faultgas.links.running import Links
from faultgas.services.container import Services
from faultgas.services.logs import configure_logging
from faultgas.settings import Settings

#: After SIGTERM, the requests in flight have this long to finish.
GRACE_SECONDS = 60
#: The settings that are also flags of `faultgas serve`.
FLAGS = ("host", "port", "workers")

_log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    configure_logging(settings.log_level)
    _check_tls(settings)
    if (path := key_file(settings)) and (key := generate_key(path)):
        print(f"Generated an API key. It is kept in {path} and not shown again:\n{key}", flush=True)
    _open_database(settings)
    with ExitStack() as stack:
        if settings.workers > 1:
            # A wrong setting should stop the service, not each worker in an endless loop.
            Services(settings).close()
            Links(settings)
            shared = stack.enter_context(tempfile.TemporaryDirectory(prefix="faultgas-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        for name in FLAGS:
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
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    app = create_app(settings)
    where = database_url(settings).set(query={}).render_as_string(hide_password=True)
    _log.info("Models: %s. Fleet: %s.", settings.model_dir, where)
    # The event loop waits this long for a busy thread, each time it lets go of the interpreter.
    sys.setswitchinterval(0.0003)
    collect_garbage_less_often()
    return app


def _check_tls(settings: Settings) -> None:
    if settings.tls_key and not settings.tls_cert:
        raise InvalidInputError("FAULTGAS_TLS_KEY is set, so FAULTGAS_TLS_CERT must be too.")
    if settings.tls_cert:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(settings.tls_cert, settings.tls_key, password=b"")
        except OSError as cause:
            raise InvalidInputError(
                "FAULTGAS_TLS_CERT and FAULTGAS_TLS_KEY must be a certificate and its key, as PEM "
                f"without a password: {cause}"
            ) from cause


def _open_database(settings: Settings) -> None:
    """Migrate before any worker starts. An outage is no reason to stop: diagnoses need none."""
    with closing(Database(settings)) as database:
        try:
            # Each worker must know that the file was there, or it would make a lost one anew.
            if database.exists() or settings.workers > 1:
                with database.reading():
                    pass
        except UnsuitableDatabaseError:
            raise
        except UnavailableError as outage:
            _log.error("%s", outage)


def _stop_with_parent() -> None:
    """A worker whose parent was killed would keep the port, with nobody to stop it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
