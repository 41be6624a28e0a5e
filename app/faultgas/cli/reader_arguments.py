"""The reader's options on a command line, shared by every command that takes a file."""

import argparse
import sys
from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path
from typing import get_args

from faultgas.domain.errors import InvalidInputError, TooLargeError
from faultgas.domain.values import SOURCES
from faultgas.settings import Settings
from faultgas.tables.options import DateOrder, DecimalMark, FurfuralUnit, GasUnit, ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.rows import SampleFile


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--map", action="append", default=[], metavar="COLUMN=FIELD", help="say what a column is")
    add("--decimal", choices=get_args(DecimalMark), help="the decimal mark, if the file hides it")
    add("--dates", choices=get_args(DateOrder), help="the order of dates, if the file hides it")
    add("--encoding", help="the text encoding, if it is not detected")
    add("--sheet", help="read only this sheet of a workbook")
    add("--asset", help="the transformer, for a file with no asset column")
    add("--source", choices=SOURCES, help="default: inferred from the samples' spacing")
    add("--unit", choices=get_args(GasUnit), help="of gases whose header states none; default: ppm")
    add("--furfural-unit", choices=get_args(FurfuralUnit), help="if its header states none")
    for name in ("fluid", "compartment"):
        add(
            f"--{name}",
            action="append",
            default=[],
            metavar=f"[WORD=]{name.upper()}",
            help=f"what a word of the file means, or the {name} of rows that name none known",
        )


def read_path(path: Path, arguments: argparse.Namespace, settings: Settings) -> SampleFile:
    """Read a file, or standard input for `-`."""
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            data = file.read(settings.max_unpacked_bytes + 1)
    except OSError as cause:
        raise InvalidInputError(f"Cannot read {path}: {cause.strerror}.") from cause
    if len(data) > settings.max_unpacked_bytes:
        raise TooLargeError(f"{path} is over {settings.max_unpacked_bytes:,} bytes. Split it.")
    given = vars(arguments) | settings.model_dump(include={"max_rows", "max_unpacked_bytes"})
    return read_file(data, ReadOptions(**{f.name: given[f.name] for f in fields(ReadOptions)}))
