"""`faultgas backup` and `faultgas restore`, on each kind of database and between them."""

import itertools
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from faultgas.cli.main import main
from tests.support import ARC, QUIET, client_for, on


@pytest.fixture
def command(monkeypatch, capsys):
    def run(url, *words):
        monkeypatch.setenv("FAULTGAS_DATABASE_URL", url)
        status = main(list(map(str, words)))
        monkeypatch.delenv("FAULTGAS_DATABASE_URL")
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture(params=["to sqlite", "to postgresql"])
def new_url(request, tmp_path):
    if request.param == "to sqlite":
        return f"sqlite:///{tmp_path}/new/faultgas.db"
    return request.getfixturevalue("postgres").new_database()


def store(url, asset, sample=QUIET):
    with client_for(database_url=url) as client:
        answer = client.post(f"/v1/assets/{asset}/samples", json=sample | {"sampled_at": on()})
        assert answer.status_code == 201, answer.text


def ids(url):
    with client_for(database_url=url) as client:
        return [asset["id"] for asset in client.get("/v1/assets").json()["items"]]


def test_a_restored_fleet_is_the_same_and_goes_on(database_url, new_url, command, tmp_path):
    lists = ["/v1/export", "/v1/assets", "/v1/events", "/v1/alarms", "/v1/audit"]
    note = {"asset": "Süd/变压器", "kind": "note", "at": on(), "text": "made up"}
    with client_for(database_url=database_url) as client:
        client.put("/v1/assets/Süd/变压器", json={"in_service": False})  # So it never falls due.
        client.post("/v1/assets/Süd/变压器/samples", json=ARC | {"sampled_at": on()})
        client.post("/v1/events", json=note).raise_for_status()
        before = [client.get(path).raise_for_status().text for path in lists]
    backup = tmp_path / "fleet.backup"
    assert command(database_url, "backup", backup)[0] == 0
    assert backup.stat().st_mode & 0o077 == 0
    status, said = command(new_url, "restore", backup)
    assert status == 0, said
    assert "assets: 1; samples: 1" in said
    with client_for(database_url=new_url) as client:
        assert [client.get(path).text for path in lists] == before
        assert client.post("/v1/events", json=note | {"text": "another"}).status_code == 201


def test_backups_under_load_hold_all_that_was_acknowledged(database_url, command, tmp_path):
    acknowledged, done = [], threading.Event()
    store(database_url, "first")
    with client_for(database_url=database_url) as client, ThreadPoolExecutor(3) as pool:

        def post(asset):
            for hour in itertools.takewhile(lambda _: not done.is_set(), range(5000)):
                sample = QUIET | {"h2": hour % 9, "sampled_at": on(hours=hour), "source": "monitor"}
                client.post(f"/v1/assets/{asset}/samples", json=sample).raise_for_status()
                acknowledged.append(hour)

        posting = [pool.submit(post, asset) for asset in "ABC"]
        try:
            for number in range(6):
                so_far, backup = len(acknowledged), tmp_path / f"{number}.backup"
                status, said = command(database_url, "backup", backup)
                assert status == 0, said
                (held,) = sqlite3.connect(backup).execute("SELECT count(*) FROM samples").fetchone()
                assert held > so_far
        finally:
            done.set()
    assert [future.result() for future in posting] == [None] * 3
    assert acknowledged


def test_nothing_is_overwritten_unasked(database_url, command, tmp_path):
    backup = tmp_path / "fleet.backup"
    store(database_url, "old")
    command(database_url, "backup", backup)
    written = backup.read_bytes()
    store(database_url, "new")
    for verb in ("backup", "restore"):
        status, said = command(database_url, verb, backup)
        assert status == 2
        assert "--replace" in said
    assert backup.read_bytes() == written
    assert ids(database_url) == ["new", "old"]
    assert command(database_url, "restore", backup, "--replace")[0] == 0
    assert ids(database_url) == ["old"]


def test_a_service_that_has_only_run_is_no_reason_to_refuse(database_url, command, tmp_path):
    other = f"sqlite:///{tmp_path}/other.db"
    store(other, "T1")
    command(other, "backup", tmp_path / "fleet.backup")
    assert ids(database_url) == []
    status, said = command(database_url, "restore", tmp_path / "fleet.backup")
    assert status == 0, said
    assert ids(database_url) == ["T1"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: b"PGDMP" + bytes(5000), "not a backup"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:8192] + b"\xff" * 8192 + data[16384:], "damaged"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(command, tmp_path, spoil, cause):
    url, backup = f"sqlite:///{tmp_path}/faultgas.db", tmp_path / "fleet.backup"
    store(url, "T1")
    command(url, "backup", backup)
    backup.write_bytes(spoil(backup.read_bytes()))
    status, said = command(url, "restore", backup, "--replace")
    assert status == 2
    assert cause in said
    assert ids(url) == ["T1"]


def test_a_damaged_database_is_replaced_only_when_asked(command, tmp_path):
    url, backup = f"sqlite:///{tmp_path}/faultgas.db", tmp_path / "fleet.backup"
    store(url, "T1")
    command(url, "backup", backup)
    (tmp_path / "faultgas.db").write_bytes(b"what is left of it" * 100)
    assert command(url, "backup", tmp_path / "second.backup")[0] == 2
    assert not list(tmp_path.glob("*second*"))
    assert command(url, "restore", backup)[0] == 2
    assert command(url, "restore", backup, "--replace")[0] == 0
    assert ids(url) == ["T1"]


def test_a_database_with_no_fleet_gives_no_backup(database_url, command, tmp_path):
    status, said = command(database_url, "backup", tmp_path / "fleet.backup")
    assert status == 2
    assert "no fleet" in said
    assert list(tmp_path.iterdir()) == []


def test_other_tables_on_the_server_are_left_alone(postgres, command, tmp_path):
    url, backup = postgres.new_database(), tmp_path / "fleet.backup"
    store(url, "T1")
    with psycopg.connect(url, autocommit=True) as other:
        other.execute("CREATE TABLE work_orders AS SELECT 17 AS number")
        assert command(url, "backup", backup)[0] == 0
        assert b"work_orders" not in backup.read_bytes()
        assert command(url, "restore", backup, "--replace")[0] == 0
        assert other.execute("SELECT number FROM work_orders").fetchall() == [(17,)]
