import time

import pytest

from faultgas.access.named_keys import TRUST_SECONDS
from faultgas.cli.main import main
from tests.support import ARC, assert_problem, client_for, on

SAMPLE = ARC | {"sampled_at": on()}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture
def keys(monkeypatch, capsys, tmp_path):
    """Runs `faultgas keys`, as on another machine with the same database."""

    def run(database_url, *arguments, status=0):
        with monkeypatch.context() as patch:
            patch.setenv("FAULTGAS_DATABASE_URL", database_url)
            patch.setenv("FAULTGAS_DATA_DIR", str(tmp_path / "elsewhere"))
            capsys.readouterr()
            assert main(["keys", *arguments]) == status
        printed = capsys.readouterr()
        return (printed.err if status else printed.out).strip()

    return run


def test_keys_come_and_go_without_a_restart(database_url, keys, tmp_path):
    with client_for(database_url=database_url, data_dir=tmp_path) as client:
        keyless = {"name": "local", "role": "admin", "keys_in_force": False}
        assert client.get("/v1/me").json() == keyless
        key = keys(database_url, "add", "rtu 7", "--role", "gateway")
        assert_problem(client.get("/v1/assets"), 401)
        assert_problem(client.post("/v1/diagnose", json=ARC), 401)
        client.headers.update(bearer(key))
        assert client.get("/v1/me").json()["name"] == "rtu 7"
        assert client.post("/v1/assets/T-1/samples", json=SAMPLE).status_code == 201
        assert_problem(client.delete("/v1/assets/T-1"), 403)
        (entry,) = client.get("/v1/audit?action=key.added").json()["items"]
        assert entry["after"] == {"name": "rtu 7", "role": "gateway"}
        assert "Revoke it first" in keys(database_url, "add", "rtu 7", "--role", "admin", status=2)

        keys(database_url, "revoke", "rtu 7")
        assert_problem(client.get("/v1/assets"), 401)
        assert_problem(client.post("/v1/diagnose", json=ARC), 401)
        del client.headers["Authorization"]
        assert_problem(client.get("/v1/assets"), 401)
    assert "revoked" in keys(database_url, "list")
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(key.encode() in content for content in stored)


@pytest.mark.parametrize("name", ["", " ann", "Local", "command:root", "a\nb", "x" * 65])
def test_a_name_cannot_pass_for_another_actor(keys, tmp_path, name):
    url = f"sqlite:///{tmp_path}/faultgas.db"
    assert "name" in keys(url, "add", name, "--role", "reader", status=2)
    assert "No key" in keys(url, "revoke", name, status=2)


def test_without_its_database_a_service_diagnoses_for_known_keys_only(postgres, keys, tmp_path):
    def check(client):
        for _ in range(2):
            assert client.post("/v1/diagnose", json=ARC, headers=bearer(key)).status_code == 200
            assert_problem(client.post("/v1/diagnose", json=ARC), 401)
            assert_problem(client.post("/v1/diagnose", json=ARC, headers=bearer("wrong")), 401)
            assert_problem(client.get("/v1/assets", headers=bearer(key)), 503)
        assert "faultgas_database_up 0.0" in client.get("/metrics", headers=bearer(key)).text

    url = postgres.new_database()
    key = keys(url, "add", "scada", "--role", "reader")
    with client_for(database_url=url, data_dir=tmp_path) as client:
        assert client.get("/v1/assets", headers=bearer(key)).status_code == 200
        time.sleep(TRUST_SECONDS)
        with postgres.frozen():
            assert client.post("/v1/diagnose", json=ARC, headers=bearer(key)).status_code == 200
        postgres.stop()
        try:
            check(client)
            with client_for(database_url=url, data_dir=tmp_path) as restarted:
                check(restarted)
        finally:
            postgres.start()
        assert client.get("/v1/assets", headers=bearer(key)).status_code == 200


def test_a_deleted_database_does_not_open_the_service(keys, tmp_path):
    url = f"sqlite:///{tmp_path}/faultgas.db"
    keys(url, "add", "ann", "--role", "admin")
    (tmp_path / "faultgas.db").unlink()
    with client_for(database_url=url, data_dir=tmp_path / "elsewhere") as client:
        assert_problem(client.get("/v1/assets"), 401)


def test_a_service_that_only_diagnoses_makes_no_database(tmp_path):
    with client_for(data_dir=tmp_path / "data") as client:
        assert client.post("/v1/diagnose", json=ARC).status_code == 200
        assert "faultgas_database_up 1.0" in client.get("/metrics").text
        time.sleep(0.5)
    assert list(tmp_path.iterdir()) == []
