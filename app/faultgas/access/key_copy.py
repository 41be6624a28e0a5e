"""A copy of the named keys' digests beside the service, for when it starts without its database.

It lets known keys diagnose then, and it says that keys are in force whatever became of the
database.
"""

import logging
import os
import tempfile
from pathlib import Path

import msgspec

from faultgas.access.keys import digest
from faultgas.access.named_keys import KeyRing
from faultgas.access.roles import Caller
from faultgas.db.engine import database_url
from faultgas.settings import Settings


class KeyCopy:
    def __init__(self, settings: Settings) -> None:
        # Services with different databases may share a folder, and a folder may be moved.
        name = "named-keys.json"
        if settings.database_url:
            url = database_url(settings)
            place = f"{url.host}:{url.port}/{url.database}"
            name = f"named-keys-{digest(place.encode()).hex()[:8]}.json"
        self.path = settings.data_dir / name

    def read(self) -> KeyRing | None:
        try:
            callers = msgspec.json.decode(self.path.read_bytes(), type=dict[bytes, Caller])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, msgspec.DecodeError):
            callers = {}
        return KeyRing(True, callers)

    def write(self, ring: KeyRing) -> None:
        folder = self.path.parent
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            handle, draft = tempfile.mkstemp(dir=folder)
            with os.fdopen(handle, "wb") as file:
                file.write(msgspec.json.encode(ring.callers))
            Path(draft).replace(self.path)
        except OSError as error:
            logging.getLogger(__name__).warning("The named keys' copy was not kept: %s", error)
