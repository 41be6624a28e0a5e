import pytest
from starlette.testclient import TestClient

from tests.support import ARC, assert_problem, client_for, on


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:3000"},
        {"Host": "rebound.example:8000"},
        {"Host": "127.0.0.1.example"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "proto=https"},
        {"X-Real-IP": "127.0.0.1"},
        {"Via": "1.1 proxy"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
    ],
)
def test_without_keys_another_origin_can_neither_read_nor_write(client, headers):
    assert_problem(client.get("/v1/assets", headers=headers), 403)
    assert_problem(client.post("/v1/import", content="x", headers=headers), 403)


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:8000", "[::1]"])
def test_without_keys_this_machine_gets_in(client, host):
    assert client.get("/v1/model", headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_without_keys_a_socket_on_another_address_is_refused(client):
    # An in-process call: the address only fills in the request's scope.
    elsewhere = TestClient(client.app, base_url="http://192.0.2.1")
    assert_problem(elsewhere.get("/v1/model", headers={"Host": "localhost"}), 403)


def test_keys_and_read_only_keys(tmp_path, capsys):
    keys = {"api_keys": "first-secret, second-secret", "read_keys": "reader-secret"}
    with client_for(data_dir=tmp_path, log_level="info", **keys) as client:
        for headers in (
            {},
            bearer("wrong-secret"),
            bearer(""),
            {"Authorization": "Basic first-secret"},
        ):
            for path in ("/v1/model", "/metrics", "/v1/assets"):
                assert_problem(client.get(path, headers=headers), 401)
        assert client.post("/v1/diagnose", json=ARC).headers["www-authenticate"] == "Bearer"
        for path in ("/health/live", "/health/ready", "/", "/docs", "/static/main.js"):
            assert client.get(path).is_success
        reader, sample = bearer("reader-secret"), ARC | {"sampled_at": on()}
        assert client.post("/v1/diagnose", json=ARC, headers=reader).is_success
        assert_problem(client.post("/v1/assets/T/samples", json=sample, headers=reader), 403)
        assert client.post(
            "/v1/assets/T/samples", json=sample, headers=bearer("second-secret")
        ).is_success
        assert_problem(client.delete("/v1/assets/T", headers=reader), 403)
        assert client.get("/v1/assets/T", headers=reader).is_success
    log = capsys.readouterr().err
    assert "/v1/assets/T" in log
    assert "secret" not in log


def test_off_loopback_a_key_is_generated_once_and_kept(tmp_path):
    with client_for(data_dir=tmp_path, host="0.0.0.0") as client:
        assert_problem(client.get("/v1/model"), 401)
    key = (tmp_path / "api-key").read_text().strip()
    assert len(key) > 40
    assert (tmp_path / "api-key").stat().st_mode & 0o077 == 0
    with client_for(data_dir=tmp_path, host="0.0.0.0") as client:
        assert client.get("/v1/model", headers=bearer(key)).is_success


@pytest.mark.parametrize("host", ["0.0.0.0", "127.0.0.1"])
def test_read_only_keys_alone_leave_the_generated_key_to_write(tmp_path, host):
    with client_for(data_dir=tmp_path, host=host, read_keys="reader-secret") as client:
        key = (tmp_path / "api-key").read_text().strip()
        assert client.put("/v1/assets/T", json={}, headers=bearer(key)).is_success


def test_the_metrics_key_reads_the_metrics_alone_whatever_other_keys_are_set(tmp_path):
    path = tmp_path / "metrics-key"
    with client_for(data_dir=tmp_path, api_keys="secret", metrics_key_file=path) as client:
        scraper = bearer(path.read_text().strip())
        assert client.get("/metrics", headers=scraper).is_success
        assert_problem(client.get("/v1/assets", headers=scraper), 403)
        assert_problem(client.post("/v1/diagnose", json=ARC, headers=scraper), 403)


@pytest.mark.parametrize("listed", ["https://dash.example", "https://Dash.example/"])
def test_a_listed_origin_may_call(tmp_path, listed):
    origin = {"Origin": "https://dash.example"}
    with client_for(data_dir=tmp_path, cors_origins=listed) as client:
        asked = client.options(
            "/v1/diagnose", headers=origin | {"Access-Control-Request-Method": "POST"}
        )
        answered = client.post("/v1/diagnose", json=ARC, headers=origin)
        for response in (asked, answered):
            assert (response.status_code, response.headers["access-control-allow-origin"]) == (
                200,
                origin["Origin"],
            )
        assert_problem(client.get("/v1/model", headers={"Origin": "https://other.example"}), 403)
