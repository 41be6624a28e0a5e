"""Points, reports and the SCADA links, in a small fleet and a large one. It needs mosquitto."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from tempfile import NamedTemporaryFile

from paho.mqtt import publish
from pymodbus.client import ModbusTcpClient

from benchmarks.fleet import MONITORS, _readings
from benchmarks.harness import Server, faultgas, free_port, report, seconds
from benchmarks.samples import fleet_csv

MESSAGES = 10_000
_IDLE_SECONDS = 10
_PATHS = {
    "points": "/v1/points",
    "points as CSV": "/v1/points?format=csv",
    "the fleet's report": "/v1/reports/fleet?start=2000-01-01",
    "the fleet's workbook": "/v1/reports/fleet?start=2000-01-01&format=xlsx",
}


@contextmanager
def _broker() -> Iterator[int]:
    port = free_port()
    with NamedTemporaryFile("w") as settings:
        settings.write(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
        settings.write("max_queued_messages 1000000\nlog_dest none\n")
        settings.flush()
        program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
        with subprocess.Popen([program, "-c", settings.name]) as process:
            try:
                yield port
            finally:
                process.terminate()


def _wait_for(server: Server, outcome: str, least: int) -> None:
    pattern = rf'link="mqtt",outcome="{outcome}"}} (\S+)'
    deadline = time.monotonic() + 120
    while float(re.findall(pattern, server.call("/metrics").decode())[0]) < least:
        if time.monotonic() > deadline:
            raise TimeoutError(f"Fewer than {least} messages were {outcome}.")
        time.sleep(0.25)


def _intake_rate(server: Server, broker: int) -> float:
    """By the service's own CPU time, since the broker and the sender may share its core."""
    readings = islice(_readings(MONITORS, datetime.now(UTC) - timedelta(days=1)), MESSAGES)
    messages = [
        (f"faultgas/samples/M{number % MONITORS}", json.dumps(reading), 1, False)
        for number, reading in enumerate(readings)
    ]
    server.reconnect()
    began = server.cpu_seconds()
    publish.multiple(list(messages), "127.0.0.1", broker)
    _wait_for(server, "stored", MESSAGES)
    return MESSAGES / (server.cpu_seconds() - began)


def links() -> None:
    """MQTT and the Modbus server are both on, with one core and SQLite."""
    for assets in (500, 5000):
        of, port = f"{assets:,} assets:", free_port()
        with (
            _broker() as broker,
            faultgas(
                FAULTGAS_MQTT_URL=f"mqtt://127.0.0.1:{broker}", FAULTGAS_MODBUS_PORT=str(port)
            ) as server,
        ):
            server.call("/v1/import", fleet_csv(range(assets), 4))
            # Its points, and the alarms for its faults and its overdue samples.
            _wait_for(server, "published", assets)
            while json.loads(server.call("/v1/destinations"))["items"][0]["pending"]:
                time.sleep(0.25)
            for name, path in _PATHS.items():
                report(f"{of} {name}", 1000 * seconds(partial(server.call, path), 3), "ms")
            with ModbusTcpClient("127.0.0.1", port=port) as master:
                read = partial(master.read_input_registers, 0, count=100)
                report(f"{of} one asset by Modbus", 1000 * seconds(read, 200), "ms")
            began = server.cpu_seconds()
            time.sleep(_IDLE_SECONDS)
            report(
                f"{of} idle", 100 * (server.cpu_seconds() - began) / _IDLE_SECONDS, "% of a core"
            )
            report(f"{of} stored from MQTT", _intake_rate(server, broker), "readings/CPU-second")
