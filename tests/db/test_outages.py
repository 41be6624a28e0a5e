"""A database that is lost, locked, frozen or unfit gives a clear answer, and soon."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa

from faultgas.db.engine import Database
from faultgas.db.formats import migrate
from faultgas.domain.errors import UnavailableError
from faultgas.settings import Settings
from tests.support import ARC, BIN, QUIET, assert_problem, client_for, environment, free_port, on


def post(client, asset="A", day=0):
    return client.post(f"/v1/assets/{asset}/samples", json=QUIET | {"sampled_at": on(day)})


def assert_try_again(response, *words):
    assert_problem(response, 503, *words)
    assert response.headers["retry-after"].isdigit()


def test_a_vanished_data_directory_gives_503_until_it_is_back(tmp_path):
    data, away = tmp_path / "data", tmp_path / "away"
    with client_for(data_dir=data) as client:
        assert post(client).status_code == 201
        shutil.copytree(data, away)
        shutil.rmtree(data)
        for _ in range(2):
            assert_try_again(post(client, day=1))
            assert_try_again(client.get("/v1/assets"))
        assert not data.exists()
        assert client.post("/v1/diagnose", json=ARC).is_success
        data.mkdir()
        (data / "faultgas.db").touch()
        assert_try_again(client.get("/v1/assets"), "lost its tables")
        shutil.rmtree(data)
        away.rename(data)
        assert client.get("/v1/assets/A/samples").json()["total"] == 1


def test_a_database_that_vanishes_before_its_first_use_is_not_made_anew(tmp_path):
    with client_for(data_dir=tmp_path / "data") as client:
        post(client)
    database = Database(Settings(data_dir=tmp_path / "data"))
    shutil.rmtree(tmp_path / "data")
    with pytest.raises(UnavailableError), database.reading():
        pass
    assert not (tmp_path / "data").exists()


def test_reads_go_on_after_a_write_has_timed_out(tmp_path):
    with client_for(data_dir=tmp_path, database_wait_seconds=0.3) as client:
        post(client)
        with closing(sqlite3.connect(tmp_path / "faultgas.db", timeout=10)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert_try_again(post(client, day=1), "busy")
            assert client.get("/v1/assets").json()["total"] == 1
        assert post(client, day=1).status_code == 201


def test_a_lock_on_the_server_is_not_waited_for_without_end(postgres):
    url = postgres.new_database()
    with client_for(database_url=url, database_wait_seconds=1) as client:
        post(client)
        with psycopg.connect(url) as other:
            other.execute("SELECT 1 FROM assets FOR UPDATE")
            assert_try_again(post(client, day=1))
            assert post(client, "B").status_code == 201
        assert post(client, day=1).status_code == 201


def test_a_frozen_server_gives_503_and_then_recovers(postgres, monkeypatch):
    monkeypatch.setattr("faultgas.db.postgresql.ANSWER_SECONDS", 1)
    url = postgres.new_database() + "?connect_timeout=2"
    with client_for(database_url=url) as client:
        post(client)
        with postgres.frozen():
            assert_try_again(client.get("/v1/assets"))
            assert client.post("/v1/diagnose", json=ARC).is_success
        assert client.get("/v1/assets").json()["total"] == 1


def test_a_server_that_freezes_during_a_transaction_is_given_up(postgres, monkeypatch):
    monkeypatch.setattr("faultgas.db.postgresql.ANSWER_SECONDS", 0.5)
    settings = Settings(database_url=postgres.new_database(), database_wait_seconds=0.5)

    def write(database):
        with database.writing() as connection, postgres.frozen():
            connection.execute(sa.text("SELECT 1"))

    with closing(Database(settings)) as database, pytest.raises(UnavailableError):
        write(database)


def test_the_urls_own_options_win(postgres):
    url = postgres.new_database() + "?connect_timeout=17"
    with closing(Database(Settings(database_url=url))) as database, database.reading() as found:
        assert found.connection.dbapi_connection.info.get_parameters()["connect_timeout"] == "17"


def test_a_stricter_isolation_level_on_the_server_is_not_used(postgres):
    url = postgres.new_database() + "?options=-cdefault_transaction_isolation%3Dserializable"
    with closing(Database(Settings(database_url=url))) as database, database.writing() as found:
        assert found.scalar(sa.text("SHOW transaction_isolation")) == "read committed"


def test_a_sql_ascii_database_holds_any_name(postgres):
    with client_for(database_url=postgres.new_database("SQL_ASCII")) as client:
        assert post(client, "Süd-变压器").status_code == 201
        assert client.get("/v1/assets?q=süd").json()["items"][0]["id"] == "Süd-变压器"


def test_a_fleet_already_in_a_latin1_database_still_opens(postgres):
    url = postgres.new_database("LATIN1")
    database = Database(Settings(database_url=url))
    with database.backend.engine.begin() as connection:
        migrate(connection, to=1)
    with client_for(database_url=url) as client:
        assert post(client, "Süd").status_code == 201
        assert client.put("/v1/demo").is_success
        assert_problem(post(client, "变压器"), 422, "UTF8")


@pytest.mark.parametrize(
    ("encoding", "table", "cause"),
    [
        ("LATIN1", None, "ENCODING 'UTF8'"),
        ("UTF8", "alembic_version AS SELECT '3f2a9c' AS version_num", "another application"),
        ("UTF8", "assets (tag text)", "another application"),
    ],
)
def test_an_unfit_database_stops_the_start_with_the_reason(postgres, encoding, table, cause):
    url = postgres.new_database(encoding)
    if table:
        with psycopg.connect(url) as other:
            other.execute(f"CREATE TABLE {table}")
    command = [BIN / "faultgas", "serve", "--port", str(free_port())]
    env = environment(database_url=url)
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert cause in ended.stderr
    assert "Traceback" not in ended.stderr


def test_a_schema_of_its_own_lets_it_share_a_database(postgres):
    url = postgres.new_database()
    with psycopg.connect(url) as other:
        other.execute("CREATE TABLE alembic_version AS SELECT '3f2a9c' AS version_num")
        other.execute("CREATE SCHEMA faultgas")
    with client_for(database_url=url + "?options=-csearch_path%3Dfaultgas") as client:
        assert post(client).status_code == 201
