"""Leases, by which one process among all workers and replicas does each task."""

import secrets
from collections.abc import Collection

import sqlalchemy as sa

from faultgas.db.alarm_tables import leases
from faultgas.db.engine import Database
from faultgas.db.upsert import upsert

# Ticks by the database's clock, because those of the replicas may differ.
_NOW = {
    "sqlite": "CAST((julianday('now') - 2440587.5) * 86400e6 AS INTEGER)",
    "postgresql": "CAST(extract(epoch FROM clock_timestamp()) * 1e6 AS BIGINT)",
}


class Leases:
    def __init__(self, database: Database) -> None:
        self._database, self._holder = database, secrets.token_hex(8)

    def claim(self, tasks: Collection[str], seconds: float) -> set[str]:
        """Renew or take what can be had of these tasks' leases, and return those now held."""
        with self._database.writing() as connection:
            now = sa.literal_column(_NOW[connection.dialect.name], sa.BigInteger)
            lease = {"holder": self._holder, "expires_at": now + int(seconds * 1e6)}
            # A lease that ends far ahead was taken before the clock was set back.
            lapsed = ~leases.c.expires_at.between(now, now + int(2 * seconds * 1e6))
            claiming = (
                upsert(connection, leases)
                .values([{"task": task, **lease} for task in sorted(tasks)])
                .on_conflict_do_update(
                    index_elements=["task"],
                    set_=lease,
                    where=(leases.c.holder == self._holder) | lapsed,
                )
            )
            return set(connection.scalars(claiming.returning(leases.c.task)))

    def release(self) -> None:
        with self._database.writing() as connection:
            connection.execute(leases.delete().where(leases.c.holder == self._holder))
