import math
import socket

from tests.links.peers import Device, floats, metric, monitor_toml
from tests.support import client_for, free_port, wait_for


def samples(client, asset="T1"):
    return client.get(f"/v1/assets/{asset}/samples").json().get("items", [])


def polling(tmp_path, *monitors, **settings):
    (tmp_path / "monitors.toml").write_text("".join(monitors))
    return client_for(data_dir=tmp_path, monitors=tmp_path / "monitors.toml", **settings)


def alarm_reason(client, asset):
    found = client.get(f"/v1/alarms?asset={asset}&kind=monitor&active=true").json()["items"]
    return found[0]["reason"] if found else None


def test_each_measurement_is_stored_once_even_across_a_restart(tmp_path, database_url):
    with Device(floats(12.3, 6, math.nan, 3, -0.2, 8)).running() as device:
        monitor = monitor_toml("T1", device.port)
        with polling(tmp_path, monitor, database_url=database_url) as client:
            [first] = wait_for(lambda: samples(client))
            assert (first["h2"], first["water"], first["source"]) == (12.3, 8, "monitor")
            assert "c2h6" not in first
            device.words = floats(12.3, 6, math.nan, 3, -0.2, 9)
            device.wait_for_reads(3)
            assert len(samples(client)) == 1
            device.words = floats(13, 6, math.nan, 3, -0.2, 9)
            wait_for(lambda: len(samples(client)) == 2)
        with polling(tmp_path, monitor, database_url=database_url) as client:
            wait_for(lambda: metric(client, "link_messages_total", outcome="unchanged"))
            assert len(samples(client)) == 2


def test_a_counter_tells_equal_measurements_apart(tmp_path):
    with Device([*floats(12), 1]).running() as device:
        registers = 'h2 = 0, measurement = {address = 2, type = "uint16"}'
        with polling(tmp_path, monitor_toml("T1", device.port, registers=registers)) as client:
            wait_for(lambda: samples(client))
            device.words = [*floats(12), 2]
            device.wait_for_reads(4)
            assert [sample["id"] for sample in samples(client)] == ["1", "2"]


def test_a_measurement_that_ends_between_two_requests_is_not_mixed(tmp_path):
    old, new = floats(12, 0, 0), floats(400, 0, 250)
    with (
        Device(lambda reads: old if reads == 1 else new).running() as device,
        polling(tmp_path, monitor_toml("T1", device.port, registers="h2=0, c2h2=4")) as client,
    ):
        device.wait_for_reads(12)
        assert [(sample["h2"], sample["c2h2"]) for sample in samples(client)] == [(400, 250)]


def test_a_dead_monitor_delays_no_other_and_is_its_assets_alarm(tmp_path):
    dying = Device(floats(12, 6, 4, 3, 0))
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        Device(lambda reads: floats(12 + reads % 3, 6, 4, 3, 0)).running() as well,
        Device(floats(*[math.nan] * 5)).running() as blank,
        polling(
            tmp_path,
            monitor_toml("mute", mute.getsockname()[1], "timeout_seconds = 60"),
            monitor_toml("absent", free_port()),
            monitor_toml("blank", blank.port),
            monitor_toml("dying", dying.port),
            monitor_toml("T1", well.port),
        ) as client,
    ):
        wait_for(lambda: len(samples(client)) >= 5, seconds=30)
        assert "takes no connection" in wait_for(lambda: alarm_reason(client, "absent"))
        assert "no value for any gas" in wait_for(lambda: alarm_reason(client, "blank"))
        assert alarm_reason(client, "T1") is None

        def point():
            [item] = client.get("/v1/points?asset=dying").json().get("items", [{}])
            return item.get("priority"), item.get("quality")

        with dying.running():
            wait_for(lambda: point() == (0, 0))
            wait_for(lambda: metric(client, "monitor_up", asset="dying") == 1)
        wait_for(lambda: point() == (None, 3))
        assert alarm_reason(client, "dying")
        assert metric(client, "monitor_up", asset="dying") == 0
