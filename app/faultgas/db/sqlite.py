"""A SQLite file, which is never made anew once it has held the fleet."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import URL, Connection


def wal_is_safe(version: tuple[int, ...]) -> bool:
    """Until these releases, a race between a write and a checkpoint could corrupt a WAL file."""
    fixed = {(3, 44): 6, (3, 50): 7}
    return version >= (3, 51, 3) or version[2] >= fixed.get((version[0], version[1]), 99)


#: A journal that is kept, unlike one that is emptied, is flushed without a change of size.
JOURNAL_MODE = "WAL" if wal_is_safe(sqlite3.sqlite_version_info) else "PERSIST"
_PRAGMAS = (
    "page_size=8192",  # A compartment's row then fits one page. Only a new file takes it.
    f"journal_mode={JOURNAL_MODE}",
    "journal_size_limit=4000000",
    "synchronous=FULL",
    "foreign_keys=ON",
    "cache_size=-8000",
    "cache_spill=OFF",  # Spilling would shut readers out for the whole of a long write.
    "temp_store=MEMORY",
)


def connect(path: Path, wait_seconds: float, mode: str = "rw") -> sqlite3.Connection:
    """Unlike a plain `sqlite3.connect`, it fails if the file is not there."""
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        wait_seconds,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )


class Sqlite:
    driver_error: type[Exception] = sqlite3.Error

    def __init__(self, url: URL, wait_seconds: float) -> None:
        self.path, self._wait = Path(str(url.database)).absolute(), wait_seconds
        # The connection that wrote last is the only one whose cache is still good.
        self.engine = sa.create_engine(
            url, creator=self._connect, pool_size=10, pool_timeout=wait_seconds, pool_use_lifo=True
        )
        self._identity: tuple[int, int] | None = None
        # SQLite's own wait polls, and so serves writers slowly and out of turn.
        self._writer = threading.Lock()

    def exists(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    def attach(self, create: bool) -> bool:
        if create and not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            sqlite3.connect(self.path).close()
        # Open connections would go on writing to a file that has been deleted or replaced.
        found = os.stat(self.path)  # noqa: PTH116 - Path.stat takes twice as long
        before, self._identity = self._identity, (found.st_dev, found.st_ino)
        return before not in (None, self._identity)

    @contextmanager
    def transaction(self, connection: Connection) -> Iterator[None]:
        if not self._writer.acquire(timeout=self._wait):
            raise TimeoutError("another write is taking too long")
        try:
            with connection.begin():
                # A read that turns into a write would fail at once if overtaken.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield
        finally:
            self._writer.release()

    def begin_migration(self, connection: Connection, new: bool) -> None:
        """A transaction here already has the file to itself, for as long as it needs."""

    def is_busy(self, error: BaseException) -> bool:
        return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY

    def _connect(self) -> sqlite3.Connection:
        connection = connect(self.path, self._wait)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection
