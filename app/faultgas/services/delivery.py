"""Takes the outbox's messages to their destinations, each destination in a task of its own."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial
from time import monotonic

from faultgas.alarms.destinations import DeliveryError, Destination
from faultgas.alarms.messages import Message
from faultgas.alarms.outbox import DestinationHealth, Outbox, Queued
from faultgas.db.engine import Database
from faultgas.services.background import Background
from faultgas.services.scheduling import Lanes
from faultgas.settings import Settings

#: How often the outbox is looked at, since any process may have added to it.
POLL_SECONDS = 0.5
#: A long digest goes to a chat in many pieces, at the pace that the chat allows.
_DIGEST_SECONDS = 300
_ENROL_SECONDS = 3600

_log = logging.getLogger(__name__)


def configured_destinations(settings: Settings) -> list[Destination]:
    """Raises InvalidInputError for a wrong setting. The libraries load only if they are needed."""
    found: list[Destination] = []
    if settings.webhook_urls:
        from faultgas.alarms.webhooks import Webhook

        for number, url in enumerate(dict.fromkeys(settings.webhook_urls), 1):
            found.append(Webhook(f"webhook {number}", url, settings.webhook_secret))
    if settings.notify_urls.strip():
        from faultgas.alarms.notifications import notifications

        found += notifications(settings.notify_urls, settings.public_url)
    return found


async def attempt(destination: Destination, messages: Sequence[Message]) -> str | None:
    """Send a message, or several as a digest. Returns what went wrong, if anything did."""
    try:
        if len(messages) == 1:
            await asyncio.wait_for(destination.send(messages[0]), destination.send_seconds)
        else:
            await asyncio.wait_for(destination.send_digest(messages), _DIGEST_SECONDS)
    except DeliveryError as error:
        return str(error)
    except TimeoutError:
        return "It did not answer in time."
    except Exception as error:  # Only its type is shown, because its text may quote the URL.
        return f"Sending failed with {type(error).__name__}."
    return None


class DeliveryService:
    def __init__(
        self, settings: Settings, database: Database, background: Background, lanes: Lanes
    ) -> None:
        self.outbox = Outbox(database)
        self._background, self._lanes = background, lanes
        for destination in configured_destinations(settings):
            self.add(destination)

    def add(self, destination: Destination, leased: bool = True) -> None:
        """Unless it is `leased`, the caller runs `deliver`, in a leased task of its own."""
        self.outbox.destinations.append(destination)
        if leased:
            task = partial(self.deliver, destination)
            self._background.register(f"deliver to {destination.name}", task)

    async def health(self) -> list[DestinationHealth]:
        return await self._lanes.reads.run(self.outbox.health)

    async def deliver(self, destination: Destination) -> None:
        """Until it is cancelled, or the database is lost."""
        enrol_at, last_error = 0.0, None
        try:
            while True:
                if monotonic() >= enrol_at:
                    await self._lanes.writes.run(partial(self.outbox.enrol, destination))
                    enrol_at = monotonic() + _ENROL_SECONDS
                due = await self._lanes.reads.run(partial(self.outbox.due, destination))
                if due:
                    error = await self._round(destination, due)
                    if error and error != last_error:
                        _log.error("A message for %s will be retried. %s", destination.name, error)
                    elif last_error and not error:
                        _log.info("Messages reach %s again.", destination.name)
                    last_error = error
                if last_error or not due:
                    await asyncio.sleep(POLL_SECONDS)
        finally:
            await destination.close()

    async def _round(self, destination: Destination, due: list[list[Queued]]) -> str | None:
        """Each sender stops at its first failure, so a dead receiver costs little."""
        waiting = iter(due)
        sent: list[Queued] = []
        failed: list[Queued] = []
        errors: list[str] = []
        # A slow receiver's round is cut short, so that a new urgent message need not wait for it.
        ends_at = monotonic() + 2

        async def sender() -> None:
            for parcel in waiting:
                error = await attempt(destination, [queued.message for queued in parcel])
                (failed if error else sent).extend(parcel)
                if error:
                    errors.append(error)
                if error or monotonic() > ends_at:
                    return

        await asyncio.gather(*(sender() for _ in range(destination.at_once)))
        error = errors[-1] if errors else None
        await self._lanes.writes.run(lambda: self.outbox.settle(destination, sent, failed, error))
        return error
