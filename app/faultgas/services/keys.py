"""Who a key belongs to."""

from faultgas.access.keys import configured_keys, digest
from faultgas.access.roles import Caller, Role
from faultgas.settings import Settings


class KeyService:
    def __init__(self, settings: Settings) -> None:
        self._callers = configured_keys(settings)
        self._required = any(caller.role > Role.SCRAPER for caller in self._callers.values())

    async def required(self) -> bool:
        """Whether keys are in force. If not, this machine's programs need none."""
        return self._required

    async def identify(self, key: bytes) -> Caller | None:
        return self._callers.get(digest(key))
