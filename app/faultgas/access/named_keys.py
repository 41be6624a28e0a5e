"""Keys that have a name and a role. Only their digests are stored."""

import re
import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import exc

from faultgas.access import audit
from faultgas.access.keys import digest
from faultgas.access.roles import LOCAL, Caller, Role
from faultgas.db.access_tables import named_keys
from faultgas.db.engine import Database
from faultgas.db.schema import from_ticks, ticks_now
from faultgas.domain.errors import ConflictError, InvalidInputError, NotFoundError

#: An instance trusts what it has read of the keys for this long.
TRUST_SECONDS = 1.0

_NAME = re.compile(r"\w([\w .@'-]{0,62}[\w.])?")
#: The audit gives these names to callers that have no named key.
_RESERVED = {LOCAL.name, "generated key", "metrics key", "faultgas", "modbus", "mqtt"}


class NamedKey(NamedTuple):
    name: str
    role: Role
    added_at: datetime
    revoked_at: datetime | None
    digest: bytes


class KeyRing(NamedTuple):
    """What an instance needs to know of the named keys."""

    #: True once there has been one, so that revoking the last does not let everybody in.
    in_force: bool
    callers: Mapping[bytes, Caller]


class NamedKeys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, role: Role, actor: str) -> str:
        """The new key, which cannot be read back."""
        if not _NAME.fullmatch(name):
            raise InvalidInputError(
                "A key's name is up to 64 letters, digits, spaces and . _ - @ ' "
                "and starts with a letter or a digit."
            )
        if name.casefold() in _RESERVED:
            raise InvalidInputError(f"The audit uses the name {name!r} already. Choose another.")
        # The prefix tells a secret scanner what it has found, and keeps a "-" from the front.
        key = f"fg_{secrets.token_urlsafe(32)}"
        described = {"name": name, "role": role.word}
        stored = {"digest": digest(key.encode()).hex(), "added_at": ticks_now()}
        try:
            with self._database.writing() as connection:
                connection.execute(named_keys.insert(), described | stored)
                audit.record(connection, [audit.Entry(actor, "key.added", after=described)])
        except exc.IntegrityError:
            raise ConflictError(f"There is a key named {name!r}. Revoke it first.") from None
        return key

    def revoke(self, name: str, actor: str) -> None:
        revoking = (
            named_keys.update()
            .where(named_keys.c.name == name, named_keys.c.revoked_at.is_(None))
            .values(revoked_at=ticks_now())
            .returning(named_keys.c.role)
        )
        with self._database.writing() as connection:
            role = connection.scalar(revoking) if _NAME.fullmatch(name) else None
            if role is None:
                raise NotFoundError(f"No key in use is named {name!r}.")
            before = {"name": name, "role": role}
            audit.record(connection, [audit.Entry(actor, "key.revoked", before=before)])

    def every_key(self) -> list[NamedKey]:
        """Oldest first, with those that are revoked."""
        if not self._database.exists():
            return []
        with self._database.reading() as connection:
            rows = connection.execute(named_keys.select().order_by(named_keys.c.added_at)).all()
        return [
            NamedKey(
                row.name,
                Role[row.role.upper()],
                from_ticks(row.added_at),
                row.revoked_at and from_ticks(row.revoked_at),
                bytes.fromhex(row.digest),
            )
            for row in rows
        ]

    def ring(self) -> KeyRing:
        keys = self.every_key()
        in_use = {key.digest: Caller(key.name, key.role) for key in keys if not key.revoked_at}
        return KeyRing(bool(keys), in_use)
