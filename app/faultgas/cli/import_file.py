"""`faultgas import`: a file's samples into the database that the settings name."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import orjson

from faultgas.access.roles import LOCAL
from faultgas.cli.reader_arguments import add_reader_arguments, read_path
from faultgas.cli.terminal import BAD_ROWS, ERRORS_SHOWN, cause_of, file_lines, progress
from faultgas.domain.errors import InvalidInputError
from faultgas.fleet.importing import ImportReport, import_file
from faultgas.services.container import Services
from faultgas.settings import Settings
from faultgas.tables.plain_text import printable
from faultgas.tables.rows import SampleFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if every sample is in the fleet, 1 if some were left out, "
        "2 if nothing was stored. Importing a file again stores nothing twice."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    parser.add_argument(
        "--preview", action="store_true", help="say what would be stored, and store nothing"
    )
    parser.add_argument("--json", action="store_true", help="print the whole report, as JSON")
    add_reader_arguments(parser)


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    file = read_path(arguments.file, arguments, settings)
    name = printable(arguments.file.name)
    with closing(Services(settings)) as services, progress("Importing", len(file.rows)) as advance:
        report = import_file(
            services.fleet.store, file, LOCAL.name, name, arguments.preview, advance
        )
    refused = _refused(file, report)
    if arguments.json:
        sys.stdout.buffer.write(orjson.dumps(report, option=orjson.OPT_APPEND_NEWLINE))
    else:
        lines = (*refused[:ERRORS_SHOWN], *_lines(file, report, arguments.preview))
        sys.stdout.buffer.writelines(f"{printable(line)}\n".encode() for line in lines)
    return BAD_ROWS if refused or file.incomplete else 0


def _refused(file: SampleFile, report: ImportReport) -> list[str]:
    """The rows that were meant as samples and were left out, each with its cause."""
    reasons = {(left.get("sheet"), left["row"]): left["reason"] for left in report["skipped"]}
    lines = []
    for row in file.rows if reasons else ():
        reason = reasons.get((row.table.sheet.name, row.number))
        if reason and not row.skipped:
            cause = cause_of(row.sample) if isinstance(row.sample, InvalidInputError) else reason
            lines.append(f"{row.place}: {cause}")
    return lines


def _lines(file: SampleFile, report: ImportReport, preview: bool) -> Iterator[str]:
    yield from file_lines(file, report["messages"])
    new = sum(asset["new"] for asset in report["assets"])
    yield (
        f"{report['stored']:,} {'would be stored' if preview else 'stored'}, "
        f"{report['duplicates']:,} there already, {len(report['skipped']):,} skipped. "
        f"Transformers: {len(report['assets']):,}, of which {new:,} new."
    )
    for reason, count in Counter(left["reason"] for left in report["skipped"]).most_common(5):
        if count > ERRORS_SHOWN:
            yield f"Skipped {count:,} times: {reason}"
    if report["id"] is not None:
        yield f"To undo this import, use the page or DELETE /v1/imports/{report['id']}."
