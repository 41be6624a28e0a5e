"""Real peers on loopback: mosquitto, its subscriber, a pymodbus device, and mbpoll."""

import asyncio
import getpass
import json
import re
import select
import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import paho.mqtt.client as paho
from prometheus_client.parser import text_string_to_metric_families
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

from tests.support import ROOT, free_port, program, wait_for

_YESTERDAY = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)


def lab(gases, minutes=0):
    return gases | {
        "source": "lab",
        "sampled_at": (_YESTERDAY + timedelta(minutes=minutes)).isoformat(),
    }


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def metric(client, name, **labels):
    for family in text_string_to_metric_families(client.get("/metrics").text):
        for sample in family.samples:
            if sample.name == f"faultgas_{name}" and labels.items() <= sample.labels.items():
                return sample.value
    return None


class Mosquitto:
    """The shipped configuration, with its passwords and its access list, on a port of its own."""

    def __init__(self, folder, more=""):
        self.port, self.folder = free_port(), folder / "broker"
        self.folder.mkdir()
        self.acl = self.folder / "acl"
        self.acl.write_text((ROOT / "mosquitto/acl").read_text())
        (self.folder / "passwords").write_text("faultgas:p@ss/word\ngateway:secret\n")
        subprocess.run([program("mosquitto_passwd"), "-U", self.folder / "passwords"], check=True)
        shipped = (ROOT / "mosquitto/mosquitto.conf").read_text()
        own = re.sub("/mosquitto/(data|config)", str(self.folder), shipped)
        own = own.replace("listener 1883", f"listener {self.port} 127.0.0.1")
        (self.folder / "conf").write_text(f"{own}user {getpass.getuser()}\n{more}")
        self.url = f"mqtt://faultgas:p%40ss%2Fword@127.0.0.1:{self.port}"

    def start(self):
        command = [program("mosquitto", "/usr/sbin"), "-c", self.folder / "conf"]
        self.process = subprocess.Popen(command)
        wait_for(lambda: listening(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def retained(self):
        """What a subscriber that comes now is given."""
        command = [program("mosquitto_sub"), "-h", "127.0.0.1", "-p", str(self.port), "-W", "1"]
        command += ["-u", "gateway", "-P", "secret", "-t", "faultgas/#", "-F", "%t\t%r\t%p"]
        lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
        rows = [line.split("\t") for line in lines]
        return {topic: _parsed(payload) for topic, retained, payload in rows if retained == "1"}


@contextmanager
def before_version_5(broker):
    """A port on which the broker refuses MQTT 5, as one that knows only 3.1.1 does."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            if b"MQTT\x05" in self.request.recv(16, socket.MSG_PEEK | socket.MSG_WAITALL):
                self.request.recv(4096)
                self.request.sendall(b"\x20\x02\x00\x01")
                return
            with socket.create_connection(("127.0.0.1", broker.port)) as onward, suppress(OSError):
                other = {self.request: onward, onward: self.request}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()


def _parsed(payload):
    return json.loads(payload) if payload[:1] == "{" else payload


class Gateway:
    """Publishes samples and keeps all that it hears. It speaks MQTT 3.1.1, as most devices do."""

    def __init__(self, broker):
        self._heard = []
        client = self._client = paho.Client(
            paho.CallbackAPIVersion.VERSION2, "gateway", clean_session=False
        )
        client.username_pw_set("gateway", "secret")
        client.reconnect_delay_set(1, 1)
        subscribed = threading.Event()
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _, __, message: self._heard.append(message)
        client.connect("127.0.0.1", broker.port)
        kinds = "status", "points", "alarms", "errors"
        client.subscribe([(f"faultgas/{kind}/#", 1) for kind in kinds])
        client.loop_start()
        assert subscribed.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()

    def send(self, levels, sample, qos=1):
        payload = sample if isinstance(sample, bytes) else json.dumps(sample)
        return self._client.publish(f"faultgas/samples/{levels}", payload, qos)

    def heard(self, topic):
        wanted = [m for m in list(self._heard) if m.topic == f"faultgas/{topic}"]
        return [_parsed(message.payload.decode()) for message in wanted]

    def last(self, topic):
        return (self.heard(topic) or [{}])[-1]

    def wait_for_the_service(self):
        wait_for(lambda: self.last("status") == "online")


def floats(*values):
    """As a monitor sends them: low word first."""
    return list(struct.unpack(f"<{2 * len(values)}H", struct.pack(f"<{len(values)}f", *values)))


class Device:
    """A monitor with twenty registers, which a test changes through `words`."""

    def __init__(self, words):
        self.words, self.port, self.reads = words, free_port(), 0

    async def _fill(self, _function, _first, _address, _count, registers, _values):
        self.reads += 1
        words = self.words(self.reads) if callable(self.words) else self.words
        registers[: len(words)] = words

    @contextmanager
    def running(self):
        stop = threading.Event()

        async def serve():
            data = SimData(0, count=20, datatype=DataType.REGISTERS)
            device = SimDevice(1, simdata=[data], action=self._fill)
            server = ModbusTcpServer(device, address=("127.0.0.1", self.port))
            await server.serve_forever(background=True)
            await asyncio.to_thread(stop.wait)
            await server.shutdown()

        thread = threading.Thread(target=asyncio.run, args=[serve()])
        thread.start()
        try:
            wait_for(lambda: listening(self.port))
            yield self
        finally:
            stop.set()
            thread.join()

    def wait_for_reads(self, count):
        goal = self.reads + count
        wait_for(lambda: self.reads >= goal)


def monitor_toml(asset, port, more="", registers="h2=0, ch4=2, c2h6=4, c2h4=6, c2h2=8, water=10"):
    return (
        f'[[monitors]]\nasset = "{asset}"\nhost = "127.0.0.1"\nport = {port}\n{more}\n'
        f'interval_seconds = 0.1\nword_order = "low_first"\nregisters = {{{registers}}}\n'
    )


def mbpoll(port, address, count=1, kind="3"):
    """The input registers that an independent master reads, or None if it is refused."""
    command = [program("mbpoll"), "-1", "-0", "-B", "-o", "10", "-p", str(port), "-t", kind]
    command += ["-r", str(address), "-c", str(count), "127.0.0.1"]
    ended = subprocess.run(command, capture_output=True, text=True)
    values = re.findall(r"^\[\d+\]:\s+(\S+)", ended.stdout, re.MULTILINE)
    return None if ended.returncode else list(map(float, values))
