"""One connection to an MQTT broker: paho, driven by the event loop.

aiomqtt would do this, but it acknowledges a message on receipt, before anything is stored.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Literal, NoReturn

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from faultgas.links.mqtt_topics import Broker

#: The broker sends the last will after one and a half times this much silence.
KEEPALIVE_SECONDS = 20
#: How long the broker has to answer a connection or a message.
ANSWER_SECONDS = 20
#: How many messages the broker may send ahead of their acknowledgements, to be stored together.
WINDOW = 256
_SESSION_NEVER_EXPIRES = 0xFFFFFFFF
#: What waits for the broker's answer to the connection; real packets count from 1.
_CONNECTING = 0

#: The broker's answer to a packet. It is cancelled if the connection ends first.
Answer = asyncio.Future[ReasonCode]


class OldBrokerError(ConnectionError):
    """The broker does not speak the version that was tried."""


class Connection:
    """It is never reopened, so an acknowledgement cannot reach a later one's message.

    The link has one each way. On a single one, the broker's answers to alarms and points would
    wait behind any backlog of samples.
    """

    def __init__(self, broker: Broker, way: Literal["in", "out"], version_5: bool) -> None:
        self._loop = asyncio.get_running_loop()
        self._broker, self._way, self._version_5 = broker, way, version_5
        self._inbox: asyncio.Queue[MQTTMessage] = asyncio.Queue()
        self._answers: dict[int, Answer] = {}
        self._lost = asyncio.Event()
        self._cause = "the connection was lost"
        self._socket = -1
        self._paused = False
        self._client = client = Client(
            CallbackAPIVersion.VERSION2,
            client_id=f"{broker.prefix}-{way}",
            clean_session=None if version_5 else way == "out",
            protocol=MQTTProtocolVersion.MQTTv5 if version_5 else MQTTProtocolVersion.MQTTv311,
            reconnect_on_failure=False,
            manual_ack=True,
        )
        client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        if way == "out":
            client.will_set(broker.topic("status"), b"offline", qos=1, retain=True)
        client.on_message = lambda _client, _data, message: self._inbox.put_nowait(message)
        client.on_connect = lambda _client, _data, _flags, code, _: self._answer(_CONNECTING, code)
        client.on_publish = lambda _client, _data, mid, code, _: self._answer(mid, code)
        client.on_subscribe = lambda _client, _data, mid, codes, _: self._answer(mid, codes[0])
        client.on_disconnect = lambda _client, _data, _flags, code, _: self._disconnected(code)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """Raises OSError if the broker is out of reach or refuses."""
        client, broker = self._client, self._broker
        connect = partial(client.connect, broker.host, broker.port, KEEPALIVE_SECONDS)
        if self._version_5:
            wishes = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
            wishes.SessionExpiryInterval = _SESSION_NEVER_EXPIRES if self._way == "in" else 0
            wishes.ReceiveMaximum = WINDOW
            connect = partial(connect, clean_start=self._way == "out", properties=wishes)
        await asyncio.to_thread(connect)
        if (socket := client.socket()) is None:
            raise ConnectionError(self._cause)
        self._socket = socket.fileno()
        client.on_socket_close = lambda *_: self._closed()
        client.on_socket_register_write = lambda *_: self._loop.add_writer(
            self._socket, client.loop_write
        )
        client.on_socket_unregister_write = self._stop_writing
        self._loop.add_reader(self._socket, self._read)
        try:
            await self.confirmed(self._expect(_CONNECTING), "the connection")
            yield
        finally:
            # Before version 5, only a connection that is dropped sends its last will.
            if self._version_5 and not self._lost.is_set():
                client.disconnect(
                    ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message")
                )
                client.loop_write()
            self._closed()
            socket.close()

    async def keep_alive(self) -> NoReturn:
        """Raises ConnectionError once the connection has ended."""
        while not self._lost.is_set():
            self._client.loop_misc()
            await asyncio.sleep(0.25)
        raise ConnectionError(self._cause)

    def subscribe(self, topics: str) -> Answer:
        options = SubscribeOptions(qos=1, retainHandling=SubscribeOptions.RETAIN_SEND_IF_NEW_SUB)
        _, mid = self._client.subscribe([(topics, options)] if self._version_5 else [(topics, 1)])
        return self._expect(mid or 0)

    async def receive(self) -> list[MQTTMessage]:
        """The messages that are waiting, in order; at least one."""
        messages = [await self._inbox.get()]
        messages += [self._inbox.get_nowait() for _ in range(min(self._inbox.qsize(), WINDOW - 1))]
        if self._paused and not self._lost.is_set():
            self._paused = False
            self._loop.add_reader(self._socket, self._read)
        return messages

    def acknowledge(self, message: MQTTMessage) -> None:
        if not self._lost.is_set():
            self._client.ack(message.mid, message.qos)

    def publish(
        self, topic: str, payload: bytes, retain: bool = False, expiry_seconds: int | None = None
    ) -> Answer:
        """Queue a message. `confirmed` waits for the broker's answer."""
        properties = None
        if expiry_seconds and self._version_5:
            properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            properties.MessageExpiryInterval = expiry_seconds
        if self._lost.is_set():
            raise ConnectionError(self._cause)
        sent = self._client.publish(topic, payload, 1, retain, properties)
        if sent.rc != MQTTErrorCode.MQTT_ERR_SUCCESS:
            raise ConnectionError(f"a message could not be queued: {sent.rc.name}")
        return self._expect(sent.mid)

    async def confirmed(self, answer: Answer, what: str) -> None:
        """Raises PermissionError if the broker refuses, and another OSError if it is silent."""
        if not answer.done():
            await asyncio.wait([answer], timeout=ANSWER_SECONDS)
        if answer.cancelled():
            raise ConnectionError(self._cause)
        if not answer.done():
            raise TimeoutError(f"it did not answer {what}")
        if answer.result() == "Unsupported protocol version":
            raise OldBrokerError("it speaks neither MQTT 5 nor 3.1.1")
        if answer.result().is_failure:
            raise PermissionError(f"it refused {what}: {answer.result()}")

    def _read(self) -> None:
        self._client.loop_read()
        socket = self._client.socket()
        # What TLS has already decrypted does not make the socket readable.
        while isinstance(socket, ssl.SSLSocket) and not self._lost.is_set() and socket.pending():
            self._client.loop_read()
        # The window does not hold back QoS 0, and Mosquitto 2.0 overshoots it.
        if self._inbox.qsize() > 4 * WINDOW and not self._lost.is_set():
            self._paused = True
            self._loop.remove_reader(self._socket)

    def _stop_writing(self, *_: object) -> None:
        self._loop.remove_writer(self._socket)

    def _expect(self, mid: int) -> Answer:
        answer = self._answers[mid] = self._loop.create_future()
        if self._lost.is_set():
            answer.cancel()
        return answer

    def _answer(self, mid: int, code: ReasonCode) -> None:
        if (answer := self._answers.pop(mid, None)) and not answer.done():
            answer.set_result(code)

    def _disconnected(self, code: ReasonCode) -> None:
        if code.is_failure and code != "Unspecified error":
            self._cause = f"the connection was lost: {code}"

    def _closed(self) -> None:
        if not self._lost.is_set():
            self._lost.set()
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            # The descriptor's number may soon be another socket's.
            self._client.on_socket_register_write = self._client.on_socket_unregister_write = None
            for answer in self._answers.values():
                answer.cancel()
