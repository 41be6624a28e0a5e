"""What FastAPI cannot see for the OpenAPI document: keys, problem details and other media."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from faultgas.api.middleware.authentication import PUBLIC
from faultgas.api.problems import MEDIA_TYPE
from faultgas.domain.diagnosis import Problem

_SCHEMAS = "#/components/schemas/"


def also(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`: it can answer with these, which are not JSON."""
    return {200: {"content": {media_type: {} for media_type in media_types}}}


def describe(api: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=api.title,
        version=api.version,
        description=api.description,
        routes=api.routes,
        servers=api.servers,
    )
    components = document["components"]
    problem = TypeAdapter(Problem).json_schema(ref_template=_SCHEMAS + "{model}")
    components["schemas"] |= problem.pop("$defs") | {"Problem": problem}
    for stock in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(stock, None)
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    content = {MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "Problem"}}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"] |= {
                "4XX": {"description": "The request was refused.", "content": content},
                "503": {"description": "Try again after `Retry-After`.", "content": content},
            }
            if path not in PUBLIC:
                operation["security"] = [{"key": []}, {}]
    return document
