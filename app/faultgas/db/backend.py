"""What differs between the two kinds of database."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine

from faultgas.domain.errors import UnavailableError


class UnsuitableDatabaseError(UnavailableError):
    """The database answers, but no retry will make it fit to hold the fleet."""


class Backend(Protocol):
    engine: Engine
    #: The errors of the driver, for those who use it directly.
    driver_error: type[Exception]

    def exists(self) -> bool:
        """False if the database has yet to be made. Asking makes nothing."""

    def attach(self, create: bool) -> bool:
        """Called before each use. True if this is not the database that was used before."""

    def transaction(self, connection: Connection) -> AbstractContextManager[object]:
        """A transaction that may write."""

    def begin_migration(self, connection: Connection, new: bool) -> None:
        """Shut out other migrations until this transaction ends, and let it take its time."""

    def is_busy(self, error: BaseException) -> bool:
        """Whether the driver's error only says that a wait was too long."""
