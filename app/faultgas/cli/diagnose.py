"""`faultgas diagnose`: a file in and its diagnoses out, with no server."""

import argparse
import codecs
import os
import secrets
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from faultgas.cli.reader_arguments import add_reader_arguments, read_path
from faultgas.cli.terminal import (
    BAD_ROWS,
    ERRORS_SHOWN,
    Counts,
    cause_of,
    count_lines,
    file_lines,
    plain_lines,
    progress,
    show_table,
    table_rows,
)
from faultgas.diagnosis.loading import configured_diagnoser
from faultgas.domain.errors import InvalidInputError
from faultgas.settings import Settings
from faultgas.tables.plain_text import printable
from faultgas.tables.results import Results, diagnose_rows
from faultgas.tables.streams import PIECE
from faultgas.tables.writers import write

_Format = Literal["table", "csv", "json", "xlsx"]
_FORMATS: dict[str, _Format] = {"table": "table", "csv": "csv", "json": "json", "xlsx": "xlsx"}
_SUFFIXES = _FORMATS | {"": _FORMATS["table"], "txt": _FORMATS["table"]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if every row was diagnosed, 1 if some were bad, 2 if none could be."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: the terminal")
    parser.add_argument("--format", choices=_FORMATS, help="default: by OUT's extension")
    add_reader_arguments(parser)


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    target: Path | None = arguments.output
    form = _output_format(arguments.format, target)
    if target and target.exists() and arguments.file.exists() and target.samefile(arguments.file):
        raise InvalidInputError("The output would overwrite the input. Choose another name.")
    file = read_path(arguments.file, arguments, settings)
    diagnoser, _ = configured_diagnoser(settings)
    counts: Counts = Counter()

    def counted(results: Results) -> Results:
        # A bar would be drawn across rows that go to the same terminal as they come.
        shown = form == "table" or target is not None or not sys.stdout.isatty()
        with progress("Diagnosing", len(file.rows), shown) as advance:
            for done, (row, result) in enumerate(results, 1):
                if not isinstance(result, InvalidInputError):
                    counts[result.priority, result.fault] += 1
                yield row, result
                if done % PIECE == 0:
                    advance(PIECE)

    results = counted(diagnose_rows(file, diagnoser, whole=form == "json"))
    with _output(target) as output:
        if form == "table":
            rows = table_rows(file, results)
            if target or not sys.stdout.isatty():
                output.writelines(f"{line}\n".encode() for line in plain_lines(rows))
            else:
                show_table(rows)
            output.write(
                "\n".join(
                    ["", *file_lines(file, file.notes), *count_lines(file, counts), ""]
                ).encode()
            )
        else:
            if form == "csv" and target:
                output.write(codecs.BOM_UTF8)  # Without it, Excel does not take the file for UTF-8.
            output.writelines(write(form, file, results))

    bad = [
        (row, row.sample)
        for row in file.rows
        if isinstance(row.sample, InvalidInputError) and not row.skipped
    ]
    if form != "table" or target:
        errors = [printable(f"{row.place}: {cause_of(why)}") for row, why in bad[:ERRORS_SHOWN]]
        print(
            *errors,
            *file_lines(file, file.notes),
            *count_lines(file, counts),
            sep="\n",
            file=sys.stderr,
        )
    return BAD_ROWS if bad or file.incomplete else 0


def _output_format(given: str | None, target: Path | None) -> _Format:
    form = _SUFFIXES.get(given or (target.suffix.lower().lstrip(".") if target else ""))
    if form is None:
        raise InvalidInputError(f"Cannot tell the format from {str(target)!r}. Give --format.")
    if form == "xlsx" and not target:
        raise InvalidInputError("A workbook needs a file to go to. Give -o.")
    return form


@contextmanager
def _output(target: Path | None) -> Iterator[BinaryIO]:
    """A file takes its name only once it is whole, so a failure leaves the earlier one alone."""
    if target is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if target.exists() and not target.is_file():  # a pipe, or a device
        with target.open("wb") as output:
            yield output
        return
    final = target.resolve()
    draft = final.with_name(f".faultgas-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as output:
            if final.exists():
                final.open("ab").close()  # A rename would replace even a read-only file.
                shutil.copymode(final, draft)
            yield output
            output.flush()
            os.fsync(output.fileno())
        draft.replace(final)
    except OSError as cause:
        raise InvalidInputError(f"Cannot write {target}: {cause.strerror or cause}.") from cause
    finally:
        draft.unlink(missing_ok=True)
