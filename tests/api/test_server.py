"""The service as a real process: signals, workers, TLS, a full disk and monitoring."""

import json
import resource
import shutil
import signal
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from faultgas.settings import BUNDLED_MODELS
from tests.support import (
    ARC,
    BIN,
    QUIET,
    assert_problem,
    environment,
    free_port,
    gases,
    on,
    program,
    running_service,
    wait_for,
)


def total(text, name, **labels):
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def refused_start(folder, workers, **settings):
    command = [BIN / "faultgas", "serve", "--port", str(free_port()), "--workers", workers]
    env = environment(**settings)
    ended = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert "Traceback" not in ended.stderr
    return ended.stderr


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_bad_tls_file_stops_start_up(tmp_path, workers):
    (tmp_path / "cert.pem").write_text("not a certificate")
    assert "FAULTGAS_TLS_CERT" in refused_start(tmp_path, workers, tls_cert="cert.pem")


def test_workers_end_when_their_parent_is_killed(tmp_path):
    def port_is_free():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", client.base_url.port)) != 0

    with running_service(tmp_path, "--workers", "2") as client:
        wait_for(lambda: client.log.read_text().count("Application startup complete") == 2)
        client.process.kill()
        assert wait_for(port_is_free)
        wait_for(lambda: client.log.read_text().count("Finished server process") == 2)


@pytest.mark.parametrize("workers", ["1", "2"])
def test_an_altered_model_stops_start_up(tmp_path, workers):
    store = shutil.copytree(BUNDLED_MODELS, tmp_path / "store")
    (store / "cnn.onnx").write_bytes(b"altered")
    assert "cnn.onnx" in refused_start(tmp_path, workers, model_dir=store)


def test_sigterm_finishes_a_request_in_flight(tmp_path):
    with running_service(tmp_path) as client:
        with client.stream(
            "POST", "/v1/diagnose/batch", json={"samples": [ARC] * 10_000}
        ) as response:
            client.process.send_signal(signal.SIGTERM)
            wait_for(lambda: "Shutting down" in client.log.read_text())
            assert len(json.loads(response.read())["results"]) == 10_000
        client.process.wait(30)
    assert all("level" in json.loads(line) for line in client.log.read_text().splitlines())


def test_an_oversized_body_is_refused_before_it_is_sent(tmp_path):
    with (
        running_service(tmp_path) as client,
        socket.create_connection(("127.0.0.1", client.base_url.port), 30) as line,
    ):
        line.sendall(
            b"POST /v1/diagnose HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n"
        )
        assert line.recv(4096).startswith(b"HTTP/1.1 413")
        assert_problem(client.post("/v1/diagnose/file", content=iter([bytes(2**20)] * 33)), 413)


def test_a_request_whose_body_never_comes_shuts_no_other_out(tmp_path):
    with (
        running_service(tmp_path, max_requests=1) as client,
        socket.create_connection(("127.0.0.1", client.base_url.port), 30) as line,
    ):
        line.sendall(
            b"POST /v1/diagnose HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{"
        )
        assert [client.post("/v1/diagnose", json=ARC).status_code for _ in range(3)] == [200] * 3


def test_metrics_add_up_over_workers(tmp_path):
    with running_service(tmp_path, "--workers", "2") as client:
        wait_for(lambda: client.log.read_text().count("Application startup complete") == 2)

        def post(sample):
            return client.post("/v1/diagnose", json=sample, headers={"Connection": "close"})

        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(post, [ARC] * 150 + [gases(0, 0, 500_000, 0, 0)] * 50))
        assert len({answer.headers["x-request-id"].split("-")[0] for answer in answers}) == 2
        client.post("/v1/assets/North/samples", json=QUIET | {"sampled_at": on()})
        wait_for(
            lambda: (
                total(client.get("/metrics").text, "faultgas_requests_total", method="POST") == 201
            )
        )
        text = client.get("/metrics").text
    assert total(text, "faultgas_request_seconds_count", route="/v1/diagnose") == 200
    assert (
        total(text, "faultgas_requests_total", route="/v1/assets/{id}/samples", status="201") == 1
    )
    assert total(text, "faultgas_diagnoses_total", priority="urgent") == 200
    assert total(text, "faultgas_uncertainty_count") == 201
    assert total(text, "faultgas_atypical_total") == 50
    assert total(text, "faultgas_branch_seconds_total", branch="cnn") > 0
    assert total(text, "faultgas_model_info", version=answers[0].json()["model_version"]) == 1


def test_tls(tmp_path):
    certificate, key, port = tmp_path / "cert.pem", tmp_path / "key.pem", free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [program("openssl"), *request.split(), "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    env = environment(tls_cert=certificate, tls_key=key, port=port)
    ready = [BIN / "faultgas", "ready"]
    trust = ssl.create_default_context(cafile=certificate)
    with subprocess.Popen(
        [BIN / "faultgas", "serve", "--port", str(port)], env=env, cwd=tmp_path
    ) as process:
        try:
            url = f"https://127.0.0.1:{port}/v1/model"
            assert (
                wait_for(lambda: httpx2.get(url, verify=trust, trust_env=False)).status_code == 200
            )
            assert subprocess.run(ready, env=env).returncode == 0
        finally:
            process.terminate()
    assert subprocess.run(ready, env=env).returncode == 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_disk_that_takes_no_more_gives_503_loses_nothing_and_recovers(tmp_path):
    rows = "Date,H2\n" + "".join(f"{on(hours=n)},5\n" for n in range(3000))
    with running_service(tmp_path) as client:
        client.post("/v1/assets/T1/samples", json=QUIET | {"sampled_at": on()})
        before = resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (100_000, before[1]))
        assert_problem(client.post("/v1/import?asset=T2", content=rows), 503, "database")
        assert client.post("/v1/diagnose", json=ARC).is_success
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, before)
        assert [asset["id"] for asset in client.get("/v1/assets").json()["items"]] == ["T1"]
        assert client.post("/v1/import?asset=T2", content=rows).json()["stored"] == 3000
