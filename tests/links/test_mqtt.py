import subprocess
import time
from urllib.parse import quote

import pytest

from faultgas.links import mqtt
from faultgas.services import points
from tests.alarms.support import lapse_leases
from tests.links.peers import Gateway, Mosquitto, before_version_5, lab, metric
from tests.support import (
    ARC,
    QUIET,
    client_for,
    free_port,
    program,
    running_postgres,
    running_service,
    wait_for,
)


def stored(client, asset):
    return client.get(f"/v1/assets/{quote(asset)}/samples?limit=1").json().get("total", 0)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def gateway(broker):
    with Gateway(broker) as gateway:
        yield gateway


@pytest.fixture
def service(tmp_path, broker, gateway):
    with client_for(data_dir=tmp_path, mqtt_url=broker.url) as client:
        gateway.wait_for_the_service()
        yield client


def test_a_sample_becomes_retained_points_and_an_alarm_until_its_asset_is_deleted(
    service, broker, gateway
):
    asset, levels = "North/T+1 #2", "North/T%2B1 %232"
    gateway.send(levels, lab(ARC))
    [alarm] = wait_for(lambda: gateway.heard(f"alarms/{levels}"))
    assert (alarm["type"], alarm["data"]["asset"]) == ("alarm.raised", asset)
    wait_for(lambda: gateway.last(f"points/{levels}").get("unacknowledged_alarms"))
    [by_http] = service.get("/v1/points").json()["items"]
    retained = broker.retained()[f"faultgas/points/{levels}"]
    assert (retained["priority"], retained["c2h2"]) == (3, 260)
    assert retained | {"age_seconds": 0} == by_http | {"age_seconds": 0}

    service.delete(f"/v1/assets/{quote(asset)}").raise_for_status()
    wait_for(lambda: gateway.last(f"points/{levels}") == "")
    assert gateway.heard(f"points/{levels}")[-2] == dict.fromkeys(by_http) | {"asset": asset}
    assert broker.retained() == {"faultgas/status": "online"}


def test_bad_messages_are_counted_and_reported_and_block_nothing(service, gateway):
    bad = {
        b"{not json": "not valid JSON",
        b"\xff\xfe\xfd": "not valid JSON",
        b"[1]": "JSON object",
        b'{"h2": 1}': "sampled_at is required",
        b'{"h2": -5, "\\ud800": 1, "sampled_at": "2024-01-01"}': "must not be negative",
        b" " * 200_000: "at most 131,072 bytes",
    }
    gateway.send("T1", lab(QUIET))
    for payload in bad:
        gateway.send("T1", payload)
    gateway.send("T1", lab(ARC))
    gateway.send("", lab(QUIET))
    gateway.send("%ff", lab(QUIET))
    gateway.send("T1", lab(QUIET))
    gateway.send("T1", lab(QUIET, 1), qos=0)
    wait_for(lambda: stored(service, "T1") == 2 and gateway.heard("errors/%ff"))
    reports = gateway.heard("errors/T1")
    for report, words in zip(reports, [*bad.values(), "other values"], strict=True):
        assert words in report["detail"]
    assert reports[0]["payload"] == "{not json"
    assert "An asset's id" in gateway.last("errors/")["detail"]
    wait_for(lambda: metric(service, "link_messages_total", outcome="stored") == 2)
    assert metric(service, "link_messages_total", outcome="refused") == 9
    assert metric(service, "link_messages_total", outcome="duplicate") == 1


def test_no_reading_is_lost_when_the_broker_restarts_and_the_service_is_killed(
    tmp_path, broker, gateway
):
    def send(first, last):
        for n in range(first, last):
            gateway.send(f"T{n % 4}", lab(QUIET, n // 4) | {"source": "monitor", "h2": 12 + n % 3})

    def total(client):
        return sum(stored(client, f"T{n}") for n in range(4))

    with running_service(tmp_path, mqtt_url=broker.url) as client:
        gateway.wait_for_the_service()
        send(0, 800)
        wait_for(lambda: total(client) > 0)
        broker.stop()
        wait_for(lambda: metric(client, "link_up", link="mqtt") == 0)
        before = total(client)
        send(800, 3000)
        broker.start()
        wait_for(lambda: total(client) > before + 200)
        client.process.kill()
    wait_for(lambda: gateway.last("status") == "offline")
    lapse_leases(data_dir=tmp_path / "data")
    with client_for(data_dir=tmp_path / "data") as client:
        assert total(client) < 3000, "the service was not killed in mid-stream"
    send(3000, 4200)  # More than a broker keeps by default.
    with client_for(data_dir=tmp_path / "data", mqtt_url=broker.url) as client:
        wait_for(lambda: total(client) == 4200)
        assert metric(client, "link_messages_total", outcome="refused") == 0


def test_without_the_database_points_turn_stale_and_samples_wait(broker, gateway, monkeypatch):
    monkeypatch.setattr(points, "PATIENCE_SECONDS", 1)
    with (
        running_postgres() as server,
        client_for(database_url=server.new_database(), mqtt_url=broker.url) as client,
    ):
        gateway.wait_for_the_service()
        gateway.send("well", lab(QUIET))
        gateway.send("arcing", lab(ARC))
        wait_for(lambda: gateway.last("points/well").get("priority") == 0)
        wait_for(lambda: gateway.last("points/arcing").get("priority") == 3)
        server.stop()
        try:
            gateway.send("well", lab(QUIET, 1))
            wait_for(lambda: gateway.last("points/well")["quality"] == 3)
            assert gateway.last("points/well")["priority"] is None
            assert gateway.last("points/arcing")["priority"] == 3
            assert client.get("/v1/points").status_code == 503
        finally:
            server.start()
        wait_for(lambda: stored(client, "well") == 2)
        wait_for(lambda: gateway.last("points/well")["priority"] == 0)
    assert gateway.heard("errors/well") == []


def test_a_stopped_service_leaves_stale_points_and_they_expire(
    tmp_path, broker, gateway, monkeypatch
):
    monkeypatch.setattr(mqtt, "EXPIRY_SECONDS", 3)
    monkeypatch.setattr(mqtt, "REFRESH_SECONDS", 1)
    with client_for(data_dir=tmp_path, mqtt_url=broker.url) as client:
        client.post("/v1/assets/T1/samples", json=lab(QUIET))
        wait_for(lambda: len(gateway.heard("points/T1")) >= 2)
        first, second = gateway.heard("points/T1")[:2]
        assert first["priority"] == second["priority"] == 0
    wait_for(lambda: gateway.last("status") == "offline")
    left = gateway.last("points/T1")
    assert (left["priority"], left["quality"]) == (None, 3)
    wait_for(lambda: broker.retained() == {"faultgas/status": "offline"})


def test_an_alarm_and_a_deletion_wait_for_the_broker(service, broker, gateway):
    service.post("/v1/assets/old/samples", json=lab(QUIET))
    wait_for(lambda: gateway.heard("points/old"))
    broker.stop()
    assert service.post("/v1/assets/T1/samples", json=lab(ARC)).status_code == 201
    service.delete("/v1/assets/old")
    broker.start()
    assert wait_for(lambda: gateway.last("alarms/T1"))["data"]["priority"] == "urgent"
    wait_for(lambda: gateway.last("points/old") == "")


def test_of_two_replicas_one_subscribes_and_the_other_takes_over(tmp_path, broker, gateway):
    settings = {"data_dir": tmp_path, "mqtt_url": broker.url}
    first = client_for(**settings).__enter__()
    gateway.wait_for_the_service()
    with client_for(**settings) as second:
        try:
            gateway.send("T1", lab(QUIET))
            wait_for(lambda: gateway.heard("points/T1"))
            time.sleep(1)
            assert [metric(one, "link_up", link="mqtt") for one in (first, second)] == [1, 0]
            assert gateway.heard("status") == ["online"]
        finally:
            first.__exit__(None, None, None)
        gateway.send("T1", lab(ARC, 1))
        wait_for(lambda: gateway.last("points/T1")["priority"] == 3)
        gateway.wait_for_the_service()


def test_a_broker_that_refuses_points_still_brings_samples(tmp_path, caplog):
    broker = Mosquitto(tmp_path)
    broker.acl.write_text(broker.acl.read_text().replace("topic write faultgas/points/#", ""))
    with (
        broker,
        Gateway(broker) as gateway,
        client_for(data_dir=tmp_path, mqtt_url=broker.url) as client,
    ):
        gateway.wait_for_the_service()
        gateway.send("T1", lab(QUIET))
        wait_for(lambda: "refused points: Not authorized" in caplog.text)
        gateway.send("T1", lab(QUIET, 1))
        wait_for(lambda: stored(client, "T1") == 2)
        assert metric(client, "link_up", link="mqtt") == 0


def test_a_broker_without_mqtt_5_keeps_samples_and_sends_the_last_will(tmp_path, broker, gateway):
    with before_version_5(broker) as port:
        url = broker.url.replace(str(broker.port), str(port))
        with client_for(data_dir=tmp_path, mqtt_url=url):
            gateway.wait_for_the_service()
        wait_for(lambda: gateway.last("status") == "offline")
        gateway.send("T1", lab(ARC)).wait_for_publish(30)
        with client_for(data_dir=tmp_path, mqtt_url=url):
            wait_for(lambda: gateway.last("alarms/T1"))
            wait_for(lambda: gateway.last("points/T1").get("priority") == 3)


def test_a_wrong_password_is_logged_and_stops_no_request(tmp_path, broker, caplog):
    with client_for(data_dir=tmp_path, mqtt_url=broker.url.replace("word", "hunter2")) as client:
        wait_for(lambda: "refused the connection: Not authorized" in caplog.text)
        assert client.post("/v1/assets/T1/samples", json=lab(QUIET)).status_code == 201
        assert metric(client, "link_up", link="mqtt") == 0
    assert "hunter2" not in caplog.text


def test_tls_checks_the_broker_and_shows_a_certificate(tmp_path, caplog):
    certificate, key, port = tmp_path / "cert.pem", tmp_path / "key.pem", free_port()
    command = [program("openssl"), "req", "-x509", "-newkey", "ec", "-nodes", "-subj", "/CN=test"]
    command += ["-pkeyopt", "ec_paramgen_curve:P-256", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    listener = (
        f"listener {port} 127.0.0.1\ncafile {certificate}\ncertfile {certificate}\n"
        f"keyfile {key}\nrequire_certificate true\n"
    )
    with Mosquitto(tmp_path, listener) as broker, Gateway(broker) as gateway:
        url = broker.url.replace("mqtt:", "mqtts:").replace(str(broker.port), str(port))
        settings = {
            "data_dir": tmp_path,
            "mqtt_url": url,
            "mqtt_cert": certificate,
            "mqtt_key": key,
        }
        with client_for(**settings):
            wait_for(lambda: "certificate verify failed" in caplog.text)
        with client_for(**settings, mqtt_ca=certificate) as client:
            gateway.wait_for_the_service()
            for minutes in range(50):
                gateway.send("T1", lab(QUIET, minutes))
            wait_for(lambda: stored(client, "T1") == 50)
