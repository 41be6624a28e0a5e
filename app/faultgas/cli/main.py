"""The `faultgas` command."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from faultgas.cli.reader_arguments import add_reader_arguments
from faultgas.collector import spare_the_collector
from faultgas.domain.errors import FaultgasError, InvalidInputError
from faultgas.settings import Settings
from faultgas.tables.plain_text import printable

FAILED = 2


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="faultgas", description="Diagnose transformer faults from dissolved gases."
    )
    parser.add_argument("--version", action="version", version=version("faultgas"))
    commands = parser.add_subparsers(required=True, dest="command")

    serve = commands.add_parser("serve", help="run the service")
    serve.add_argument("--host", help="default: 127.0.0.1; any other address needs a key")
    serve.add_argument("--port", type=int, help="default: 8000")
    serve.add_argument("--workers", type=int, help="processes; default: 1")

    commands.add_parser("ready", help="exit with 0 if the service is ready, and 1 if it is not")

    diagnose = commands.add_parser(
        "diagnose",
        help="diagnose a CSV, TSV or XLSX file, with no server",
        epilog="Exit status: 0 if every row was diagnosed, 1 if some were bad, 2 if none could be.",
    )
    diagnose.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    diagnose.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: the terminal")
    diagnose.add_argument(
        "--format", choices=("table", "csv", "json", "xlsx"), help="default: by OUT's extension"
    )
    add_reader_arguments(diagnose)

    arguments = parser.parse_args(argv)
    return run_command("faultgas", lambda: _dispatch(arguments))


def _dispatch(arguments: argparse.Namespace) -> int:
    # Each command imports only what it needs, which halves its time to start.
    if arguments.command == "diagnose":
        from faultgas.cli.diagnose import diagnose_file

        spare_the_collector()
        return diagnose_file(arguments, Settings())

    if arguments.command == "ready":
        from faultgas.cli.ready import check_ready

        return min(run_command("faultgas", lambda: check_ready(Settings())), 1)

    from faultgas.api.server import serve

    given = {name: getattr(arguments, name) for name in ("host", "port", "workers")}
    serve(Settings(**{name: value for name, value in given.items() if value is not None}))
    return 0


def run_command(program: str, command: Callable[[], int]) -> int:
    """Run a command, and turn what users can put right into a message."""
    try:
        return command()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except ValidationError as error:
        message = (
            f"a FAULTGAS_* setting is wrong: {InvalidInputError.from_pydantic(error.errors())}"
        )
    except (FaultgasError, OSError) as error:
        message = str(error)
    except KeyboardInterrupt:
        return 130
    print(*map(printable, f"{program}: {message}".split("\n")), sep="\n", file=sys.stderr)
    return FAILED
