"""Who a key belongs to.

Named keys are read from the database about twice a second while requests come, and never for one
request alone.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from faultgas.access.key_copy import KeyCopy
from faultgas.access.keys import configured_keys, digest
from faultgas.access.named_keys import TRUST_SECONDS, KeyRing, NamedKeys
from faultgas.access.roles import Caller, Role
from faultgas.db.engine import Database
from faultgas.domain.errors import UnavailableError
from faultgas.settings import Settings

#: How long a request that needs no database waits for one that is slow to give the keys.
_SHORT_WAIT = 0.25
#: The same, when this instance knows nothing of the keys yet.
_FIRST_WAIT = 5.0
_NO_KEYS = KeyRing(False, {})


class KeyService:
    """A `stateless` request needs no database, and makes do with the keys as last read if the
    database is away. Any other gets an UnavailableError then."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self._configured = configured_keys(settings)
        self._any_configured = any(c.role > Role.SCRAPER for c in self._configured.values())
        self._named = NamedKeys(database)
        self._copy = KeyCopy(settings)
        self._ring = self._copy.read() or _NO_KEYS
        self._wait = _SHORT_WAIT if self._ring.in_force else _FIRST_WAIT
        # A thread of its own, so that queries cannot hold up the check of a key.
        self._thread = ThreadPoolExecutor(1)
        self._reading: asyncio.Future[UnavailableError | None] | None = None
        self._read_again_at = self._trusted_until = self._wait_until = 0.0

    async def required(self, stateless: bool = False) -> bool:
        """Whether keys are in force. If not, this machine's programs need none."""
        if self._any_configured or self._ring.in_force:
            return True
        if monotonic() > self._read_again_at:
            await self._refresh(stateless)
        return self._ring.in_force

    async def identify(self, key: bytes, stateless: bool = False) -> Caller | None:
        wanted = digest(key)
        if caller := self._configured.get(wanted):
            return caller
        if monotonic() > self._read_again_at:
            try:
                await self._refresh(stateless)
            except UnavailableError:
                # A 401 makes a gateway give up, so it is only for a key that cannot be a named one.
                if self._ring.in_force or not self._trusted_until:
                    raise
        return self._ring.callers.get(wanted)

    def close(self) -> None:
        self._thread.shutdown()

    async def _refresh(self, stateless: bool) -> None:
        now = monotonic()
        if self._reading is None or self._reading.done():
            if stateless and self._trusted_until < now < self._wait_until:
                return  # The last try has only just failed.
            self._wait_until = now + self._wait
            self._reading = asyncio.get_running_loop().run_in_executor(self._thread, self._read)
        if now < self._trusted_until:
            return
        if not stateless:
            if error := await asyncio.shield(self._reading):
                raise UnavailableError(str(error))
        elif now < self._wait_until:
            await asyncio.wait([self._reading], timeout=self._wait_until - now)

    def _read(self) -> UnavailableError | None:
        started = monotonic()
        try:
            ring = self._named.ring()
        except UnavailableError as error:
            return error
        finally:
            self._wait, self._wait_until = _SHORT_WAIT, min(self._wait_until, started + _SHORT_WAIT)
        # A database that has lost its keys does not take them out of force.
        ring = KeyRing(ring.in_force or self._ring.in_force, ring.callers)
        if ring != self._ring:
            self._ring = ring
            self._copy.write(ring)
        self._read_again_at = started + TRUST_SECONDS / 2
        self._trusted_until = started + TRUST_SECONDS
        return None
