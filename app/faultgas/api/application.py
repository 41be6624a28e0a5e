"""Puts the service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI, Request
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from faultgas.api.gateway import Gateway
from faultgas.api.openapi import describe
from faultgas.api.problems import HANDLERS
from faultgas.api.routes import assets, diagnose, status, web
from faultgas.api.service import Service
from faultgas.settings import Settings


def create_app(settings: Settings) -> ASGIApp:
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    api = FastAPI(
        title="faultgas",
        version=version("faultgas"),
        description="Diagnoses power-transformer faults from the gases dissolved in their oil.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Nothing leaves the machine, whatever OTEL_* variables the host has set.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers=HANDLERS,
        lifespan=lifespan,
    )
    for router in (diagnose.router, assets.router, status.router, web.router):
        api.include_router(router)
    api.mount("/static", web.static_files())
    api.openapi = cache(partial(describe, api))  # type: ignore[method-assign]
    single = diagnose.router.routes[0]

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        scope["service"] = service
        # FastAPI's dispatch costs as much as a diagnosis, and this route needs none of it.
        if scope.get("path") == "/v1/diagnose" and scope["method"] == "POST":
            scope["route"] = single
            response = await diagnose.diagnose(Request(scope))
            await response(scope, receive, send)
        else:
            await api(scope, receive, send)

    app = Gateway(route, settings, service.metrics)
    if not settings.cors_origins:
        return app
    return CORSMiddleware(
        app,
        allow_origins=settings.cors_origins,
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["Authorization", "X-Request-ID"],
        expose_headers=["Retry-After", "X-Request-ID"],
    )
