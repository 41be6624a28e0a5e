"""The reader's options on a command line, shared by `faultgas` and `faultgas-train`."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from app.errors import InvalidInputError
from app.samples import Source
from app.settings import Settings
from app.tables.options import DateOrder, DecimalMark, ReadOptions
from app.tables.reader import Reading, read_file


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--map", action="append", default=[], metavar="COLUMN=FIELD", help="say what a column is")
    add("--decimal", choices=get_args(DecimalMark), help="the decimal mark, if the file hides it")
    add("--dates", choices=get_args(DateOrder), help="the order of dates, if the file hides it")
    add("--encoding", help="the text encoding, if it is not detected")
    add("--asset", help="the transformer, for a file with no asset column")
    add("--source", choices=get_args(Source), help="default: inferred from the samples' spacing")


def read_path(path: Path, arguments: argparse.Namespace, settings: Settings) -> Reading:
    """Read a file, or standard input for `-`."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as cause:
        raise InvalidInputError(f"Cannot read {path}: {cause.strerror}.") from cause
    options = ReadOptions(
        arguments.asset,
        arguments.source,
        arguments.map,
        arguments.dates,
        arguments.decimal,
        arguments.encoding,
        settings.max_rows,
        settings.max_unpacked_bytes,
    )
    return read_file(data, options)
