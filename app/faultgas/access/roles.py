"""What a caller may do. Each role may also do what those before it may."""

import getpass
from enum import IntEnum
from typing import NamedTuple


class Role(IntEnum):
    #: Reads `/metrics` and nothing else.
    SCRAPER = 0
    #: Reads, and diagnoses without storing.
    READER = 1
    #: Posts samples.
    GATEWAY = 2
    #: Edits, imports and acknowledges.
    ENGINEER = 3
    #: Deletes assets.
    ADMIN = 4

    @property
    def word(self) -> str:
        return self.name.lower()


class Caller(NamedTuple):
    name: str
    role: Role


#: A program on this machine, while no key is in force.
LOCAL = Caller("local", Role.ADMIN)


def command_actor() -> str:
    """Who a command acts as, in the audit. No key can have such a name."""
    try:
        return f"command:{getpass.getuser()}"
    except (KeyError, OSError):  # A container's user often has no name.
        return "command:unknown"
