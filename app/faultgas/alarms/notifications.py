"""Email and chat, through Apprise."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from apprise import Apprise, NotifyFormat, NotifyType, OverflowMode
from apprise.utils.parse import parse_urls

from faultgas.alarms.destinations import DeliveryError, Destination
from faultgas.alarms.messages import Message, worded
from faultgas.domain.errors import InvalidInputError

#: Apprise's log may quote a URL, so it is kept out of ours. `faultgas notify` shows it.
apprise_log = logging.getLogger("apprise")
apprise_log.propagate = False

_TYPES = {"urgent": NotifyType.FAILURE, None: NotifyType.INFO}
# Apprise escapes text for the services that it knows to take markup, but Discord, Mattermost and
# others find mentions, links and emphasis in plain text too. A zero-width space breaks the first
# two, and look-alikes stand for the third.
_INERT = str.maketrans(
    {"@": "@\u200b", "<": "<\u200b", "]": "]\u200b", "*": "∗", "~": "∼", "`": "ˋ", "|": "∣"}
)


class Notification(Destination):
    at_once = 1
    digest_over = 10
    # Longer than Apprise's own limits on each step, since its thread cannot be stopped.
    send_seconds = 120

    def __init__(self, number: int, url: str, public_url: str) -> None:
        service = Apprise.instantiate(url)
        if service is None:
            raise InvalidInputError(f"FAULTGAS_NOTIFY_URLS: Apprise cannot use URL {number}.")
        super().__init__("notify", f"notify {number} ({service.service_name})", url)
        if "overflow=" not in url:  # A chat would refuse a long digest at every attempt.
            service.overflow_mode = OverflowMode.SPLIT
        self._apprise, self._public_url = Apprise(service), public_url
        self._email = url.lower().startswith("mailto")
        # A thread of its own, so that a server that hangs holds up nothing else.
        self._thread = ThreadPoolExecutor(1)

    async def send(self, message: Message) -> None:
        await self.send_digest([message])

    async def send_digest(self, messages: Sequence[Message]) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._notify, messages)

    def _notify(self, messages: Sequence[Message]) -> None:
        title, text, asking = worded(messages, self._public_url)
        # In a header, "=?" would begin an encoded word.
        title = " ".join(title.split()).replace("=?", "= ?")
        if not self._email:
            title, text = title.translate(_INERT), text.translate(_INERT)
        kind = _TYPES.get(asking, NotifyType.WARNING)
        if not self._apprise.notify(text, title, kind, body_format=NotifyFormat.TEXT):
            raise DeliveryError("It did not take the message. `faultgas notify test` says why.")


def notifications(urls: str, public_url: str) -> list[Notification]:
    listed = dict.fromkeys(parse_urls(urls))  # type: ignore[no-untyped-call]
    return [Notification(number, url, public_url) for number, url in enumerate(listed, 1)]
