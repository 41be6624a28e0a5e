"""Backups. Each is one SQLite file, whichever kind of database it came from or goes to.

A backup keeps the format that its database had, so one taken before an upgrade is still fit for
the release before.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection, exc

from faultgas.db import copying, formats
from faultgas.db.backend import UnsuitableDatabaseError
from faultgas.db.engine import Database
from faultgas.db.sqlite import Sqlite, connect
from faultgas.domain.errors import ConflictError, InvalidInputError, NotFoundError

#: A backup would rather wait than fail.
WAIT_SECONDS = 120
#: What SQLite keeps beside a file. Left beside another file, they would be applied to it.
_COMPANIONS = ("-journal", "-wal", "-shm")


class Contents(NamedTuple):
    format: int
    #: The number in each table.
    rows: dict[str, int]


def back_up(database: Database, target: Path, replace: bool = False) -> Contents:
    """The database as it stood at one moment. The file appears only once it is verified."""
    backend = database.backend
    if not database.exists():
        raise NotFoundError(_no_fleet(database))
    if target.exists() and not replace:
        raise ConflictError(f"{target} exists. Choose another name, or give --replace.")
    if isinstance(backend, Sqlite) and target.exists() and target.samefile(backend.path):
        raise ConflictError(f"{target} is the database itself. Choose another name.")
    with _replacing(target) as draft, database.reporting_outages():
        if isinstance(backend, Sqlite):
            _copy_file(backend.path, draft)
        else:
            _copy_from_server(database, draft)
        return verify(draft)


def restore(database: Database, source: Path, replace: bool = False) -> Contents:
    """Make the database what the backup holds, or else leave it as it was."""
    contents, backend = verify(source), database.backend
    if not replace and _holds_data(database):
        raise ConflictError(
            "The database already holds data. Back it up, and give --replace to overwrite it."
        )
    if isinstance(backend, Sqlite):
        database.close()
        backend.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with _replacing(backend.path) as draft, database.reporting_outages():
            _copy_file(source, draft)
            verify(draft)
    else:
        with database.reporting_outages():
            _copy_to_server(source, database, contents.format)
    return contents


def verify(path: Path) -> Contents:
    """What a backup holds, once every page and reference in it has been checked."""
    if not path.is_file():
        raise NotFoundError(f"There is no file {path}.")
    try:
        with _opened(path) as connection:
            version = formats.stored_format(connection)
            sound = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok"
            if not sound or connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise InvalidInputError(f"{path} is damaged.")
            contents = Contents(version, copying.count_rows(connection))
    except exc.DBAPIError as error:
        raise InvalidInputError(f"{path} is damaged, or is not a backup: {error.orig}.") from error
    except UnsuitableDatabaseError as error:
        raise InvalidInputError(f"{path} is not a backup of faultgas.") from error
    if not version:
        raise InvalidInputError(f"{path} is empty. It is not a backup.")
    return contents


def _no_fleet(database: Database) -> str:
    where = database.backend.engine.url.set(query={})
    return f"There is no fleet in {where}. Check FAULTGAS_DATA_DIR and FAULTGAS_DATABASE_URL."


def _holds_data(database: Database) -> bool:
    if not database.exists():
        return False
    try:
        with database.backend.engine.connect() as connection:
            return bool(formats.stored_format(connection)) and copying.has_data(connection)
    except exc.DBAPIError:
        if isinstance(database.backend, Sqlite):
            return True  # A damaged file may still hold what nothing else does.
        with database.reporting_outages():
            raise


def _copy_file(source: Path, target: Path) -> None:
    with (
        closing(connect(source, WAIT_SECONDS)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        # Holding a read first bounds the wait, which `backup` would repeat for ever.
        original.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
        # Writers may be waiting for this, so the copy is flushed to disk only afterwards.
        copy.execute("PRAGMA synchronous=OFF")
        original.backup(copy)
        original.rollback()
        copy.execute("PRAGMA journal_mode=DELETE")  # One file, with no log beside it.


def _copy_from_server(database: Database, target: Path) -> None:
    from faultgas.db.postgresql import allow_long_work

    snapshot = database.backend.engine.execution_options(isolation_level="REPEATABLE READ")
    with snapshot.connect() as source, _opened(target) as copy:
        allow_long_work(source)
        if not (version := formats.stored_format(source)):
            raise NotFoundError(_no_fleet(database))
        copy.exec_driver_sql("BEGIN")
        formats.migrate(copy, version)
        copying.copy_rows(source, copy, copying.tables_of(copy))
        copy.commit()


def _copy_to_server(source: Path, database: Database, version: int) -> None:
    backend = database.backend
    with _opened(source) as backup, backend.engine.begin() as target:
        backend.begin_migration(target, new=True)
        if stored := formats.stored_format(target):
            # The database may hold other tables too, so only those of that format are dropped.
            for name in _table_names(stored):
                target.exec_driver_sql(f'DROP TABLE IF EXISTS "{name}" CASCADE')
        formats.migrate(target, version)
        copying.copy_rows(backup, target, copying.tables_of(backup))


def _table_names(version: int) -> list[str]:
    with sa.create_engine("sqlite://").connect() as scratch:
        formats.migrate(scratch, version)
        return sa.inspect(scratch).get_table_names()


@contextmanager
def _opened(path: Path) -> Iterator[Connection]:
    engine = sa.create_engine(
        "sqlite://", creator=lambda: connect(path, WAIT_SECONDS), poolclass=sa.NullPool
    )
    with engine.connect() as connection:
        yield connection


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A private draft, which takes the target's place if the block ends well."""
    handle, name = tempfile.mkstemp(".partial", f".{target.name}.", target.parent)
    draft = Path(name)
    try:
        yield draft
        os.fsync(handle)
        for suffix in _COMPANIONS:
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        draft.replace(target)
    finally:
        os.close(handle)
        draft.unlink(missing_ok=True)
