"""Runs every part, or those named, and prints a Markdown table for each."""

import os
import sys

from benchmarks import files, fleet, links, page, service
from benchmarks.harness import CACHE, CLIENT_CORE

PARTS = {
    part.__name__: part
    for part in (
        service.singles,
        service.batches,
        service.contention,
        service.start_up,
        files.files,
        *fleet.PARTS,
        links.links,
        page.page,
    )
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {unknown.pop()!r}. The parts are {', '.join(PARTS)}.")
    CACHE.mkdir(exist_ok=True)
    os.sched_setaffinity(0, {CLIENT_CORE})
    for name in sys.argv[1:] or PARTS:
        print(f"\n| {name} | Result | Target |\n| --- | --- | --- |")
        PARTS[name]()


if __name__ == "__main__":
    main()
