"""Every failure as RFC 9457 problem details."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from faultgas.api.bodies import JsonResponse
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

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2

_STATUSES = {
    InvalidInputError: 422,
    TooLargeError: 413,
    NotFoundError: 404,
    ConflictError: 409,
    UnavailableError: 503,
}


def problem_response(
    status: int,
    detail: str,
    errors: list[FieldError] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    if status == 503:
        headers = {"Retry-After": str(RETRY_SECONDS)}
    return JsonResponse(problem(status, detail, errors), status, headers, MEDIA_TYPE.encode())


def explain(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem_response(error.status_code, error.detail, headers=error.headers)
    if isinstance(error, RequestValidationError):
        error = InvalidInputError.from_pydantic(error.errors())
    errors = error.errors if isinstance(error, InvalidInputError) else None
    return problem_response(_STATUSES[type(error)], str(error), errors)


async def _handle(request: Request, error: Exception) -> Response:
    return explain(error)


async def _pass_on(request: Request, error: Exception) -> Response:
    raise error  # to the gateway, before Starlette answers in plain text


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (FaultgasError, HTTPException, RequestValidationError), _handle
)
HANDLERS[Exception] = _pass_on
