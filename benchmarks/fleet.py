"""The stored fleet: posts, late readings, imports, recomputing, a large fleet and PostgreSQL."""

import json
import sqlite3
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psycopg

from benchmarks.harness import (
    BIN,
    CACHE,
    WRK_SECONDS,
    Server,
    faultgas,
    free_port,
    in_turns,
    released,
    report,
    seconds,
    serving,
)
from benchmarks.postgres import running_postgres
from benchmarks.samples import PATTERNS, fleet_csv, varied
from faultgas.domain.gases import FAULT_GASES
from faultgas.services.alarms import SWEEP_SECONDS

#: `post.lua` puts each of this many monitors in the place of UNIT, in turn.
MONITORS, CONNECTIONS = 200, 32
POSTS = "/v1/assets/UNIT/samples"
#: More readings than any run can post, so that none is a repeat.
_PLENTY = 8000 * WRK_SECONDS
_MINUTE = timedelta(minutes=1)

Reading = dict[str, float | str]


def _readings(monitors: int, first: datetime, spacing: timedelta = _MINUTE) -> Iterator[Reading]:
    """Each monitor's in turn, with 3 % of noise. One in ten is on a unit with a fault."""
    rng = np.random.default_rng(0)
    faults = list(PATTERNS.values())[1:]
    levels = np.array(
        [
            (*(faults[n // 10 % len(faults)] if n % 10 == 9 else PATTERNS["normal"]), 300, 2500)
            for n in range(monitors)
        ]
    )
    for step in count():
        stamp = {"sampled_at": (first + step * spacing).isoformat(), "source": "monitor"}
        for ppm in (levels * rng.normal(1, 0.03, levels.shape)).round(2).tolist():
            yield dict(zip(FAULT_GASES, ppm, strict=True)) | stamp


def _posting_rate(server: Server, path: str) -> float:
    """Readings a second. A short run comes first, so that every asset exists and has a state."""
    readings = _readings(MONITORS, datetime.now(UTC) - timedelta(days=1))
    server.wrk(path, islice(readings, 40 * MONITORS), CONNECTIONS, 2)
    return server.wrk(path, islice(readings, _PLENTY), CONNECTIONS)["rate"]


def _posts_of(group: int) -> str:
    """The path for monitors that no other group has."""
    return POSTS.replace("UNIT", f"{group}-UNIT")


def _store_only() -> AbstractContextManager[Server]:
    port = free_port()
    command = [str(BIN / "uvicorn"), "benchmarks.store_only:app", "--port", str(port)]
    return serving(command, port, "/health/ready")


def stored() -> None:
    """200 monitors on 32 connections, one core, SQLite."""
    samples, paths = list(islice(varied(), 20_000)), (_posts_of(n) for n in count())
    with _store_only() as rival, faultgas() as ours:
        runs = in_turns(
            lambda: _posting_rate(rival, next(paths)),
            lambda: _posting_rate(ours, next(paths)),
            lambda: ours.wrk("/v1/diagnose", samples, CONNECTIONS)["rate"],
        )
    plain, rate, stateless = map(statistics.median, runs)
    report("A service that only stores each reading", plain, "readings/s")
    report("`/v1/diagnose`", stateless, "samples/s")
    report("Stored and diagnosed", rate, "readings/s")
    report("Against only storing", rate / plain, "times", "≥ 2")
    report("Against `/v1/diagnose`", 100 * rate / stateless, "%", "≥ 25")


def late() -> None:
    """Ten days of readings a minute apart, and then more, one at a time."""
    readings = list(islice(_readings(1, datetime.now(UTC) - timedelta(days=11)), 14_500))
    held_back = {
        "Minutes": [14_398 - 2 * n for n in range(20)],
        "Hours": [14_200 - 13 * n for n in range(20)],
        "Days": [13_000 - 401 * n for n in range(20)],
    }
    rows = sorted(set(range(14_400)).difference(*held_back.values()))
    lines = [",".join(readings[0]), *(",".join(map(str, readings[n].values())) for n in rows)]
    with faultgas() as server:
        server.call("/v1/import?asset=T0", "\n".join(lines).encode())

        def post(which: list[int]) -> float:
            bodies = (json.dumps(readings[n]).encode() for n in which)
            path = POSTS.replace("UNIT", "T0")
            return statistics.median(seconds(partial(server.call, path, body)) for body in bodies)

        in_order = post(list(range(14_400, 14_440)))
        report("A reading in order", in_order * 1000, "ms")
        for name, which in held_back.items():
            report(f"{name} late", post(which) / in_order, "times that", "≤ 5")


def imports() -> None:
    """2,000 rows, of few assets and of many."""
    with faultgas() as server:
        server.call("/v1/import", fleet_csv(range(20), 10))
        firsts = count(10_000, 10_000)

        def taken(assets: int) -> float:
            first = next(firsts)
            file = fleet_csv(range(first, first + assets), 2000 // assets)
            return seconds(partial(server.call, "/v1/import", file))

        few, many = map(min, in_turns(partial(taken, 20), partial(taken, 2000), rounds=5))
    report("Importing 2,000 rows of 20 assets", few, "s")
    report("Importing 2,000 assets of one row", many / few, "times that", "≤ 3")


def waiting() -> None:
    """A monitor posts ten times a second while a file of 200,000 rows is imported."""
    with faultgas() as server:
        report("The longest post during an import", _longest_post(server), "s", "≤ 2")


def _longest_post(server: Server) -> float:
    """The monitor's own asset is among the 1,000 in the file."""
    readings, longest = _readings(1, datetime.now(UTC) - timedelta(days=30)), 0.0

    def post() -> None:
        server.call(POSTS.replace("UNIT", "T0"), json.dumps(next(readings)).encode())

    body = fleet_csv(range(1000), 200)
    post()
    with ThreadPoolExecutor() as clients:
        importing = clients.submit(Server(server.port, server.pid).call, "/v1/import", body)
        while not wait([importing], 0.1).done:
            longest = max(longest, seconds(post))
        assert json.loads(importing.result())["stored"] == 200_000
    return longest


def recompute() -> None:
    """10,000 assets of five samples, after a change of model."""
    runs = in_turns(partial(_recomputing, released), partial(_recomputing, faultgas))
    before, now = map(min, runs)
    report("Recomputing 10,000 assets, release 0.1.0", before, "s of CPU")
    report("Recomputing 10,000 assets", now, "s of CPU", f"≤ {before / 10:.3g}")


def _recomputing(start: Callable[..., AbstractContextManager[Server]]) -> float:
    with TemporaryDirectory(dir=CACHE) as folder:
        with start(FAULTGAS_DATA_DIR=folder) as server:
            server.call("/v1/import", fleet_csv(range(10_000), 5, timedelta(days=200)))
        # As a change of model leaves them.
        with closing(sqlite3.connect(Path(folder) / "faultgas.db")) as database, database:
            database.execute("UPDATE assets SET model_version = 'another'")
        with start(FAULTGAS_DATA_DIR=folder) as server:
            server.call("/v1/assets?limit=1")
            began = _cpu_once_at_rest(server)  # The alarms are reviewed at start-up.
            server.reconnect()
            assert json.loads(server.call("/v1/recompute", b""))["recomputed"] == 10_000
            return server.cpu_seconds() - began


def _cpu_once_at_rest(server: Server) -> float:
    """The alarm sweep looks at the fleet even then, and waits one look before it reviews."""
    before = -1.0
    while (now := server.cpu_seconds()) - before > 0.2:
        before = now
        time.sleep(2 * SWEEP_SECONDS)
    return now


def scale() -> None:
    """500 assets with 100,000 samples, and then 5,000 with 1,000,000."""
    with TemporaryDirectory(dir=CACHE) as folder, faultgas(FAULTGAS_DATA_DIR=folder) as server:
        size = 0
        for assets in (500, 5000):
            taken = 0.0
            for first in range(size, assets, 500):
                body = fleet_csv(range(first, first + 500), 200)
                server.reconnect()
                taken += seconds(partial(server.call, "/v1/import", body))
            report(f"{assets:,} assets: import", (assets - size) * 200 / taken, "samples/s")
            size = assets
            _time_the_reads(server, assets)
        report("The service's peak memory", server.megabytes("VmHWM"), "MB")
        report("The database", (Path(folder) / "faultgas.db").stat().st_size / 1e6, "MB")


def _time_the_reads(server: Server, assets: int) -> None:
    names = (f"T{n % assets}" for n in count(0, 7))
    note = {"kind": "note", "at": "2020-01-01"}
    calls = {
        "the first page": lambda: server.call("/v1/assets"),
        "a page by date": lambda: server.call("/v1/assets?sort=resample_by&offset=400"),
        "a search": lambda: server.call(f"/v1/assets?q={next(names)}"),
        "the summary": lambda: server.call("/v1/summary"),
        "one asset": lambda: server.call(f"/v1/assets/{next(names)}"),
        "its trend": lambda: server.call(f"/v1/trend?asset={next(names)}"),
        "its report": lambda: server.call(f"/v1/reports/asset?asset={next(names)}"),
        "the alarms": lambda: server.call("/v1/alarms"),
        "the audit": lambda: server.call("/v1/audit"),
        "the metrics": lambda: server.call("/metrics"),
        "a note": lambda: server.call(
            "/v1/events", json.dumps(note | {"asset": next(names)}).encode()
        ),
    }
    for name, call in calls.items():
        report(f"{assets:,} assets: {name}", seconds(call, 40) * 1000, "ms")
    taken = seconds(partial(server.call, "/v1/export"))
    report(f"{assets:,} assets: export", assets * 200 / taken, "samples/s")


def postgresql() -> None:
    """The posts of `stored`. Each replica has its own monitors, and the replicas share a core."""
    with running_postgres(free_port(), fsync=True) as database:
        for replicas in (1, 2):
            url = database.new_database()
            with ExitStack() as running, ThreadPoolExecutor() as clients:
                servers = [
                    running.enter_context(faultgas(FAULTGAS_DATABASE_URL=url))
                    for _ in range(replicas)
                ]
                for server in servers:
                    server.call("/v1/assets")
                paths = map(_posts_of, range(replicas))
                began = sum(server.cpu_seconds() for server in servers)
                before, _ = _database_work(url)
                rate = sum(clients.map(_posting_rate, servers, paths))
                served = sum(server.cpu_seconds() for server in servers) - began
                after, readings = _database_work(url)
            report(f"Replicas: {replicas}", rate, "readings/s")
            report("The service's CPU for a reading", served / readings * 1e6, "µs")
            report("PostgreSQL's CPU for a reading", (after - before) / readings * 1e6, "µs")
        with faultgas(FAULTGAS_DATABASE_URL=database.new_database()) as server:
            report("The longest post during an import", _longest_post(server), "s", "≤ 2")


def _database_work(url: str) -> tuple[float, int]:
    """The CPU seconds of the server's live processes, and the number of samples stored."""
    with psycopg.connect(url) as connection:
        others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
        used = sum(Server(0, pid).cpu_seconds() for (pid,) in connection.execute(others))
        ((samples,),) = connection.execute("SELECT count(*) FROM samples")
    return used, samples


PARTS = (stored, late, imports, waiting, recompute, scale, postgresql)
