"""The `faultgas` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version

from pydantic import ValidationError

from faultgas.domain.errors import FaultgasError, InvalidInputError
from faultgas.garbage_collection import collect_garbage_less_often
from faultgas.settings import Settings
from faultgas.tables.messages import FileError, as_flag, worded
from faultgas.tables.plain_text import printable

FAILED = 2
INTERRUPTED = 130

#: Each command's module, and what it does.
COMMANDS = {
    "serve": ("serve", "run the service"),
    "ready": ("ready", "exit with 0 if the service is ready, and 1 if it is not"),
    "diagnose": ("diagnose", "diagnose a file of samples, with no server"),
    "import": ("import_file", "store a file's samples in the fleet"),
    "backup": ("backup", "write a verified copy of the database to a file"),
    "restore": ("restore", "put a backup into the database"),
    "keys": ("keys", "add, list and revoke named keys"),
    "notify": ("notify", "send a test message to each destination of alarms"),
    "modbus": ("modbus", "read a monitor once, or print the register map"),
    "adapt": ("adapt", "fit the model to your own labelled cases"),
}


def main(argv: Sequence[str] | None = None) -> int:
    collect_garbage_less_often()
    words = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="faultgas", description="Diagnose transformer faults from dissolved gases."
    )
    parser.add_argument("--version", action="version", version=version("faultgas"))
    commands = parser.add_subparsers(required=True, dest="command")
    for name, (module_name, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        # Importing only the command that is called halves the time to start.
        if words and words[0] == name:
            module = import_module(f"faultgas.cli.{module_name}")
            module.add_arguments(command)
    arguments = parser.parse_args(words)
    return run_command("faultgas", lambda: module.run(arguments, Settings()))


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
    except FileError as error:
        message = worded(error.message, as_flag)
    except (FaultgasError, OSError) as error:
        message = str(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    print(*map(printable, f"{program}: {message}".split("\n")), sep="\n", file=sys.stderr)
    return FAILED
