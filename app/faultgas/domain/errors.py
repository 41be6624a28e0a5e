"""The failures that users are told about. The API and the commands each render them once."""

from collections.abc import Iterable
from typing import Self

from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

_ROOTS = ("body", "query", "path")


class FieldError(TypedDict):
    """One wrong field, located by a JSON pointer."""

    pointer: str
    detail: str


class FaultgasError(Exception):
    """A failure whose message is written for the user."""


class InvalidInputError(FaultgasError):
    """A sample, file or option cannot be used as given."""

    def __init__(self, message: str, errors: list[FieldError] | None = None) -> None:
        super().__init__(message)
        self.errors = errors or [FieldError(pointer="", detail=message)]

    @classmethod
    def at(cls, field: str, detail: str) -> Self:
        """An error in one top-level field."""
        return cls(detail, [FieldError(pointer=f"/{field}", detail=detail)])

    @classmethod
    def from_pydantic(cls, found: Iterable[ErrorDetails]) -> Self:
        """Without the input that pydantic echoes, which may not be writable as JSON."""
        errors = []
        for error in found:
            path = [ascii(part).strip("'")[:40] for part in error["loc"] if part not in _ROOTS]
            detail = f"{'.'.join(path) or 'body'}: {error['msg'].removeprefix('Value error, ')}"
            errors.append(FieldError(pointer="".join(f"/{part}" for part in path), detail=detail))
        return cls("; ".join(error["detail"] for error in errors[:20]), errors[:20])


class TooLargeError(FaultgasError):
    """Input is past a stated limit."""


class NotFoundError(FaultgasError):
    """There is no such asset or sample."""


class ConflictError(FaultgasError):
    """Input contradicts what is stored."""


class UnavailableError(FaultgasError):
    """The service is overloaded or its database is out of reach; a retry may work."""


class ModelStoreError(FaultgasError):
    """A model store is incomplete, altered or of an unknown format."""
