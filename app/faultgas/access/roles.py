"""What a caller may do. Each role may also do what those before it may."""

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


class Caller(NamedTuple):
    name: str
    role: Role


#: A program on this machine, while no key is in force.
LOCAL = Caller("local", Role.ADMIN)
