"""`faultgas backup`: writes a verified copy of the database, while the service runs."""

import argparse
from contextlib import closing
from pathlib import Path

from faultgas.db.backup import Contents, back_up
from faultgas.db.engine import Database
from faultgas.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--replace", action="store_true", help="overwrite FILE if it exists")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    with closing(Database(settings)) as database:
        contents = back_up(database, arguments.file, arguments.replace)
    print(f"Backed up {described(contents)} to {arguments.file}, and verified it.")
    return 0


def described(contents: Contents) -> str:
    assets, samples = contents.rows["assets"], contents.rows["samples"]
    return f"the fleet (assets: {assets:,}; samples: {samples:,}; format {contents.format})"
