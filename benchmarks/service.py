"""The stateless service: single samples, batches, the two together, start-up and memory."""

import json
import subprocess
import threading
import time
from contextlib import ExitStack
from functools import partial
from itertools import islice
from statistics import median

import numpy as np

from benchmarks import rivals
from benchmarks.harness import (
    BIN,
    WRK_SECONDS,
    Server,
    faultgas,
    in_turns,
    pinned,
    released,
    report,
    seconds,
)
from benchmarks.samples import varied
from faultgas.diagnosis.levels import gas_levels
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.settings import BUNDLED_MODELS

SINGLE, BATCH = "/v1/diagnose", "/v1/diagnose/batch"
#: More than any server here answers in one run of wrk.
SAMPLES = 200_000


def singles() -> None:
    samples = list(islice(varied(), SAMPLES))
    bodies = list(map(rivals.mlserver_body, samples))
    with ExitStack() as running:
        starts = {"faultgas": faultgas, "Release 0.1.0": released, "FastAPI echo": rivals.echo}
        starts["Paper-size faultgas"] = rivals.paper_size
        servers = {name: running.enter_context(start()) for name, start in starts.items()}
        loads = {
            (name, n): partial(server.wrk, SINGLE, samples, n)
            for n in (1, 32)
            for name, server in servers.items()
        }
        for batch, wait in rivals.MLSERVER_BATCHING:
            server = running.enter_context(rivals.mlserver(batch, wait))
            batching = f"batches of {batch} in {wait * 1000:g} ms" if batch else "no batching"
            loads[f"MLServer, {batching}", 32] = partial(
                server.wrk, rivals.MLSERVER_PATH, bodies, 32
            )
        runs = dict(zip(loads, in_turns(*loads.values()), strict=True))
        memory = servers["faultgas"].megabytes("VmHWM")
    rate = {name: median(r["rate"] for r in own) for (name, n), own in runs.items() if n == 32}
    latency = {name: median(r["p50"] for r in runs[name, 1]) for name in servers}
    for name, value in rate.items():
        report(f"32 connections: {name}", value, "requests/s")
    best = max(value for name, value in rate.items() if name.startswith("MLServer"))
    report("faultgas over the best MLServer", rate["faultgas"] / best, "×", "≥ 2")
    report("faultgas over the echo", rate["faultgas"] / rate["FastAPI echo"], "×", "≥ 0.35")
    report("faultgas over paper-size", rate["faultgas"] / rate["Paper-size faultgas"], "×", "≥ 15")
    for name, value in latency.items():
        report(f"One connection, median: {name}", value, "µs")
    report("faultgas over the echo", latency["faultgas"] / latency["FastAPI echo"], "×", "≤ 4")
    report("Peak memory under that load", memory, "MB", "< 250")


def _batch(size: int) -> bytes:
    return json.dumps({"samples": list(islice(varied(size), size))}).encode()


def batches() -> None:
    def rate(server: Server, size: int, repeats: int) -> float:
        return size / seconds(partial(server.call, BATCH, _batch(size)), repeats)

    with faultgas() as ours:
        rates = {
            size: rate(ours, size, max(5, 3000 // size)) for size in (1, 10, 100, 1000, 10_000)
        }
    with rivals.paper_size() as paper:
        slow = rate(paper, 1000, 3)
    for size, value in rates.items():
        report(f"Batches of {size:,}", value, "samples/s")
    report("Batches of 1,000, paper-size", slow, "samples/s")
    report("faultgas over paper-size", rates[1000] / slow, "×", "≥ 30")
    report("All evidence and fusion, in a batch", model_seconds() * 1e6, "µs a sample", "< 60")


def model_seconds(count: int = 20_000) -> float:
    """From gases to verdicts, for each sample of a large batch."""
    model = load_diagnoser(BUNDLED_MODELS)[0].model
    chunks = np.array([list(gases.values()) for gases in islice(varied(), count)]).reshape(
        -1, 250, 5
    )
    levels = [gas_levels(ppm) for ppm in chunks]

    def judge() -> None:
        for ppm, level in zip(chunks, levels, strict=True):
            model.judge(ppm, level).rows()

    return seconds(judge, 3) / count


def contention() -> None:
    samples, body = list(islice(varied(), SAMPLES // 4)), _batch(10_000)
    with faultgas() as server:
        idle = server.wrk(SINGLE, samples, 1)["p50"]
        deadline = time.monotonic() + 2 * WRK_SECONDS + 2

        def keep_busy() -> None:
            other = Server(server.port, server.pid)
            while time.monotonic() < deadline:
                other.call(BATCH, body)

        thread = threading.Thread(target=keep_busy)
        thread.start()
        busy = server.wrk(SINGLE, samples, 1, 2 * WRK_SECONDS)["p99"]
        thread.join()
    report("Single requests during 10,000-sample batches, 99th percentile", busy / 1000, "ms")
    report("That over the idle median", busy / idle, "×", "≤ 100")


def start_up() -> None:
    command = pinned([BIN / "python", "-c", "import fastapi, numpy, onnxruntime, sqlalchemy"])
    imports = seconds(lambda: subprocess.run(command, check=True), 7)
    times = []
    for _ in range(7):
        with faultgas() as server:
            times.append(server.ready_seconds)
            server.call("/v1/assets")
            memory = server.megabytes()
    report("Importing fastapi, numpy, onnxruntime and sqlalchemy", imports, "s")
    report("From the command to ready", median(times), "s")
    report("Ready over the imports", median(times) / imports, "×", "≤ 2")
    report("Memory at rest, with the database open", memory, "MB", "< 200")
