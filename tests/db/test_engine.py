"""Durability, several processes, outages and the stored format."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from faultgas.db import access_tables, alarm_tables  # noqa: F401
from faultgas.db.engine import Database
from faultgas.db.schema import metadata
from faultgas.db.sqlite import wal_is_safe
from faultgas.domain.errors import InvalidInputError
from faultgas.settings import Settings
from tests.support import ARC, QUIET, assert_problem, client_for, on, running_service, wait_for


def reading(number):
    return QUIET | {"h2": number % 90, "sampled_at": on(hours=number), "source": "monitor"}


def test_no_acknowledged_sample_is_lost_when_the_server_is_killed(database_url, tmp_path):
    acknowledged = set()
    with running_service(tmp_path, database_url=database_url) as client:

        def post(asset):
            with suppress(httpx2.TransportError):
                for number in range(2000):
                    client.post(
                        f"/v1/assets/{asset}/samples", json=reading(number)
                    ).raise_for_status()
                    acknowledged.add((asset, on(hours=number)[:19]))

        with ThreadPoolExecutor(4) as pool:
            posting = [pool.submit(post, asset) for asset in "ABCD"]
            wait_for(lambda: len(acknowledged) > 120)
            client.process.kill()
        assert [future.result() for future in posting] == [None] * 4
    with client_for(database_url=database_url) as client:
        lines = [line.split(",") for line in client.get("/v1/export").text.splitlines()]
    assert acknowledged <= {(line[0], line[1][:19]) for line in lines}


def test_two_processes_on_one_database_give_the_same_answers(database_url, tmp_path):
    with (
        running_service(tmp_path, database_url=database_url) as one,
        running_service(tmp_path, database_url=database_url) as other,
    ):

        def post(turn):
            return (
                (one, other)[turn % 2]
                .post("/v1/assets/A/samples", json=reading(turn // 2))
                .status_code
            )

        with ThreadPoolExecutor(6) as pool:  # Each reading goes to both at once.
            assert sorted(pool.map(post, range(120))) == [200] * 60 + [201] * 60
        for number in range(60):
            one.post("/v1/assets/B/samples", json=reading(number))
        assert one.get("/v1/assets").json() == other.get("/v1/assets").json()
        raced, calm = (asset["condition"] for asset in other.get("/v1/assets").json()["items"])
        assert (raced["as_of"], raced["status"]) == (calm["as_of"], calm["status"])


def test_a_lost_database_gives_503_on_the_fleet_alone_and_recovers(postgres):
    url = postgres.new_database()
    with client_for(database_url=url) as client:
        client.post("/v1/assets/A/samples", json=reading(0))
        postgres.stop()
        try:
            with client_for(database_url=url) as started_meanwhile:
                for service in (client, started_meanwhile):
                    assert_problem(service.get("/v1/assets"), 503, "database")
                    assert_problem(service.post("/v1/assets/A/samples", json=reading(1)), 503)
                    assert service.post("/v1/diagnose", json=ARC).is_success
                    assert service.get("/health/ready").is_success
        finally:
            postgres.start()
        assert client.get("/v1/assets/A/samples").json()["total"] == 1


def test_the_migrations_make_the_schema(database_url):
    with Database(Settings(database_url=database_url)).reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_later_releases_database_is_left_alone(database_url):
    with Database(Settings(database_url=database_url)).writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '99'"))
    with client_for(database_url=database_url) as client:
        assert_problem(client.get("/v1/assets"), 503, "later release")


@pytest.mark.parametrize("url", ["mysql://user:secret@localhost/db", "secret", "sqlite://"])
def test_an_unusable_url_is_refused_without_repeating_it(url):
    with pytest.raises(InvalidInputError, match="FAULTGAS_DATABASE_URL") as caught:
        Database(Settings(database_url=url))
    assert "secret" not in str(caught.value)


def test_wal_is_used_only_where_its_race_is_fixed():
    assert all(map(wal_is_safe, [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 52, 0)]))
    assert not any(map(wal_is_safe, [(3, 40, 1), (3, 44, 5), (3, 46, 9), (3, 51, 2)]))
