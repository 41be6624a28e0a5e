"""The kinds of field that the fleet's bodies and queries share."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError

from faultgas.domain.compartments import Compartment
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.values import read_compartment, read_position, read_text, read_time

Model = TypeVar("Model", bound=BaseModel)

#: Room for a clock that is set to the wrong time zone.
CLOCK_SLACK = timedelta(days=2)
MAX_PARAGRAPH = 4000

_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")


def _line(value: object) -> str:
    text = read_text(value).strip()
    if not text or any(character < " " for character in text):
        raise ValueError("must be one line of text")
    return text


def _paragraph(value: object) -> str:
    value = "" if value is None else value
    if not isinstance(value, str) or len(value) > MAX_PARAGRAPH:
        raise ValueError(f"must be text of at most {MAX_PARAGRAPH:,} characters")
    text = value.replace("\r\n", "\n").strip()
    if _UNSTORABLE.search(text):
        raise ValueError("must be text without control characters")
    return text


def is_future(time: datetime) -> bool:
    return time > datetime.now(UTC) + CLOCK_SLACK


def _past(time: datetime) -> datetime:
    """An event ahead of the clock would accept, or explain away, samples that nobody has seen."""
    if is_future(time):
        raise ValueError("is in the future")
    return min(time, datetime.now(UTC))


Line = Annotated[str, BeforeValidator(_line)]
Paragraph = Annotated[str, BeforeValidator(_paragraph)]
Time = Annotated[datetime, BeforeValidator(read_time)]
PastTime = Annotated[Time, AfterValidator(_past)]
CompartmentWord = Annotated[Compartment, BeforeValidator(read_compartment)]
Position = Annotated[
    str | None,
    BeforeValidator(lambda value: None if value is None else read_position(value)),
    AfterValidator(lambda text: text and _line(text)),
]


def validated(model: type[Model], fields: Mapping[str, object] | object) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InvalidInputError.from_pydantic(error.errors()) from None
