"""What holds for every route: limits on bodies, methods and media types."""

import json

import pytest

from tests.support import ARC, assert_problem, on

MANY_KEYS = json.dumps({f"k{n}": 1 for n in range(250_000)}).encode()


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("PUT", "/v1/assets/a"),
        ("POST", "/v1/assets/a/samples"),
        ("POST", "/v1/diagnose"),
        ("POST", "/v1/diagnose/batch"),
    ],
)
@pytest.mark.parametrize("declared", [True, False])
def test_a_body_of_countless_keys_is_refused_before_it_is_parsed(client, method, path, declared):
    response = client.request(method, path, content=MANY_KEYS if declared else iter([MANY_KEYS]))
    assert_problem(response, 413, "bytes")


def test_the_longest_history_fits_even_when_it_is_spaced_out(client):
    entry = dict.fromkeys(["hydrogen", "methane", "ethane", "ethylene", "acetylene"], 1 / 3)
    history = [entry | {"id": "x" * 256, "sampled_at": on(n)} for n in range(1000)]
    body = json.dumps(ARC | {"sampled_at": on(1000), "history": history}, indent=16)
    assert client.post("/v1/diagnose", content=body).status_code == 200


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain", None])
def test_a_body_is_json_whatever_its_content_type(client, kind):
    headers = {"Content-Type": kind} if kind else {}
    body = json.dumps({"samples": [ARC]})
    assert client.post("/v1/diagnose/batch", content=body, headers=headers).status_code == 200


def test_the_fast_path_and_the_ordinary_route_agree(client):
    body = json.dumps(ARC).encode()
    ordinary = client.post("/v1/diagnose", content=iter([body]))
    assert ordinary.json() == client.post("/v1/diagnose", content=body).json()


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/v1/diagnose", "POST"),
        ("/v1/demo", "DELETE, PUT"),
        ("/v1/assets/North/T1", "DELETE, GET, HEAD, PATCH, PUT"),
        ("/v1/assets/T1/samples", "DELETE, GET, HEAD, PATCH, POST"),
        ("/static/index.html", "GET, HEAD"),
    ],
)
def test_a_405_lists_every_method(client, path, allowed):
    response = client.request("TRACE", path)
    assert_problem(response, 405)
    assert response.headers["allow"] == allowed


@pytest.mark.parametrize(
    ("accept", "given"),
    [
        ("*/*", "application/json"),
        ("text/csv", "text/csv"),
        ("text/csv, application/json", "text/csv"),
        ("application/json, text/csv", "application/json"),
        ("application/json;q=0.5, text/csv", "text/csv"),
        ("text/csv;q=0.1, */*", "application/json"),
        ("text/html", "application/json"),
        ("nonsense", "application/json"),
    ],
)
def test_accept_is_weighed(client, accept, given):
    response = client.post("/v1/diagnose/file", content="H2\n5", headers={"Accept": accept})
    assert response.headers["content-type"].startswith(given)
