"""Reading and writing the database. Nothing is opened, or made, until it is first used."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import sqlalchemy as sa
from sqlalchemy import URL, Connection, exc

from faultgas.db import formats
from faultgas.db.backend import Backend
from faultgas.db.sqlite import Sqlite
from faultgas.domain.errors import InvalidInputError, UnavailableError
from faultgas.settings import Settings

_log = logging.getLogger(__name__)
#: PostgreSQL's code for a character that the database's encoding lacks.
_UNTRANSLATABLE = "22P05"


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data_dir.absolute() / "faultgas.db"))
    try:
        url = sa.make_url(settings.database_url)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")  # The message must not repeat a URL that may hold a password.
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise InvalidInputError("FAULTGAS_DATABASE_URL must be postgresql://... or sqlite:///FILE.")


def open_backend(url: URL, wait_seconds: float) -> Backend:
    if url.drivername == "sqlite":
        return Sqlite(url, wait_seconds)
    from faultgas.db.postgresql import Postgresql  # Its driver is slow to import.

    return Postgresql(url, wait_seconds)


class Database:
    """Every outage, and every wait that is too long, is an UnavailableError."""

    def __init__(self, settings: Settings) -> None:
        self.backend = open_backend(database_url(settings), settings.database_wait_seconds)
        self._checked = self._in_outage = False
        # Once there has been a fleet, a new database in its place would pass for an empty fleet.
        self._had_a_fleet = isinstance(self.backend, Sqlite) and self.backend.exists()

    def exists(self) -> bool:
        """False only for a SQLite file that nothing has needed yet. Asking does not make it."""
        self._had_a_fleet |= isinstance(self.backend, Sqlite) and self.backend.exists()
        return self._had_a_fleet or self.backend.exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.reporting_outages():
            self._open()
            with self.backend.engine.connect() as connection:
                yield connection

    @contextmanager
    def writing(self, held: Connection | None = None) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, or else has changed nothing.

        `held` is a connection from `reading`, for a write that needs its temporary tables.
        """
        with nullcontext(held) if held else self.reading() as connection:
            connection.commit()
            with self.backend.transaction(connection):
                yield connection
            if self.backend.attach(create=False):
                raise OSError("the database's file was replaced during a write")

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def reporting_outages(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, OSError, self.backend.driver_error) as error:
            cause = getattr(error, "orig", error)
            if getattr(cause, "sqlstate", None) == _UNTRANSLATABLE:
                raise InvalidInputError(
                    "The database's encoding cannot hold one of these characters. Back the fleet "
                    "up, and restore it to a UTF8 database."
                ) from error
            if isinstance(error, exc.IntegrityError | exc.DataError):
                raise
            raise self._unavailable(cause) from error

    def _unavailable(self, cause: BaseException) -> UnavailableError:
        if isinstance(cause, TimeoutError | exc.TimeoutError) or self.backend.is_busy(cause):
            _log.warning("The database is busy: %s", cause)
            return UnavailableError("The database is busy. Try again shortly.")
        if not self._in_outage:
            _log.error("The database is unavailable: %s", cause)
        self._in_outage = True
        self._start_afresh()
        full = "full" in str(cause) or "No space" in str(cause)
        state = "The database's disk is full" if full else "The database is unavailable"
        return UnavailableError(f"{state}. /v1/diagnose still works.")

    def _start_afresh(self) -> None:
        """The database may have come back as another file or server."""
        self._checked = False
        self.close()

    def _open(self) -> None:
        if self.backend.attach(create=not self._had_a_fleet):
            self._start_afresh()
        if self._checked:
            return
        with self.backend.engine.connect() as connection:
            found = formats.stored_format(connection)
            connection.rollback()
            if not found and self._had_a_fleet:
                raise UnavailableError(
                    "The database has lost its tables. Restore a backup, or restart the service "
                    "to begin an empty fleet."
                )
            if found < formats.LATEST:
                self._migrate(connection, new=not found)
        self._checked = self._had_a_fleet = True
        self._in_outage = False

    def _migrate(self, connection: Connection, new: bool) -> None:
        with self.backend.transaction(connection):
            self.backend.begin_migration(connection, new)
            formats.migrate(connection)
