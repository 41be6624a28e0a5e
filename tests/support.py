"""Made-up samples, and the servers that tests start on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
import pytest
from starlette.testclient import TestClient

from benchmarks import postgres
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


def running_postgres():
    program("initdb", *postgres.INSTALLED)
    return postgres.running_postgres(free_port())
