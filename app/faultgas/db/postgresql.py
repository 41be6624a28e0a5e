"""A PostgreSQL database, on which no wait is without a limit."""

from contextlib import AbstractContextManager
from typing import Any, cast

import psycopg
import sqlalchemy as sa
from psycopg import errors
from sqlalchemy import URL, Connection

from faultgas.db.backend import UnsuitableDatabaseError

#: For connecting, and for the ping that comes before each use of a connection.
ANSWER_SECONDS = 3
#: A statement may take this many times as long as a wait for a lock.
STATEMENT_WAITS = 3
#: For each statement of a migration, a backup or a restore.
LONG_WORK_SECONDS = 3600

_MIGRATION_LOCK = 0x6661756C74676173  # "faultgas"
_DEFAULTS = {
    "connect_timeout": str(ANSWER_SECONDS),
    "tcp_user_timeout": "10000",
    "keepalives_idle": "10",
    "application_name": "faultgas",
}


class _TimedConnection(psycopg.Connection[Any]):
    """A frozen server's kernel still answers, so neither its limits nor TCP's ever run out."""

    seconds: float = ANSWER_SECONDS

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or self.seconds)
        except psycopg.OperationalError as error:
            if error.sqlstate is None:  # The server has not answered, and yet may.
                self.pgconn.finish()
            raise


def allow_long_work(connection: Connection) -> None:
    """Until the transaction ends."""
    cast(_TimedConnection, connection.connection.dbapi_connection).seconds = LONG_WORK_SECONDS
    connection.exec_driver_sql(f"SET LOCAL statement_timeout = '{LONG_WORK_SECONDS}s'")


class Postgresql:
    driver_error: type[Exception] = psycopg.Error

    def __init__(self, url: URL, wait_seconds: float) -> None:
        self._wait = wait_seconds
        # With UTF-8 on the wire, a SQL_ASCII database keeps any text as it is.
        query = {**_DEFAULTS, **url.query, "client_encoding": "utf8"}
        self.engine = sa.create_engine(
            url.set(query=query),
            # Row locks keep writers apart. A stricter level would fail them instead.
            isolation_level="READ COMMITTED",
            pool_size=10,
            pool_timeout=wait_seconds,
            pool_pre_ping=True,
        )
        sa.event.listen(self.engine, "do_connect", self._connect)
        sa.event.listen(self.engine, "checkout", self._allow_a_statement)
        sa.event.listen(self.engine, "checkin", self._allow_a_ping)

    def exists(self) -> bool:
        return True

    def attach(self, create: bool) -> bool:
        return False

    def transaction(self, connection: Connection) -> AbstractContextManager[object]:
        return connection.begin()

    def begin_migration(self, connection: Connection, new: bool) -> None:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if new and encoding not in ("UTF8", "SQL_ASCII"):
            raise UnsuitableDatabaseError(
                f"The database's encoding is {encoding}, which cannot hold every name. Make one "
                "with: CREATE DATABASE faultgas ENCODING 'UTF8' TEMPLATE template0"
            )
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        allow_long_work(connection)

    def is_busy(self, error: BaseException) -> bool:
        return isinstance(
            error, errors.LockNotAvailable | errors.QueryCanceled | errors.DeadlockDetected
        )

    def _connect(self, dialect: object, record: object, arguments: Any, options: Any) -> object:
        connection = _TimedConnection.connect(*arguments, **options)
        connection.execute(
            f"SET lock_timeout = {self._wait * 1000:.0f};"
            f"SET statement_timeout = {STATEMENT_WAITS * self._wait * 1000:.0f};"
            # Frees the locks of a replica that has frozen.
            "SET idle_in_transaction_session_timeout = '10min'"
        )
        connection.commit()
        return connection

    def _allow_a_statement(self, connection: _TimedConnection, *_: object) -> None:
        connection.seconds = STATEMENT_WAITS * self._wait + ANSWER_SECONDS

    def _allow_a_ping(self, connection: _TimedConnection | None, *_: object) -> None:
        if connection is not None:
            connection.seconds = ANSWER_SECONDS
