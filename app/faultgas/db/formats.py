"""The format of a database, and the migrations that bring it to this release's."""

import threading
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import Connection

from faultgas.db.backend import UnsuitableDatabaseError
from faultgas.domain.errors import UnavailableError

#: Each migration is a file `vN_*.py` that makes format N.
LATEST = max(
    int(script.name[1:].partition("_")[0])
    for script in (Path(__file__).parent / "migrations" / "versions").glob("v*.py")
)
VERSION_TABLE = "alembic_version"
_IN_EVERY_FORMAT = {VERSION_TABLE, "assets", "samples"}
# Alembic keeps the migration that is running in global variables.
_ALEMBIC = threading.Lock()


def stored_format(connection: Connection) -> int:
    """0 for a database that has no fleet yet. Raises if this release cannot use it."""
    tables = _IN_EVERY_FORMAT & set(sa.inspect(connection).get_table_names())
    if not tables:
        return 0
    version = ""
    if tables == _IN_EVERY_FORMAT:
        versions = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}")
        version = " ".join(versions.scalars())
    if not (version.isdecimal() and len(version) < 4):
        raise UnsuitableDatabaseError(
            f"The database has another application's tables ({', '.join(sorted(tables))}). "
            "Give faultgas a database, or a PostgreSQL schema, of its own."
        )
    if int(version) > LATEST:
        raise UnavailableError(
            f"The database is from a later release: it has format {version}, and this release "
            f"reads up to {LATEST}. Upgrade faultgas."
        )
    return int(version)


def migrate(connection: Connection, to: int = LATEST) -> None:
    """Inside a transaction that shuts out other migrations."""
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command, config

    scripts = config.Config()
    scripts.set_main_option("script_location", "faultgas.db:migrations")
    scripts.attributes["connection"] = connection
    with _ALEMBIC:
        command.upgrade(scripts, str(to))
