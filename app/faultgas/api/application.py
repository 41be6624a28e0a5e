"""Puts the routes and the middleware together."""

from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from faultgas.api.middleware.authentication import Authentication
from faultgas.api.middleware.errors import ProblemDetails
from faultgas.api.middleware.fast_path import FastPath
from faultgas.api.middleware.overload import RequestLimit, UploadLimit
from faultgas.api.middleware.prefix import PathPrefix
from faultgas.api.middleware.record import RequestRecord
from faultgas.api.openapi import describe
from faultgas.api.problems import HANDLERS
from faultgas.api.routes import (
    alarms,
    assets,
    audit,
    batch,
    diagnose,
    events,
    files,
    points,
    reports,
    samples,
    status,
    transfer,
    web,
)
from faultgas.links.running import Links
from faultgas.services.container import Services
from faultgas.settings import Settings

#: The limit on a body that holds one thing, such as a sample or an asset's details.
ONE_ITEM_BYTES = 128 * 1024
#: What each entry of a `history` may add to that.
HISTORY_ENTRY_BYTES = 2 * 1024


def create_api(services: Services) -> FastAPI:
    """The routes, each with the limit on its body."""
    settings = services.settings
    largest = settings.max_body_bytes
    links = Links(settings)
    api = FastAPI(
        title="faultgas",
        version=version("faultgas"),
        description="Diagnoses power-transformer faults from the gases dissolved in their oil.",
        servers=[{"url": settings.root_path}] if settings.root_path else None,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Nothing leaves the machine, whatever OTEL_* variables the host has set.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers=HANDLERS,
        lifespan=lambda _: links.running(services),
        max_body_size=min(ONE_ITEM_BYTES, largest),
    )
    api.state.services = services
    with_history = ONE_ITEM_BYTES + HISTORY_ENTRY_BYTES * settings.max_history
    api.include_router(diagnose.router, max_body_size=min(with_history, largest))
    for module in (batch, files, transfer):
        api.include_router(module.router, max_body_size=largest)
    # An id may hold slashes, so the routes of its samples come before its own.
    for module in (samples, assets, events, alarms, audit, points, reports, status, web):
        api.include_router(module.router)
    api.mount("/static", web.static_files())
    api.openapi = cache(partial(describe, api))  # type: ignore[method-assign]
    return api


def create_app(settings: Settings) -> ASGIApp:
    services = Services(settings)
    api = create_api(services)

    # From the inside out: a request meets the last of these first.
    app: ASGIApp = UploadLimit(api, settings.max_body_bytes)
    app = FastPath(app, services)
    app = RequestLimit(app, settings.max_requests)
    app = Authentication(app, services.keys, settings.cors_origins)
    app = ProblemDetails(app)
    app = RequestRecord(app, services.metrics, logged=settings.log_level in ("debug", "info"))
    if settings.root_path:
        app = PathPrefix(app, settings.root_path)
    if settings.cors_origins:
        app = CORSMiddleware(
            app,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
            allow_headers=["Authorization", "If-None-Match", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )

    async def by_kind(scope: Scope, receive: Receive, send: Send) -> None:
        """The middleware sees requests only. Start-up and shut-down go straight to FastAPI."""
        await (app if scope["type"] == "http" else api)(scope, receive, send)

    return by_kind
