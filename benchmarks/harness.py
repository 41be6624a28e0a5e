"""Servers pinned to one core, and their clients on another. All traffic is on loopback."""

import http.client
import io
import json
import os
import socket
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import TypeVar

HERE = Path(__file__).parent
#: Kept between runs: MLServer's environment and the paper-size model.
CACHE = HERE.parent / ".bench"
SOURCE_ROOTS = (HERE.parent, HERE.parent / "app", HERE.parent / "training")
BIN = Path(sys.executable).parent
SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
WRK_SECONDS = 5
#: Release 0.1.0, which some results are compared with.
RELEASE = "474b9ba"

Command = Sequence[str | Path]
Result = TypeVar("Result")


def pinned(command: Command) -> Command:
    return ["taskset", "-c", str(SERVER_CORE), *command]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def report(name: str, value: float, unit: str = "", target: str = "") -> None:
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"| {name} | {f'{figure} {unit}'.strip()} | {target} |", flush=True)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median time of a piece of work."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def in_turns(*runs: Callable[[], Result], rounds: int = 3) -> list[list[Result]]:
    """Each run's results. They take turns, so that a slow spell of the machine falls on all."""
    results = [[run() for run in runs] for _ in range(rounds)]
    return list(map(list, zip(*results, strict=True)))


@dataclass
class Server:
    port: int
    pid: int
    ready_seconds: float = 0
    _connection: http.client.HTTPConnection | None = None

    def call(self, path: str, body: bytes | None = None, accept: str = "*/*") -> bytes:
        connection = self._connection or http.client.HTTPConnection("127.0.0.1", self.port, 600)
        self._connection = None
        headers = {"Content-Type": "application/json", "Accept": accept}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise ConnectionError(f"{path}: {response.status} {content[:300]!r}")
        self._connection = connection
        return content

    def reconnect(self) -> None:
        """Servers close a connection that has been idle for a few seconds."""
        self._connection = None

    def megabytes(self, kind: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(f"{kind}:")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def wrk(
        self, path: str, bodies: Iterable[object], connections: int, duration: int = WRK_SECONDS
    ) -> dict[str, float]:
        """Requests a second, and latency percentiles in microseconds."""
        with NamedTemporaryFile("w") as file:
            file.writelines(json.dumps(body) + "\n" for body in bodies)
            file.flush()
            options = [
                "-t1",
                f"-c{connections}",
                f"-d{duration}s",
                "--timeout=30s",
                "-s",
                str(HERE / "post.lua"),
            ]
            command = ["wrk", *options, f"http://127.0.0.1:{self.port}{path}", "--", file.name]
            output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        found: dict[str, float] = json.loads(output.splitlines()[-1])
        if found["errors"]:
            raise ConnectionError(output)
        return found


@contextmanager
def serving(command: Command, port: int, probe: str, **env: str) -> Iterator[Server]:
    """Logs go to a file, as they would in service."""
    with TemporaryDirectory(dir=CACHE) as folder, (Path(folder) / "log").open("w+") as log:
        clean = {
            name: value for name, value in os.environ.items() if not name.startswith("FAULTGAS_")
        }
        clean |= {"PYTHONPATH": os.pathsep.join(map(str, SOURCE_ROOTS)), **env}
        began = time.perf_counter()
        process = subprocess.Popen(pinned(command), cwd=folder, env=clean, stdout=log, stderr=log)
        server = Server(port, process.pid)
        try:
            while not server.ready_seconds:
                if process.poll() is not None or time.perf_counter() > began + 60:
                    raise ConnectionError(Path(log.name).read_text())
                time.sleep(0.005)
                with suppress(ConnectionError):
                    server.call(probe)
                    server.ready_seconds = time.perf_counter() - began
            yield server
        finally:
            process.terminate()
            process.wait()


def faultgas(**env: str) -> AbstractContextManager[Server]:
    port = free_port()
    return serving([BIN / "faultgas", "serve", "--port", str(port)], port, "/health/ready", **env)


def released_command() -> Command:
    """The `faultgas` command of RELEASE, taken from the repository's history."""
    folder = (CACHE / "released").resolve()
    if not folder.exists():
        git = ["git", "-C", str(HERE.parent), "archive", RELEASE, "app", "model_store"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(git))) as archive:
            archive.extractall(folder, filter="data")
    start = f"import sys; sys.path[0] = {str(folder)!r}; from app.cli import main; sys.exit(main())"
    return [sys.executable, "-c", start]


def released(**env: str) -> AbstractContextManager[Server]:
    port = free_port()
    command = [*released_command(), "serve", "--port", str(port)]
    return serving(command, port, "/health/ready", **env)
