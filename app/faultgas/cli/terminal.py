"""A file and its diagnoses, for people."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from faultgas.domain.compartments import COMPARTMENT_NAMES
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import PRIORITIES
from faultgas.domain.samples import Sample
from faultgas.tables.fields import FIELD_NAMES
from faultgas.tables.messages import FileError, Message, as_flag, listed, worded
from faultgas.tables.plain_text import printable
from faultgas.tables.results import Result, Results
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.summary import unread_columns

#: How many diagnoses had each priority and fault.
Counts = Counter[tuple[str | None, str | None]]

#: The exit status when some rows were bad.
BAD_ROWS = 1
#: Bad rows named in a summary. The output has every one.
ERRORS_SHOWN = 20
#: A terminal gets this many rows of a longer file. A file or a pipe gets them all.
ROWS_SHOWN = 100
_HEADERS = ("Row", "Asset", "Part", "Sampled", "Priority", "Fault", "Prob.", "Status", "Reason")
_PRIORITY = _HEADERS.index("Priority")
#: From the most pressing.
_STYLES = {
    "urgent": "bold red",
    "error": "magenta",
    "investigate": "dark_orange",
    "watch": "yellow",
    "-": "",
    "none": "green",
    "skipped": "dim",
}


@contextmanager
def progress(label: str, total: int, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the rows just done. Only a terminal is shown the bar."""
    if not (shown and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console  # Slow to import, and scripts have no use for it.
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


def cause_of(error: Exception) -> str:
    """With any option spelt as a flag."""
    return worded(error.message, as_flag) if isinstance(error, FileError) else str(error)


def _cells(row: FileRow, result: Result, with_sheet: bool) -> list[str]:
    number = f"{row.table.sheet.name}:{row.number}" if with_sheet else str(row.number)
    asset = (row.asset or "")[:40]
    if isinstance(result, InvalidInputError):
        state = "skipped" if row.skipped or row.excluded else "error"
        return [number, asset, "", "", state, "", "", "", cause_of(result)]
    sample, fault = row.sample, result.fault
    assert isinstance(sample, Sample)
    part = "" if sample.compartment == "main_tank" else COMPARTMENT_NAMES[sample.compartment]
    warnings = ", ".join(warning["code"] for warning in result.warnings)
    return [
        number,
        asset,
        f"{part} {sample.position or ''}".strip()[:40],
        sample.sampled_at.isoformat(" ")[:16].removesuffix(" 00:00") if sample.sampled_at else "",
        result.priority or "-",
        fault or "-",
        f"{result.verdict.probabilities[fault]:.2f}" if fault else "-",
        str(result.level or "-"),
        f"{result.reason} ({warnings})".lstrip() if warnings else result.reason,
    ]


def table_rows(file: SampleFile, results: Results) -> list[Sequence[str]]:
    """The header and the rows, without the columns that are empty."""
    with_sheet = len({table.sheet.name for table in file.tables}) > 1
    rows = [list(map(printable, _cells(row, result, with_sheet))) for row, result in results]
    shown = [at for at in range(len(_HEADERS)) if any(row[at] for row in rows)]
    return [[row[at] for at in shown] for row in (_HEADERS, *rows)]


def plain_lines(rows: list[Sequence[str]]) -> Iterator[str]:
    """One line to a row, which `grep` can search. Rich's tables take a millisecond a row."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, set(column))) for column in zip(*rows, strict=True)][:-1]
    for row in rows:
        yield "  ".join([*map(set_cell_size, row, widths), row[-1]]).rstrip()


def show_table(rows: list[Sequence[str]]) -> None:
    """On a terminal: in colour, wrapped to its width, and the most pressing rows if it is long."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headers, *body = rows
    at = headers.index(_HEADERS[_PRIORITY])
    columns = [Column(header, no_wrap=header != "Reason", overflow="fold") for header in headers]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    if len(body) > ROWS_SHOWN:
        table.caption = f"The {ROWS_SHOWN} most pressing of {len(body):,} rows. -o FILE saves all."
        order = {state: place for place, state in enumerate(_STYLES)}
        body = sorted(body, key=lambda row: order[row[at]])[:ROWS_SHOWN]
    for row in body:
        cells = list(map(Text, row))  # As a string, "[red]" in a name would be markup.
        cells[at].stylize(_STYLES[row[at]])
        table.add_row(*cells)
    Console().print(table)


def file_lines(file: SampleFile, notes: Sequence[Message]) -> Iterator[str]:
    """How a file was read."""
    used = (column for column in file.columns() if column["field"])
    read = dict.fromkeys(
        f"{c['header'] or c['key']!r} as {FIELD_NAMES[c['field'] or '']}" for c in used
    )
    yield f"Read {', '.join(read)}."
    if unread := unread_columns(file):
        yield f"Not read: {listed(unread, len(unread))}."
    yield from dict.fromkeys(printable(worded(note, as_flag)) for note in notes)


def count_lines(file: SampleFile, counts: Counts) -> Iterator[str]:
    skipped = sum(row.skipped or row.excluded for row in file.rows)
    bad = len(file.rows) - counts.total() - skipped
    yield f"{counts.total():,} diagnosed, {bad:,} with errors, {skipped:,} skipped."
    for priority in (*reversed(PRIORITIES), None):
        faults = Counter(
            {f or "no fault named": n for (p, f), n in counts.items() if p == priority}
        )
        if faults:
            each = ", ".join(f"{fault} {count:,}" for fault, count in faults.most_common())
            yield f"  {priority or 'no priority':<12}{faults.total():>8,}  ({each})"
