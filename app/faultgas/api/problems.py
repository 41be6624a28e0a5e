"""Every failure as RFC 9457 problem details."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Scope

from faultgas.api.responses import JsonResponse
from faultgas.domain.diagnosis import problem
from faultgas.domain.errors import (
    ConflictError,
    FaultgasError,
    FieldError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
)
from faultgas.tables.messages import FileError

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2

_STATUSES = {
    InvalidInputError: 422,
    TooLargeError: 413,
    NotFoundError: 404,
    ConflictError: 409,
    UnavailableError: 503,
    FaultgasError: 500,
}


def problem_response(
    status: int,
    detail: str,
    errors: list[FieldError] | None = None,
    headers: Mapping[str, str] | None = None,
    members: Mapping[str, object] | None = None,
) -> Response:
    if status == 503:
        headers = {"Retry-After": str(RETRY_SECONDS)}
    content = {**problem(status, detail, errors), **(members or {})}
    return JsonResponse(content, status, headers, MEDIA_TYPE.encode())


def explain(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem_response(error.status_code, error.detail, headers=error.headers)
    if isinstance(error, RequestValidationError):
        error = InvalidInputError.from_pydantic(error.errors())
    errors = error.errors if isinstance(error, InvalidInputError) else None
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    members = error.members() if isinstance(error, FileError) else None
    return problem_response(status, str(error), errors, members=members)


def body_too_large(scope: Scope) -> TooLargeError:
    limit = scope[MAX_BODY_SIZE_SCOPE_KEY]
    return TooLargeError(f"The body is over this route's limit of {limit:,} bytes.")


def _allowed_methods(request: Request) -> str:
    """Starlette lists only those of the first route that has the path."""
    routes = [route for route in iter_route_contexts(request.app.routes) if route.methods]
    matching = [route for route in routes if route.path_regex.match(request.scope["path"])]
    # An id may hold slashes, so an asset's path also matches that of its samples.
    same = [route for route in matching if route.path == matching[0].path]
    methods = {method for route in same for method in route.methods or ()} or {"GET"}
    return ", ".join(sorted(methods | {"HEAD"} if "GET" in methods else methods))


async def _handle(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code == 405:
        return problem_response(405, error.detail, headers={"Allow": _allowed_methods(request)})
    if isinstance(error, HTTPException) and error.status_code == 413:
        return explain(body_too_large(request.scope))
    return explain(error)


async def _pass_on(request: Request, error: Exception) -> Response:
    raise error  # to `ProblemDetails`, before Starlette answers in plain text


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (FaultgasError, HTTPException, RequestValidationError), _handle
)
HANDLERS[Exception] = _pass_on
