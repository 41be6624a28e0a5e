"""Files through the command and the route, with asset and date columns so that history applies."""

import csv
import subprocess
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl

from benchmarks.harness import BIN, Command, faultgas, pinned, report, seconds
from benchmarks.samples import fleet_csv
from benchmarks.service import model_seconds

ROWS = 100_000
# A child's peak counts what its parent held when it forked, so a small parent takes the reading.
_MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _command(source: Path, output: str = "out.csv", repeats: int = 3) -> tuple[float, float]:
    """Seconds, start-up included, and peak megabytes."""
    command: Command = [
        BIN / "python",
        "-Sc",
        _MEASURED,
        BIN / "faultgas",
        "diagnose",
        source,
        "-o",
        source.with_name(output),
    ]
    peaks: list[str] = []
    run = partial(subprocess.run, pinned(command), check=True, capture_output=True, text=True)
    return seconds(lambda: peaks.append(run().stdout), repeats), max(map(int, peaks)) / 1024


def files() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = {rows: folder / f"{rows}.csv" for rows in (20, ROWS // 10, ROWS)}
        for rows, path in paths.items():
            path.write_bytes(fleet_csv(range(rows // 20), 20, timedelta(days=90)))

        def read() -> list[list[str]]:
            with paths[ROWS].open(newline="") as file:
                return list(csv.reader(file))

        floor = seconds(read, 7)
        allowed = 20 * floor + 2 * ROWS * model_seconds()
        found = {rows: _command(path) for rows, path in paths.items()}
        report(f"`list(csv.reader(f))`, {ROWS:,} rows", floor, "s")
        for rows, (taken, _) in found.items():
            report(
                f"Command, {rows:,} rows to CSV", taken, "s", f"≤ {allowed:.3g}" * (rows == ROWS)
            )
        report("Its peak memory", found[ROWS][1], "MB", "< 500")
        start, tenth, whole = (taken for taken, _ in found.values())
        report(
            "Ten times the rows, less start-up", (whole - start) / (tenth - start), "×", "about 10"
        )

        monitor = folder / "monitor.csv"
        monitor.write_bytes(fleet_csv(range(1), ROWS, timedelta(hours=1)))
        report(
            f"Command, {ROWS:,} readings of one monitor to CSV",
            _command(monitor, repeats=1)[0],
            "s",
        )
        report(f"Command, {ROWS:,} rows to JSON", _command(paths[ROWS], "out.json", 1)[0], "s")
        report(
            f"Command, {ROWS // 10:,} rows to XLSX",
            _command(paths[ROWS // 10], "out.xlsx", 1)[0],
            "s",
        )
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for number, row in enumerate(read()[: ROWS // 10 + 1]):
            sheet.append([*row[:2], *map(float, row[2:])] if number else row)
        book.save(folder / "in.xlsx")
        report(
            f"Command, {ROWS // 10:,} rows from XLSX",
            _command(folder / "in.xlsx", repeats=1)[0],
            "s",
        )

        with faultgas() as server:
            for rows, repeats in ((20, 50), (ROWS, 1)):
                for form, accept in (("JSON", "application/json"), ("CSV", "text/csv")):
                    post = partial(
                        server.call, "/v1/diagnose/file", paths[rows].read_bytes(), accept
                    )
                    report(f"Route, {rows:,} rows to {form}", seconds(post, repeats) * 1000, "ms")
            report("The service's peak memory", server.megabytes("VmHWM"), "MB")
