"""Made-up samples, and the servers that tests start on loopback."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
import psycopg
import pytest
from starlette.testclient import TestClient

from faultgas.api.application import create_app
from faultgas.domain.gases import KEY_GASES
from faultgas.settings import Settings

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent


def gases(*ppm):
    return dict(zip(KEY_GASES, ppm, strict=True))


QUIET = gases(12, 6, 4, 3, 0)
ARC = gases(420, 95, 18, 140, 260)
HOT = gases(90, 240, 70, 610, 3)
SEALED = {"o2": 3000, "n2": 60000}


def on(days=0, hours=0):
    return (datetime(2022, 1, 1, tzinfo=UTC) + timedelta(days=days, hours=hours)).isoformat()


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}, which is not distributed with the project")
    return path


def program(name, *also_in):
    """An installed program. CI installs every one, so there a missing program is a failure."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, also_in)]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")
    return found


def client_for(**settings):
    app = create_app(Settings(**{"log_level": "warning"} | settings))
    return TestClient(app, base_url="http://localhost")


def assert_problem(response, status, *words):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    for word in words:
        assert word in response.text


def codes(diagnosis):
    return [warning["code"] for warning in diagnosis["warnings"]]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(check, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if found := check():
                return found
        time.sleep(0.05)
    raise AssertionError("the condition never held")


def environment(**settings):
    return os.environ | {f"FAULTGAS_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def running_service(folder, *arguments, command=BIN / "faultgas", popen=None, **settings):
    """`faultgas serve` in a process of its own. Yields a client with `process` and `log`."""
    port, log = free_port(), Path(tempfile.mkstemp(".log", dir=folder)[1])
    env = environment(**settings)
    with log.open("wb") as output:
        process = subprocess.Popen(
            [command, "serve", "--port", str(port), *arguments],
            **{"cwd": folder, "env": env, "stdout": output, "stderr": output} | (popen or {}),
        )
    try:
        with httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False
        ) as client:
            client.process, client.log = process, log
            wait_for(lambda: process.poll() is not None or client.get("/health/ready").is_success)
            assert process.poll() is None, log.read_text()
            yield client
    finally:
        process.terminate()
        process.wait(90)


class Postgres:
    def __init__(self, folder, fsync):
        self._fsync = fsync
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._bin = Path(program("initdb", *installed)).parent
        self._folder, self._port, self._names = folder, free_port(), itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-sync")

    def _run(self, name, *arguments):
        command = [self._bin / name, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync={self._fsync}"
        self._run("pg_ctl", "-w", "-l", "log", "-o", options, "start")

    def stop(self):
        self._run("pg_ctl", "-w", "-m", "fast", "stop")

    @contextmanager
    def frozen(self):
        """This server's own processes stop, while their sockets stay open."""
        parent = int((Path(self._folder) / "data/postmaster.pid").read_text().split()[0])
        os.kill(parent, signal.SIGSTOP)
        children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for pid in (*map(int, children), parent):
                os.kill(pid, signal.SIGCONT)

    def new_database(self, encoding="UTF8"):
        server, name = f"postgresql://test@127.0.0.1:{self._port}", f"test{next(self._names)}"
        other = f"ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {other * (encoding != 'UTF8')}")
        return f"{server}/{name}"


@contextmanager
def running_postgres(fsync=False):
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder, fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop()
