"""The parts of the OpenAPI document that FastAPI cannot see.

Samples are validated by `parse_sample`, whose aliases and warnings no model expresses, so their
schema is stated here.
"""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from faultgas.api.access import PUBLIC
from faultgas.api.problems import MEDIA_TYPE
from faultgas.domain.diagnosis import Problem
from faultgas.domain.gases import ENGLISH_NAMES, KEY_GASES, MAX_PPM
from faultgas.domain.samples import MAX_AGE_YEARS, MAX_HISTORY

_SCHEMAS = "#/components/schemas/"
_ARC = {"h2": 420, "ch4": 95, "c2h6": 18, "c2h4": 140, "c2h2": 260}
_QUIET = {"h2": 12, "ch4": 6, "c2h6": 4, "c2h4": 3, "c2h2": "<0.5"}
_EXAMPLES = {
    "A discharge": {"id": "T-17", **_ARC},
    "A healthy unit": {**_QUIET, "co": 210, "co2": 1900, "o2": 3000, "n2": 60000, "age_years": 14},
    "A three-gas monitor": {"ch4": 210, "c2h4": 480, "c2h2": 6, "source": "monitor"},
    "With history": {
        **_QUIET,
        "c2h2": 9,
        "sampled_at": "2026-03-14",
        "history": [{**_QUIET, "sampled_at": "2025-09-10"}],
    },
}


def _body(schema: dict[str, Any], examples: dict[str, Any]) -> dict[str, Any]:
    named = {name: {"value": value} for name, value in examples.items()}
    content = {"application/json": {"schema": schema, "examples": named}}
    return {"requestBody": {"required": True, "content": content}}


def _sample(**more: Any) -> dict[str, Any]:
    gas = [{"type": "number", "minimum": 0, "maximum": MAX_PPM}, {"type": ["string", "null"]}]
    return {
        "type": "object",
        "description": "Gases in ppm: a number, a non-detect such as `<0.5` or `ND`, or null if "
        "not measured. Keys ignore case, and names such as `Hydrogen` and `H2ppm` work.",
        "properties": {
            **{name: {"title": title, "anyOf": gas} for name, title in ENGLISH_NAMES.items()},
            "id": {"type": ["string", "integer"], "description": "Echoed in the diagnosis."},
            "sampled_at": {"type": "string", "format": "date-time"},
            "age_years": {"type": "number", "minimum": 0, "maximum": MAX_AGE_YEARS},
            "fluid": {"type": "string", "default": "mineral"},
            "compartment": {"type": "string", "default": "main_tank"},
            "source": {"enum": ["lab", "monitor"]},
            **more,
        },
    }


_SAMPLE, _DATED = {"$ref": _SCHEMAS + "Sample"}, {"$ref": _SCHEMAS + "DatedSample"}
SAMPLE_BODY = _body(_SAMPLE, _EXAMPLES)
DATED_SAMPLE_BODY = _body(_DATED, {"A sample": {**_ARC, "sampled_at": "2026-03-14T09:30:00Z"}})
BATCH_BODY = _body(
    {
        "type": "object",
        "required": ["samples"],
        "properties": {"samples": {"type": "array", "items": _SAMPLE}},
    },
    {"Two samples": {"samples": [_ARC, _QUIET]}},
)
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "text/csv": {
                "schema": {"type": "string"},
                "example": "Asset,Date,H2,CH4,C2H6,C2H4,C2H2\nT-17,2026-03-14,12,6,4,3,<0.5\n",
            },
            "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
        },
    }
}
GAS_PARAMETERS = {
    "parameters": [
        {"name": gas, "in": "query", "schema": {"type": "string"}, "example": str(_ARC[gas])}
        for gas in KEY_GASES
    ]
}


def model_body(model: type, example: dict[str, Any]) -> dict[str, Any]:
    return _body(TypeAdapter(model).json_schema(), {"An example": example})


def also(media_type: str) -> dict[int | str, dict[str, Any]]:
    """A successful response of a type other than JSON."""
    return {200: {"content": {media_type: {}}}}


def describe(api: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=api.title, version=api.version, description=api.description, routes=api.routes
    )
    components = document["components"]
    problem = TypeAdapter(Problem).json_schema(ref_template=_SCHEMAS + "{model}")
    components["schemas"] |= problem.pop("$defs") | {
        "Problem": problem,
        "Sample": _sample(history={"type": "array", "maxItems": MAX_HISTORY, "items": _DATED}),
        "DatedSample": _sample() | {"required": ["sampled_at"]},
    }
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
