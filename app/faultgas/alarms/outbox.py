"""Messages that wait for their destinations. A row goes only once its receiver has it."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection
from typing_extensions import TypedDict

from faultgas.alarms.destinations import Destination
from faultgas.alarms.messages import Message
from faultgas.db.alarm_tables import destinations, outbox
from faultgas.db.bulk import Bulk, in_batches
from faultgas.db.engine import Database
from faultgas.db.schema import from_ticks, ticks_now, to_ticks
from faultgas.db.upsert import upsert
from faultgas.fleet.paging import Row

#: The wait after a message's first failure. It doubles with each further one, up to the longest.
FIRST_RETRY = timedelta(seconds=1)
LONGEST_RETRY = timedelta(seconds=60)
#: A destination that no instance has had in its settings for this long is forgotten.
FORGET_AFTER = timedelta(days=7)

_QUEUE = Bulk.insert(outbox, outbox.c.keys()[1:])
_ROUND = 64
_DIGEST = 10_000


class Queued(NamedTuple):
    row: int
    attempts: int
    message: Message


class DestinationHealth(TypedDict):
    name: str
    kind: str
    #: The messages that wait for it, and since when.
    pending: int
    oldest_pending_at: datetime | None
    #: A message has failed, and has not got through since.
    failing: bool
    #: The last failure, and the last success.
    error: str | None
    failed_at: datetime | None
    delivered_at: datetime | None


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database
        #: Those of this process's settings.
        self.destinations: list[Destination] = []

    def put(self, connection: Connection, messages: Iterable[tuple[Message, int]]) -> None:
        """Queue messages, each with its urgency, in the transaction that gives rise to them.

        They also go to the destinations that only the database knows, because a command may run
        without the service's settings. With no destination, `messages` is not read.
        """
        keys = {destination.key for destination in self.destinations}
        keys.update(connection.scalars(sa.select(destinations.c.key)))
        now = ticks_now()
        rows = [
            (key, asset, urgency, message_id, body.decode(), now, 0, 0)
            for (message_id, asset, body), urgency in (messages if keys else ())
            for key in keys
        ]
        _QUEUE.run(connection, rows)

    def enrol(self, destination: Destination) -> None:
        """Make a destination known to every process.

        A new one takes over the backlog of one of its kind that has left the settings: that is a
        corrected URL or a changed password.
        """
        now = ticks_now()
        mine = {known.key for known in self.destinations}
        with self._database.writing() as connection:
            stored = set(connection.scalars(sa.select(destinations.c.key)))
            connection.execute(
                upsert(connection, destinations)
                .values(key=destination.key, configured_at=now)
                .on_conflict_do_update(index_elements=["key"], set_={"configured_at": now})
            )
            if destination.key not in stored:
                left = {key for key in stored - mine if key.startswith(f"{destination.kind}:")}
                for key in left:
                    _copy_backlog(connection, key, destination.key)

    def forget_the_gone(self) -> None:
        """Drop the destinations that left the settings long ago, and what was kept for them."""
        mine = {known.key for known in self.destinations}
        long_ago = destinations.c.configured_at < ticks_now() - to_ticks(FORGET_AFTER)
        with self._database.writing() as connection:
            connection.execute(
                destinations.delete().where(long_ago, destinations.c.key.not_in(mine))
            )
            unknown = outbox.c.destination.not_in(sa.select(destinations.c.key))
            gone = outbox.c.destination.not_in(mine)
            connection.execute(outbox.delete().where(unknown, gone))

    def due(self, destination: Destination) -> list[list[Queued]]:
        """What to send next, the most urgent first. Each list goes as one: a message, or a digest.

        An asset's next message is due only when those before it have gone.
        """
        own = outbox.c.destination == destination.key
        queues = (
            sa.select(
                sa.func.min(outbox.c.id).label("first"),
                sa.func.min(outbox.c.urgency).label("urgency"),
                sa.func.count().label("length"),
            )
            .where(own)
            .group_by(outbox.c.asset)
            .subquery()
        )
        now = ticks_now()
        # A time far ahead was set before the clock was put back.
        is_due = ~outbox.c.due_at.between(now, now + 2 * to_ticks(LONGEST_RETRY))
        firsts = (
            sa.select(outbox, queues.c.length)
            .join(queues, queues.c.first == outbox.c.id)
            .where(is_due)
            .order_by(queues.c.urgency, outbox.c.attempts, outbox.c.id)
            .limit(_ROUND)
        )
        with self._database.reading() as connection:
            rows = connection.execute(firsts).all()
            most = destination.digest_over
            if most and sum(row.length for row in rows) > most:
                waiting = outbox.select().where(own).order_by(outbox.c.id).limit(_DIGEST)
                return [[_queued(row) for row in connection.execute(waiting)]]
        return [[_queued(row)] for row in rows]

    def settle(
        self,
        destination: Destination,
        sent: Collection[Queued],
        failed: Collection[Queued],
        error: str | None,
    ) -> None:
        now = ticks_now()
        this_row = outbox.c.id == sa.bindparam("row")
        health: dict[str, object] = {}
        with self._database.writing() as connection:
            if sent:
                # SQLite uses a number again once its row has gone, which another holder may cause.
                same = outbox.c.message_id == sa.bindparam("message")
                done = [{"row": queued.row, "message": queued.message.id} for queued in sent]
                connection.execute(outbox.delete().where(this_row, same), done)
                health |= {"delivered_at": now}
            if failed:
                later = [
                    {"row": row, "attempts": attempts + 1, "due_at": now + _wait(attempts)}
                    for row, attempts, _ in failed
                ]
                connection.execute(outbox.update().where(this_row), later)
                health |= {"failed_at": now, "error": error}
            own = destinations.c.key == destination.key
            connection.execute(destinations.update().where(own).values(health))

    def health(self) -> list[DestinationHealth]:
        backlog = sa.select(
            outbox.c.destination,
            sa.func.count(),
            sa.func.min(outbox.c.queued_at),
            sa.func.max(outbox.c.attempts),
        ).group_by(outbox.c.destination)
        waiting, last = {}, {}
        if self.destinations and self._database.exists():
            with self._database.reading() as connection:
                waiting = {row[0]: row[1:] for row in connection.execute(backlog)}
                last = {row.key: row._asdict() for row in connection.execute(destinations.select())}
        found = []
        for destination in self.destinations:
            pending, oldest, attempts = waiting.get(destination.key, (0, None, 0))
            stored = last.get(destination.key, {})
            found.append(
                DestinationHealth(
                    name=destination.name,
                    kind=destination.kind,
                    pending=pending,
                    oldest_pending_at=_time(oldest),
                    failing=attempts > 0,
                    error=stored.get("error"),
                    failed_at=_time(stored.get("failed_at")),
                    delivered_at=_time(stored.get("delivered_at")),
                )
            )
        return found


def _copy_backlog(connection: Connection, old: str, new: str) -> None:
    """Both backlogs, in the order in which they were queued, become the new destination's."""
    both = outbox.select().where(outbox.c.destination.in_([old, new])).order_by(outbox.c.id)
    rows = connection.execute(both.with_for_update()).all()
    for own in in_batches([row.id for row in rows if row.destination == new]):
        connection.execute(outbox.delete().where(outbox.c.id.in_(own)))
    copies = {
        row.message_id: (new, row.asset, row.urgency, row.message_id, row.body, row.queued_at, 0, 0)
        for row in rows
    }
    _QUEUE.run(connection, list(copies.values()))


def _queued(row: Row) -> Queued:
    return Queued(row.id, row.attempts, Message(row.message_id, row.asset, row.body.encode()))


def _wait(attempts: int) -> int:
    return to_ticks(min(FIRST_RETRY * (1 << min(attempts, 16)), LONGEST_RETRY))


def _time(ticks: int | None) -> datetime | None:
    return None if ticks is None else from_ticks(ticks)
