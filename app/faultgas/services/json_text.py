"""JSON as clients send it, with bounds on the memory that it may take once parsed."""

import json
import re
from typing import Any

from faultgas.domain.errors import InvalidInputError, TooLargeError

#: Parsed, an empty object takes thirty times its two bytes. No real body has this many.
MAX_CONTAINERS = 1_000_000
#: A body under this many bytes is too small to do harm, and is not searched.
_HARMLESS = 1_000_000
#: An object that goes on for this long has far more keys than any sample.
_ENDLESS_OBJECT = re.compile(rb"[{}][^{}]{%d}" % _HARMLESS)


class _WithRepeats(dict[str, object]):
    """An object in which a key repeats. `items` keeps every one, so a gas given twice is seen."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self._pairs = pairs

    def __len__(self) -> int:
        return len(self._pairs)

    def items(self) -> Any:
        return self._pairs


def as_object(pairs: list[tuple[str, Any]]) -> dict[str, object]:
    found = dict(pairs)
    return found if len(found) == len(pairs) else _WithRepeats(pairs)


# The standard parser reads NaN and Infinity, which monitors send, so they can be refused by field.
_DECODER = json.JSONDecoder(object_pairs_hook=as_object)


def parse_json(body: bytes) -> object:
    if len(body) > _HARMLESS:
        if body.count(b"{") + body.count(b"[") > MAX_CONTAINERS:
            raise TooLargeError(f"The body holds more than {MAX_CONTAINERS:,} objects and arrays.")
        if _ENDLESS_OBJECT.search(body):
            raise TooLargeError(f"The body holds an object of more than {_HARMLESS:,} bytes.")
    try:
        return _DECODER.decode(body.decode(json.detect_encoding(body)))
    except RecursionError:
        raise InvalidInputError("The JSON is nested too deeply.") from None
    except ValueError as cause:
        raise InvalidInputError(f"The body is not valid JSON: {cause}") from None
