"""A PostgreSQL server of its own, on loopback, for a benchmark or a test."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

#: Debian keeps the server's programs off the PATH. The newest is first.
INSTALLED = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)


class Postgres:
    def __init__(self, folder: str, port: int, fsync: bool) -> None:
        initdb = shutil.which(
            "initdb", path=os.pathsep.join([*os.get_exec_path(), *map(str, INSTALLED)])
        )
        if initdb is None:
            raise FileNotFoundError("PostgreSQL's initdb is not installed.")
        self._bin, self._folder, self._port, self._fsync = Path(initdb).parent, folder, port, fsync
        self._names = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-sync")

    def _run(self, name: str, *arguments: str) -> None:
        command = [str(self._bin / name), "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync={self._fsync}"
        self._run("pg_ctl", "-w", "-l", "log", "-o", options, "start")

    def stop(self) -> None:
        self._run("pg_ctl", "-w", "-m", "fast", "stop")

    @contextmanager
    def frozen(self) -> Iterator[None]:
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

    def new_database(self, encoding: str = "UTF8") -> str:
        """Returns its URL."""
        server, name = f"postgresql://test@127.0.0.1:{self._port}", f"test{next(self._names)}"
        other = f"ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {other * (encoding != 'UTF8')}")
        return f"{server}/{name}"


@contextmanager
def running_postgres(port: int, fsync: bool = False) -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder, port, fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop()
