"""`faultgas restore`: puts a backup into the database, while the service is stopped."""

import argparse
from contextlib import closing
from pathlib import Path

from faultgas.cli.backup import described
from faultgas.db.backup import restore
from faultgas.db.engine import Database
from faultgas.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Stop the service first."
    parser.add_argument("file", type=Path, metavar="FILE", help="written by `faultgas backup`")
    parser.add_argument("--replace", action="store_true", help="overwrite what the database holds")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    with closing(Database(settings)) as database:
        contents = restore(database, arguments.file, arguments.replace)
    print(f"Restored {described(contents)} from {arguments.file}, and verified it.")
    return 0
