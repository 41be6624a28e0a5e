"""JSON in and out."""

import json
from collections.abc import Mapping
from typing import Any

import orjson
from starlette.responses import Response

from faultgas.domain.errors import InvalidInputError, TooLargeError

#: Parsed, an empty object takes thirty times its two bytes. No real body has this many.
MAX_CONTAINERS = 1_000_000


class _WithRepeats(dict[str, Any]):
    """An object in which a key repeats. `items` keeps every one, so a gas given twice is seen."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self._pairs = pairs

    def __len__(self) -> int:
        return len(self._pairs)

    def items(self) -> Any:
        return self._pairs


def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    return found if len(found) == len(pairs) else _WithRepeats(pairs)


# The standard parser reads NaN and Infinity, which monitors send, so they can be refused by field.
_DECODER = json.JSONDecoder(object_pairs_hook=as_object)


def parse_json(body: bytes) -> Any:
    if len(body) > MAX_CONTAINERS and body.count(b"{") + body.count(b"[") > MAX_CONTAINERS:
        raise TooLargeError(f"The body holds more than {MAX_CONTAINERS:,} objects and arrays.")
    try:
        return _DECODER.decode(body.decode(json.detect_encoding(body)))
    except RecursionError:
        raise InvalidInputError("The JSON is nested too deeply.") from None
    except ValueError as cause:
        raise InvalidInputError(f"The body is not valid JSON: {cause}") from None


class JsonResponse(Response):
    """Serialised once, by orjson, and never validated on the way out."""

    def __init__(
        self,
        content: object,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        media_type: bytes = b"application/json",
    ) -> None:
        self.body, self.status_code, self.background = orjson.dumps(content), status, None
        self.raw_headers = [
            (b"content-length", b"%d" % len(self.body)),
            (b"content-type", media_type),
        ]
        if headers:
            self.headers.update(headers)
