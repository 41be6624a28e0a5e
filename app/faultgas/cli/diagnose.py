"""`faultgas diagnose`: a file in and its diagnoses out, with no server."""

import argparse
import codecs
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from faultgas.cli.reader_arguments import add_reader_arguments, read_path
from faultgas.cli.terminal import summary_lines, table_lines
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.errors import InvalidInputError
from faultgas.settings import Settings
from faultgas.tables.plain_text import printable
from faultgas.tables.reader import Reading
from faultgas.tables.results import Results, diagnose_rows
from faultgas.tables.streams import batched
from faultgas.tables.writers import csv_pieces, json_pieces, write_workbook

BAD_ROWS = 1
#: Bad rows named on standard error. The output has every one.
ERRORS_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if every row was diagnosed, 1 if some were bad, 2 if none could be."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: the terminal")
    parser.add_argument(
        "--format", choices=("table", "csv", "json", "xlsx"), help="default: by OUT's extension"
    )
    add_reader_arguments(parser)


def diagnose_file(arguments: argparse.Namespace, settings: Settings) -> int:
    target: Path | None = arguments.output
    form = _output_format(arguments.format, target)
    reading = read_path(arguments.file, arguments, settings)
    if target and target.exists() and arguments.file.exists() and target.samefile(arguments.file):
        raise InvalidInputError("The output would overwrite the input. Choose another name.")
    diagnoser, _ = load_diagnoser(settings.model_dir)
    counts: Counter[tuple[str | None, str | None]] = Counter()

    def counted(results: Results) -> Results:
        with tqdm(
            total=len(reading.entries), unit=" rows", delay=1, disable=None, leave=False
        ) as bar:
            for batch in batched(results):
                counts.update((r["priority"], r["fault"]) for _, r in batch if isinstance(r, dict))
                yield from batch
                bar.update(len(batch))

    results = counted(diagnose_rows(reading, diagnoser, branches=form == "json"))
    with target.open("wb") if target else nullcontext(sys.stdout.buffer) as output:
        if form == "csv" and target:
            output.write(codecs.BOM_UTF8)  # Without it, Excel does not take the file for UTF-8.
        _write(form, reading, results, output)
        lines = list(summary_lines(reading, counts))
        if form == "table":
            output.write("\n".join(["", *lines, ""]).encode())
        output.flush()

    bad = [entry for entry in reading.entries if isinstance(entry.sample, InvalidInputError)]
    if form != "table" or target:
        errors = [printable(f"{entry.place}: {entry.sample}") for entry in bad[:ERRORS_SHOWN]]
        print(*errors, *lines, sep="\n", file=sys.stderr)
    return BAD_ROWS if bad else 0


run = diagnose_file


def _output_format(given: str | None, target: Path | None) -> str:
    suffix = target.suffix.lower().lstrip(".") if target else ""
    form = given or {"": "table", "txt": "table"}.get(suffix, suffix)
    if form not in ("table", "csv", "json", "xlsx"):
        raise InvalidInputError(f"Cannot tell the format from {str(target)!r}. Give --format.")
    if form == "xlsx" and not target:
        raise InvalidInputError("A workbook needs a file to go to. Give -o.")
    return form


def _write(form: str, reading: Reading, results: Results, output: BinaryIO) -> None:
    if form == "xlsx":
        write_workbook(reading, results, output)
    elif form == "table":
        output.writelines(f"{line}\n".encode() for line in table_lines(reading, results))
    else:
        output.writelines((csv_pieces if form == "csv" else json_pieces)(reading, results))
