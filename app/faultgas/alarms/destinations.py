"""Where messages go. Only the settings name a destination, and its URL is never shown."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence

from faultgas.alarms.messages import Message


class DeliveryError(Exception):
    """A message was not taken. The text is logged and shown, so it holds nothing of the URL."""


class Destination(ABC):
    #: How many assets' messages may be under way together.
    at_once = 4
    #: The time that the receiver has for one message.
    send_seconds = 15
    #: With more than this waiting, they go to `send_digest`. None for a program, which wants all.
    digest_over: int | None = None

    def __init__(self, kind: str, name: str, url: str) -> None:
        self.kind, self.name = kind, name
        # Slow to compute, because the URL may hold a password that can be guessed.
        digest = hashlib.scrypt(url.encode(), salt=b"faultgas", n=2**14, r=8, p=1, dklen=8)
        #: What its messages are queued under.
        self.key = f"{kind}:{digest.hex()}"

    @abstractmethod
    async def send(self, message: Message) -> None:
        """Return once the receiver has it, or raise DeliveryError."""

    async def send_digest(self, messages: Sequence[Message]) -> None:
        for message in messages:
            await self.send(message)

    async def close(self) -> None:  # noqa: B027 (most have nothing to close)
        """Let go of any connection. It may be used again."""
