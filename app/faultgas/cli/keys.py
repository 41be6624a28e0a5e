"""`faultgas keys`: adds, lists and revokes named keys."""

import argparse
import sys
import time
from contextlib import closing

from faultgas.access.key_copy import KeyCopy
from faultgas.access.named_keys import TRUST_SECONDS, NamedKey, NamedKeys
from faultgas.access.roles import Role, command_actor
from faultgas.db.engine import Database, database_url
from faultgas.settings import Settings

_ROLES = {role.word: role for role in Role if role >= Role.READER}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    add = actions.add_parser("add", help="make a key, and print it this once")
    add.add_argument("name", metavar="NAME", help="who holds it; the audit shows this name")
    add.add_argument(
        "--role",
        required=True,
        choices=_ROLES,
        help="a reader reads and diagnoses; a gateway also posts samples; an engineer also edits, "
        "imports and acknowledges; an admin also deletes assets",
    )
    actions.add_parser("list", help="show the keys' names and roles")
    revoke = actions.add_parser("revoke", help="stop a key from working, with no restart")
    revoke.add_argument("name", metavar="NAME")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    with closing(Database(settings)) as database:
        keys = NamedKeys(database)
        if arguments.action == "list":
            _show(keys.every_key())
            return 0
        if arguments.action == "add":
            first = not keys.every_key()
            print(keys.add(arguments.name, _ROLES[arguments.role], command_actor()), flush=True)
            if first:  # Run in another folder, the command would have made another database.
                where = database_url(settings).database
                print(f"Every service that uses {where} needs keys from now on.", file=sys.stderr)
        else:
            keys.revoke(arguments.name, command_actor())
        KeyCopy(settings).write(keys.ring())
    time.sleep(TRUST_SECONDS)  # So that it holds in every instance when the command ends.
    return 0


def _show(keys: list[NamedKey]) -> None:
    if not keys:
        print("There are no named keys.", file=sys.stderr)
    width = max((len(key.name) for key in keys), default=0)
    for key in keys:
        revoked = f"  revoked {key.revoked_at:%Y-%m-%d}" if key.revoked_at else ""
        print(f"{key.name:{width}}  {key.role.word:8}  added {key.added_at:%Y-%m-%d}{revoked}")
