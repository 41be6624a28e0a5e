"""A diagnosed file as a table for people."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import PRIORITIES
from faultgas.domain.samples import Sample
from faultgas.tables.plain_text import printable
from faultgas.tables.reader import Reading
from faultgas.tables.results import Results, summary

_HEADERS = (
    "Row",
    "Asset",
    "Sampled",
    "Priority",
    "Fault",
    "Prob.",
    "Uncert.",
    "Status",
    "Duval",
    "Notes",
)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def table_lines(reading: Reading, results: Results) -> Iterator[str]:
    several = len({table.sheet.name for table in reading.tables}) > 1
    rows: list[Sequence[str]] = [_HEADERS]
    for entry, result in results:
        number = f"{entry.table.sheet.name}:{entry.number}" if several else str(entry.number)
        start = (printable(number), printable(entry.asset or "")[:40])
        if isinstance(result, InvalidInputError):
            rows.append((*start, "", "error", "", "", "", "", "", printable(str(result))))
            continue
        assert isinstance(entry.sample, Sample)
        fault, time = result["fault"], entry.sample.sampled_at
        rows.append(
            (
                *start,
                time.isoformat(" ", "minutes")[:16] if time else "",
                result["priority"] or "-",
                fault or "-",
                f"{result['probabilities'][fault]:.2f}" if fault else "-",
                f"{result['uncertainty']:.2f}",
                str(result["status"]["level"] or "-"),
                result["methods"]["duval_triangle_1"] or "-",
                ", ".join(warning["code"] for warning in result["warnings"]),
            )
        )
    widths = [max(_width(row[index]) for row in rows) for index in range(len(_HEADERS) - 1)]
    shown = [index for index in range(len(widths)) if any(row[index] for row in rows[1:])]
    for row in rows:
        padded = [row[index] + " " * (widths[index] - _width(row[index])) for index in shown]
        yield "  ".join([*padded, row[-1]]).rstrip()


def summary_lines(
    reading: Reading, counts: Counter[tuple[str | None, str | None]]
) -> Iterator[str]:
    """`counts` holds how many diagnoses had each priority and fault."""
    about = summary(reading)
    read = dict.fromkeys(f"{c['header']!r} as {c['field']}" for c in about["columns"] if c["field"])
    yield "Read " + ", ".join(read) + "."
    yield from about["notes"]
    bad = len(reading.entries) - counts.total()
    yield f"{counts.total():,} diagnosed, {bad:,} with errors, {about['skipped_rows']:,} skipped."
    for priority in (*reversed(PRIORITIES), None):
        faults = Counter(
            {f or "no fault named": n for (p, f), n in counts.items() if p == priority}
        )
        if faults:
            listed = ", ".join(f"{fault} {count:,}" for fault, count in faults.most_common())
            yield f"  {priority or 'no priority':<12}{faults.total():>8,}  ({listed})"
