"""Connections to SQLite or PostgreSQL. Nothing is opened until the fleet is first used."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import URL, Connection, exc

from faultgas.domain.errors import InvalidInputError, UnavailableError
from faultgas.settings import Settings

#: How long a write waits for another before it gives up with a 503.
LOCK_SECONDS = 30
_MIGRATION_LOCK = 0x6661756C74676173  # "faultgas"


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


def wal_is_safe(version: tuple[int, ...]) -> bool:
    """Until these releases, a race between a write and a checkpoint could corrupt a WAL file."""
    fixed = {(3, 44): 6, (3, 50): 7}
    return version >= (3, 51, 3) or version[2] >= fixed.get((version[0], version[1]), 99)


def _prepare_sqlite(connection: sqlite3.Connection, record: object) -> None:
    journal = "WAL" if wal_is_safe(sqlite3.sqlite_version_info) else "TRUNCATE"
    # Spilling the cache would shut readers out for the whole of a long import.
    for pragma in (
        f"journal_mode={journal}",
        "synchronous=FULL",
        "foreign_keys=ON",
        "cache_spill=OFF",
    ):
        connection.execute(f"PRAGMA {pragma}")


class Database:
    def __init__(self, settings: Settings) -> None:
        self._url = database_url(settings)
        self._sqlite = self._url.drivername == "sqlite"
        arguments: dict[str, Any] = {"timeout": LOCK_SECONDS, "isolation_level": None}
        if not self._sqlite:
            arguments = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
        self._engine = sa.create_engine(
            self._url, connect_args=arguments, pool_size=10, pool_pre_ping=not self._sqlite
        )
        if self._sqlite:
            sa.event.listen(self._engine, "connect", _prepare_sqlite)
        self._migrated = False
        self._migrating = threading.Lock()
        # SQLite's own wait polls, and so serves writers slowly and out of turn.
        self._writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._reporting_outages():
            self._migrate()
            with self._engine.connect() as connection:
                yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, or else has changed nothing."""
        with self._reporting_outages():
            self._migrate()
            with self._transaction() as connection:
                yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        turn: AbstractContextManager[object] = self._writer if self._sqlite else nullcontext()
        with turn, self._engine.begin() as connection:
            if self._sqlite:  # A read that turns into a write would fail at once if overtaken.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _reporting_outages(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
            if isinstance(error, exc.IntegrityError | exc.DataError):
                raise
            cause = getattr(error, "orig", error)
            logging.getLogger(__name__).error("The database is unavailable: %s", cause)
            # The database may come back as another file or server, so start afresh.
            self._migrated = False
            self._engine.dispose()
            state = "disk is full" if "full" in str(cause) or "No space" in str(cause) else None
            detail = f"The database's {state}" if state else "The database is unavailable"
            raise UnavailableError(f"{detail}. /v1/diagnose still works.") from error

    def _migrate(self) -> None:
        if self._migrated:
            return
        # Alembic is slow to import, and a service that only diagnoses never needs it.
        from alembic import command, config, util

        with self._migrating:
            if self._migrated:
                return
            if self._sqlite:
                Path(str(self._url.database)).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            scripts = config.Config()
            scripts.set_main_option("script_location", "faultgas.db:migrations")
            with self._transaction() as connection:
                if not self._sqlite:
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                scripts.attributes["connection"] = connection
                try:
                    command.upgrade(scripts, "head")
                except util.CommandError as error:
                    raise UnavailableError(
                        f"The database is from a later release: {error}"
                    ) from error
            self._migrated = True
