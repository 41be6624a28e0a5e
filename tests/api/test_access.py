import json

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
    assert ("/v1/assets/T" in log, "secret" in log) == (True, False)


def test_off_loopback_a_key_is_generated_once_and_kept(tmp_path):
    with client_for(data_dir=tmp_path, host="0.0.0.0") as client:
        assert_problem(client.get("/v1/model"), 401)
    key = (tmp_path / "api-key").read_text().strip()
    assert (len(key) > 40, (tmp_path / "api-key").stat().st_mode & 0o077) == (True, 0)
    with client_for(data_dir=tmp_path, host="0.0.0.0") as client:
        assert client.get("/v1/model", headers=bearer(key)).is_success


def test_a_listed_origin_may_call(tmp_path):
    origin = {"Origin": "https://dash.example"}
    with client_for(data_dir=tmp_path, cors_origins="https://dash.example") as client:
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


def test_each_request_is_one_json_line_with_its_id(tmp_path, capsys):
    with client_for(data_dir=tmp_path, log_level="info") as client:
        client.get("/v1/x%0A%7B%22forged%22", headers={"X-Request-ID": "scada-17"})
        made = client.get("/v1/model", headers={"X-Request-ID": "not a plain id"}).headers[
            "x-request-id"
        ]
    first, second = map(json.loads, capsys.readouterr().err.splitlines())
    assert (first["request_id"], first["status"]) == ("scada-17", 404)
    assert second["request_id"] == made != "not a plain id"
