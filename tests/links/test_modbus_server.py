import csv
import io
import math
import socket

import pytest
from pymodbus.client import ModbusTcpClient

from faultgas.cli.main import main
from faultgas.links import modbus_server, registers
from faultgas.reports.points import POINTS
from faultgas.services import points
from faultgas.settings import Settings
from tests.links.peers import lab, listening, mbpoll, metric
from tests.support import (
    ARC,
    QUIET,
    client_for,
    free_port,
    running_postgres,
    running_service,
    wait_for,
)

UNKNOWN = 65535


def post(client, asset, gases):
    client.post(f"/v1/assets/{asset}/samples", json=lab(gases)).raise_for_status()


def is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


@pytest.fixture
def port():
    return free_port()


def test_it_is_off_and_on_loopback_unless_told_otherwise():
    assert (Settings().modbus_port, Settings().modbus_host) == (None, "127.0.0.1")


def test_the_printed_map_leads_an_independent_master_to_every_point(
    tmp_path, port, monkeypatch, capsys
):
    with client_for(data_dir=tmp_path, modbus_port=port) as client:
        post(client, "Z", ARC)
        post(client, "=A", QUIET | {"c2h2": "<0.5"})
        wait_for(lambda: mbpoll(port, 100) == [0])
        for unit in (0, 1, 17, 247, 255):
            with ModbusTcpClient("127.0.0.1", port=port) as master:
                assert master.read_input_registers(0, device_id=unit).registers == [3]

        monkeypatch.setenv("FAULTGAS_DATA_DIR", str(tmp_path))
        monkeypatch.setenv("FAULTGAS_MODBUS_PORT", str(port))
        assert main(["modbus", "map"]) == 0
        rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
        assert [row["asset"] for row in rows] == ["Z"] * len(POINTS) + ["'=A"] * len(POINTS)
        expected = {item["asset"]: item for item in client.get("/v1/points").json()["items"]}
        for row in rows[: len(POINTS) + 14]:
            kind = {"uint16": "3", "uint32": "3:int", "float32": "3:float"}[row["type"]]
            [value] = mbpoll(row["port"], row["address"], kind=kind)
            wanted = expected[row["asset"].lstrip("'")][row["point"]]
            if wanted is None:
                assert math.isnan(value), row
            else:
                slack = 60 if row["point"] == "age_seconds" else 0
                assert value == pytest.approx(wanted, abs=slack), row


def test_addresses_never_move_and_are_never_reused(database_url, port):
    def priorities():
        return (mbpoll(port, 0, 101) or [])[::100] + (mbpoll(port, 200, 101) or [])[::100]

    with client_for(database_url=database_url, modbus_port=port) as client:
        post(client, "M", QUIET)
        post(client, "N", ARC)
        wait_for(lambda: priorities() == [0, 3, UNKNOWN, UNKNOWN])
        client.delete("/v1/assets/M")
        wait_for(lambda: mbpoll(port, 0, 100) == [UNKNOWN] * 100)
    assert not listening(port)
    with client_for(database_url=database_url, modbus_port=port) as client:
        client.put("/v1/assets/empty", json={})
        post(client, "A", QUIET)
        wait_for(lambda: priorities() == [UNKNOWN, 3, UNKNOWN, 0])
        post(client, "M", ARC)
        wait_for(lambda: priorities() == [3, 3, UNKNOWN, 0])


def test_nothing_can_be_written(tmp_path, port):
    with client_for(data_dir=tmp_path, modbus_port=port) as client:
        post(client, "T1", ARC)
        wait_for(lambda: mbpoll(port, 0) == [3])
        with ModbusTcpClient("127.0.0.1", port=port) as master:
            answers = [
                master.write_register(0, 0),
                master.write_registers(0, [0, 0]),
                master.write_coil(0, False),
                master.write_coils(0, [False] * 16),
                master.mask_write_register(address=0, and_mask=0, or_mask=0),
                master.readwrite_registers(read_address=0, read_count=1, values=[0]),
                master.read_holding_registers(0),
            ]
        assert [answer.exception_code for answer in answers] == [1] * 7
        assert mbpoll(port, 65499, 2) is None
        assert mbpoll(port, 0) == [3]


def test_a_large_fleet_goes_on_at_the_next_port(tmp_path, monkeypatch):
    for module in (modbus_server, registers):
        monkeypatch.setattr(module, "BLOCKS_A_PORT", 2)
    monkeypatch.setattr(modbus_server, "RETRY_SECONDS", 0.1)
    port = wait_for(lambda: (port := free_port()) and is_free(port + 1) and port)
    with client_for(data_dir=tmp_path, modbus_port=port) as client:
        with socket.create_server(("127.0.0.1", port + 1)):
            wait_for(lambda: metric(client, "link_up", link="modbus_server") == 1)
            for asset, gases in {"A": QUIET, "B": QUIET, "C": ARC}.items():
                post(client, asset, gases)
            wait_for(lambda: metric(client, "link_up", link="modbus_server") == 0)
            wait_for(lambda: mbpoll(port, 100) == [0])
        wait_for(lambda: mbpoll(port + 1, 0) == [3])
    assert list(registers.register_map({"C": 2}, port))[1][:4] == ("C", "priority", port + 1, 0)


def test_every_replica_serves_and_none_reads_healthy_without_the_database(monkeypatch):
    monkeypatch.setattr(points, "PATIENCE_SECONDS", 1)
    ports = free_port(), free_port()
    with running_postgres() as server:
        url = server.new_database()
        with (
            client_for(database_url=url, modbus_port=ports[0]) as client,
            client_for(database_url=url, modbus_port=ports[1]),
        ):
            post(client, "well", QUIET)
            post(client, "arcing", ARC)
            wait_for(lambda: all(mbpoll(port, 0, 4) == [0, 0, 0, 0] for port in ports))
            wait_for(lambda: all(mbpoll(port, 100) == [3] for port in ports))
            server.stop()
            try:
                stale = [UNKNOWN, UNKNOWN, 3, UNKNOWN]
                wait_for(lambda: all(mbpoll(port, 0, 4) == stale for port in ports))
                assert mbpoll(ports[1], 100, 3)[::2] == [3, 3]
            finally:
                server.start()
            wait_for(lambda: mbpoll(ports[1], 0, 3) == [0, 0, 0])


def test_workers_wait_for_a_port_in_use_while_http_serves(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with running_service(tmp_path, "--workers", "2", modbus_port=port) as client:
            post(client, "T1", ARC)
            assert not metric(client, "link_up", link="modbus_server")
            taken.close()
            wait_for(lambda: mbpoll(port, 0) == [3])
            wait_for(lambda: metric(client, "link_up", link="modbus_server") == 1)
