"""Files through the command and the route, with asset and date columns so that history applies."""

import csv
import subprocess
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rustpy_xlsxwriter import write_worksheet

from benchmarks.harness import (
    BIN,
    Command,
    faultgas,
    in_turns,
    pinned,
    released_command,
    report,
    seconds,
)
from benchmarks.samples import fleet_csv

ROWS = 100_000
# A child's peak counts what its parent held when it forked, so a small parent takes the reading.
_MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
)


class Cost(NamedTuple):
    #: Of processor time, start-up included.
    seconds: float
    megabytes: float


def _cost(program: Command, source: Path, suffix: str) -> Cost:
    output = source.with_name(f"out.{suffix}")
    command = [BIN / "python", "-Sc", _MEASURED, *program, "diagnose", source, "-o", output]
    said = subprocess.run(pinned(command), check=True, capture_output=True, text=True).stdout
    return Cost(*map(float, said.split()))


def _beside_the_release(name: str, source: Path, suffix: str) -> Cost:
    runs = (partial(_cost, p, source, suffix) for p in ([BIN / "faultgas"], released_command()))
    ours, theirs = map(min, in_turns(*runs))
    report(f"Command, {name}", ours.seconds, "s")
    report("Against release 0.1.0: time", ours.seconds / theirs.seconds, "×")
    report("Against release 0.1.0: peak memory", ours.megabytes / theirs.megabytes, "×")
    return ours


def _as_workbook(source: Path) -> Path:
    def typed(row: dict[str, str]) -> dict[str, str | float]:
        return {name: float(text) if name[0] in "HC" else text for name, text in row.items()}

    with source.open(newline="") as file:
        write_worksheet(map(typed, csv.DictReader(file)), source.with_suffix(".xlsx"))
    return source.with_suffix(".xlsx")


def files() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = {rows: folder / f"{rows}.csv" for rows in (20, ROWS // 10, ROWS)}
        for rows, path in paths.items():
            path.write_bytes(fleet_csv(range(rows // 20), 20, timedelta(days=90)))
        monitor = folder / "monitor.csv"
        monitor.write_bytes(fleet_csv(range(1), ROWS, timedelta(hours=1)))
        small, tenth, whole = paths.values()

        start, part = (_cost([BIN / "faultgas"], path, "csv").seconds for path in (small, tenth))
        report("Command, 20 rows to CSV", start, "s")
        cost = _beside_the_release(f"{ROWS:,} rows to CSV", whole, "csv")
        report("Its peak memory", cost.megabytes, "MB")
        report("Ten times the rows, less start-up", (cost.seconds - start) / (part - start), "×")
        _beside_the_release(f"{ROWS:,} rows to JSON", whole, "json")
        _beside_the_release(f"{ROWS // 10:,} rows to XLSX", tenth, "xlsx")
        _beside_the_release(f"{ROWS // 10:,} rows from XLSX", _as_workbook(tenth), "csv")
        _beside_the_release(f"{ROWS:,} readings of one monitor to CSV", monitor, "csv")
        _route(lambda rows: paths[rows].read_bytes())


def _route(body: Callable[[int], bytes]) -> None:
    forms = (("JSON", "", "application/json"), ("an outline", "?detail=outline", "*/*"))
    with faultgas() as server:
        for rows, repeats in ((20, 50), (ROWS, 1)):
            for form, query, accept in (*forms, ("CSV", "", "text/csv")):
                post = partial(server.call, f"/v1/diagnose/file{query}", body(rows), accept)
                report(f"Route, {rows:,} rows to {form}", seconds(post, repeats) * 1000, "ms")
        report("The service's peak memory", server.megabytes("VmHWM"), "MB")
