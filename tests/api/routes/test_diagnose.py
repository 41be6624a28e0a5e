import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from tests.support import ARC, HOT, QUIET, ROOT, assert_problem, client_for, codes, on


def test_the_readmes_request_gets_the_readmes_answer(client):
    readme = (ROOT / "README.md").read_text()
    path, body = re.search(r"curl \S+:8000(\S+) .*?-d '(.*?)'", readme, re.DOTALL).groups()
    shown = json.loads(re.search(r"```json\n(.*?)```", readme, re.DOTALL)[1])
    found = client.post(path, content=body).json()
    for field in ("id", "priority", "reason", "fault", "description", "candidates"):
        assert found[field] == shown[field]
    assert found["family_probabilities"] == pytest.approx(shown["family_probabilities"], abs=0.011)
    assert found["uncertainty"] == pytest.approx(shown["uncertainty"], abs=0.011)


def test_every_example_in_the_openapi_document_works(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path in ("/v1/diagnose", "/v1/diagnose/batch"):
        for example in paths[path]["post"]["requestBody"]["content"]["application/json"][
            "examples"
        ].values():
            answer = client.post(path, json=example["value"]).json()
            assert all(found["fault"] for found in answer.get("results", [answer]))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        *[(text, "finite") for text in ("NaN", "Infinity", "-Infinity", "1e999")],
        *[("-3", "negative"), ("true", "boolean"), ("[1]", "number"), ('"\\ud800"', "number")],
        *[("1e39", "exceed"), ('1, "h2": 2', "twice")],
    ],
)
def test_a_bad_value_is_named(client, value, cause):
    response = client.post("/v1/diagnose", content=f'{{"ch4": 5, "h2": {value}}}')
    assert_problem(response, 422, cause)
    assert [error["pointer"] for error in response.json()["errors"]] == ["/h2"]


@pytest.mark.parametrize("path", ["/v1/diagnose", "/v1/diagnose/batch", "/v1/assets/T1/samples"])
@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"\xff\xfe\x00", b"[]", b"null", b"[" * 100_000, b'{"h2": ' + b"9" * 5000 + b"}"],
    ids=len,
)
def test_broken_json_is_refused(client, path, body):
    assert_problem(client.post(path, content=body), 422)


def test_odd_but_usable_bodies(client):
    assert codes(client.post("/v1/diagnose", content='{"c2h2":9,"co":NaN,"\\ud800":1}').json())[
        :2
    ] == [
        "invalid_optional_gas",
        "unknown_key",
    ]
    for encoding in ("utf-8-sig", "utf-16"):
        assert client.post("/v1/diagnose", content=json.dumps(ARC).encode(encoding)).is_success


@pytest.mark.parametrize("repeats", [1, 300])
def test_a_batch_keeps_its_order_and_a_bad_sample_spoils_no_other(client, repeats):
    samples = [HOT | {"id": 1}, {"id": "bad", "h2": -1}, "text", QUIET | {"id": "q"}] * repeats
    results = client.post("/v1/diagnose/batch", json={"samples": samples}).json()["results"]
    assert [result["id"] for result in results] == [1, "bad", None, "q"] * repeats
    assert [result.get("fault") for result in results] == ["T3", None, None, "normal"] * repeats
    assert results[-3]["error"]["errors"][0]["pointer"] == "/h2"


def test_an_empty_batch_and_a_long_history(client):
    assert client.post("/v1/diagnose/batch", json={"samples": []}).json() == {"results": []}
    history = [QUIET | {"sampled_at": on(hours=n)} for n in range(1000)]
    sample = QUIET | {"c2h2": 5, "sampled_at": on(hours=1000), "history": history}
    assert client.post("/v1/diagnose", json=sample).json()["priority"] == "urgent"


def test_limits_are_settings(tmp_path):
    limits = {"max_batch": 2, "max_rows": 2, "max_history": 1, "max_body_bytes": 2000}
    with client_for(data_dir=tmp_path, **limits) as client:
        assert_problem(
            client.post("/v1/diagnose/batch", json={"samples": [ARC] * 3}), 413, "2 samples"
        )
        assert_problem(client.post("/v1/diagnose/file", content="H2\n1\n2\n3"), 413, "2 rows")
        long = ARC | {"sampled_at": on(1), "history": [ARC | {"sampled_at": on()}] * 2}
        assert_problem(client.post("/v1/diagnose", json=long), 422, "history")
        assert_problem(client.post("/v1/diagnose", content=b" " * 2001), 413, "2,000 bytes")
        assert_problem(client.post("/v1/diagnose", content=iter([b" " * 1500] * 2)), 413)


def test_a_body_that_would_swell_in_memory_is_refused(client):
    assert_problem(client.post("/v1/diagnose", content=b"[" + b"[]," * 1_000_001 + b"0]"), 413)


def test_the_file_route_takes_options_and_explains_itself(client):
    text = "Date;Hidrogin\n01/02/2024;1,234"
    assert_problem(client.post("/v1/diagnose/file", content=text), 422, "map=")
    options = {
        "map": "Hidrogin=h2",
        "dates": "dmy",
        "decimal": "comma",
        "asset": "T1",
        "source": "lab",
    }
    (row,) = client.post("/v1/diagnose/file", params=options, content=text).json()["results"]
    assert row["sample"] == {"h2": 1.234, "sampled_at": "2024-02-01T00:00:00Z", "source": "lab"}
    assert_problem(client.post("/v1/diagnose/file", files={"file": text}), 422, "--data-binary")
    assert_problem(client.post("/v1/diagnose/file?source=x", content=text), 422, "source")


def test_the_image_is_what_the_cnn_is_given(client, diagnoser):
    response = client.get("/v1/image", params=ARC)
    given = diagnoser.model.branches.image(np.array([list(ARC.values())], float))[0]
    shown = np.asarray(Image.open(io.BytesIO(response.content))).transpose(2, 0, 1) / 255
    assert response.headers["content-type"] == "image/png"
    assert shown == pytest.approx(given, abs=0.002)
    assert_problem(client.get("/v1/image?h2=5"), 422, "ch4")
    assert_problem(client.get("/v1/image", params=ARC | {"h2": "nan"}), 422, "h2")


def test_the_model_and_the_probes(client):
    model = client.get("/v1/model").json()
    assert model["version"] == client.post("/v1/diagnose", json=ARC).json()["model_version"]
    assert model["accuracy"] >= 0.82
    assert model["training_data"]["cases"] == sum(model["training_data"]["labels"].values())
    assert [client.get(f"/health/{probe}").status_code for probe in ("live", "ready")] == [200, 200]


def test_load_balancers_may_probe_with_head(client):
    assert (
        client.head("/health/ready").status_code == client.head("/health/live").status_code == 200
    )


def test_readiness_fails_when_the_model_stops_giving_its_answer(client, monkeypatch):
    monkeypatch.setattr(
        "faultgas.model.branches.Branches.votes",
        lambda self, ppm: np.full((len(ppm), len(self.names), 7), 1 / 7),
    )
    assert_problem(client.get("/health/ready"), 503, "manifest")


def test_every_error_is_a_problem(client, monkeypatch, caplog):
    assert_problem(client.get("/v1/nothing"), 404)
    assert_problem(client.get("/static/nothing.js"), 404)
    assert_problem(client.get("/v1/diagnose"), 405)
    monkeypatch.setattr("faultgas.model.verdicts.Model.judge", lambda *_: 1 / 0)
    response = client.post("/v1/diagnose", json=ARC)
    assert_problem(response, 500, response.headers["x-request-id"])
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivision" not in response.text
