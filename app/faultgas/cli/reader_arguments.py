"""The reader's options on a command line, shared by `faultgas` and `faultgas-train`."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import get_args

from faultgas.domain.errors import InvalidInputError, TooLargeError
from faultgas.domain.samples import SOURCES
from faultgas.settings import Settings
from faultgas.tables.options import DateOrder, DecimalMark, ReadOptions
from faultgas.tables.reader import Reading, read_file


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--map", action="append", default=[], metavar="COLUMN=FIELD", help="say what a column is")
    add("--decimal", choices=get_args(DecimalMark), help="the decimal mark, if the file hides it")
    add("--dates", choices=get_args(DateOrder), help="the order of dates, if the file hides it")
    add("--encoding", help="the text encoding, if it is not detected")
    add("--asset", help="the transformer, for a file with no asset column")
    add("--source", choices=SOURCES, help="default: inferred from the samples' spacing")


def read_path(path: Path, arguments: argparse.Namespace, settings: Settings) -> Reading:
    """Read a file, or standard input for `-`."""
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            data = file.read(settings.max_unpacked_bytes + 1)
    except OSError as cause:
        raise InvalidInputError(f"Cannot read {path}: {cause.strerror}.") from cause
    if len(data) > settings.max_unpacked_bytes:
        raise TooLargeError(f"{path} is over {settings.max_unpacked_bytes:,} bytes. Split it.")
    options = ReadOptions(
        arguments.asset,
        arguments.source,
        arguments.map,
        arguments.dates,
        arguments.decimal,
        arguments.encoding,
        max_rows=settings.max_rows,
        max_unpacked_bytes=settings.max_unpacked_bytes,
    )
    return read_file(data, options)
