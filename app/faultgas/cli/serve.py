"""`faultgas serve`: runs the service."""

import argparse

from faultgas.api.server import FLAGS, serve
from faultgas.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="default: 127.0.0.1; any other address needs a key")
    parser.add_argument("--port", type=int, help="default: 8000")
    parser.add_argument("--workers", type=int, help="processes; default: 1")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    given = {name: getattr(arguments, name) for name in FLAGS}
    serve(Settings(**{name: value for name, value in given.items() if value is not None}))
    return 0
