"""The failures that users are told about. The API and the commands each render them once."""

from typing_extensions import TypedDict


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
