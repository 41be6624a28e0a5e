"""The MQTT link: samples in; points, alarms and errors out."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

import orjson

from faultgas.alarms.destinations import DeliveryError, Destination
from faultgas.alarms.messages import Message
from faultgas.links.health import LinkMetrics
from faultgas.links.mqtt_connection import Answer, Connection, OldBrokerError
from faultgas.links.mqtt_intake import Intake
from faultgas.links.mqtt_topics import Broker
from faultgas.links.tasks import together
from faultgas.reports.points import AssetPoints
from faultgas.services.container import Services
from faultgas.tables.streams import batched

#: Points are published when they change, and again after this long.
REFRESH_SECONDS = 60
#: The broker drops retained points of this age, so those of a dead service do not last.
EXPIRY_SECONDS = 150
#: The waits between attempts to connect double from the first to the second.
RETRY_SECONDS = (0.5, 5)
#: On stopping, how long marking the points as stale may take.
FAREWELL_SECONDS = 5
#: An alarm waits behind at most this many points.
_AT_ONCE = 100


class MqttLink(Destination):
    def __init__(self, services: Services, metrics: LinkMetrics, broker: Broker) -> None:
        where = f"{broker.host}:{broker.port}"
        super().__init__(kind="mqtt", name=f"mqtt ({broker.host})", url=f"{where}/{broker.prefix}")
        self._services, self._broker = services, broker
        self._health = metrics.link("mqtt", f"The link to the broker at {where}")
        self._intake = Intake(services.fleet, broker, metrics)
        self._count = metrics.outcomes("mqtt", "published")["published"]
        self._connection: Connection | None = None
        #: What the broker may hold. It outlasts a connection, so no deletion is missed.
        self._retained: dict[str, AssetPoints] = {}

    async def run(self) -> None:
        """Only one process may run this: the broker keeps one session for the whole service."""
        try:
            await together(self._services.delivery.deliver(self), self._stay_connected())
        finally:
            self._health.stop()

    async def send(self, message: Message) -> None:
        """An alarm, from the outbox."""
        if (connection := self._connection) is None:
            raise DeliveryError("There is no connection to the broker.")
        try:
            sent = connection.publish(self._broker.topic("alarms", message.asset), message.body)
            await connection.confirmed(sent, "an alarm")
        except OSError as error:
            raise DeliveryError(f"The broker did not take it: {error}.") from None
        self._count.inc()

    async def _stay_connected(self) -> None:
        delay = RETRY_SECONDS[0]
        while True:
            began = time.monotonic()
            try:
                with suppress(OldBrokerError):
                    await self._connect(version_5=True)
                await self._connect(version_5=False)
            except OSError as error:
                self._health.down(f"{error}.")
            lasted = time.monotonic() - began > RETRY_SECONDS[1]
            delay = RETRY_SECONDS[0] if lasted else min(2 * delay, RETRY_SECONDS[1])
            await asyncio.sleep(delay)

    async def _connect(self, version_5: bool) -> None:
        """It ends only by raising."""
        inward = Connection(self._broker, "in", version_5)
        outward = Connection(self._broker, "out", version_5)
        async with outward.opened(), inward.opened():
            await self._use(inward, outward)

    async def _use(self, inward: Connection, outward: Connection) -> None:
        subscribed = inward.subscribe(self._broker.topic("samples") + "/#")
        self._connection = outward
        try:
            await together(
                inward.keep_alive(),
                outward.keep_alive(),
                self._intake.run(inward, outward),
                self._publish_changes(outward, subscribed),
            )
        finally:
            self._connection = None
            with suppress(OSError):
                async with asyncio.timeout(FAREWELL_SECONDS):
                    left = [points.as_unattended() for points in self._retained.values()]
                    await self._publish(outward, left)

    async def _publish_changes(self, connection: Connection, subscribed: Answer) -> None:
        refreshed, announced = -float("inf"), False
        async for fleet in self._services.points.follow():
            if due := time.monotonic() - refreshed >= REFRESH_SECONDS:
                refreshed, announced = time.monotonic(), False
            changed = [one for one in fleet.values() if due or one != self._retained.get(one.asset)]
            try:
                await self._publish(connection, changed)
                for deleted in batched(self._retained.keys() - fleet.keys(), _AT_ONCE):
                    await self._withdraw(connection, deleted)
                if subscribed.done() and not announced:
                    announced = True
                    await connection.confirmed(subscribed, "the subscription to samples")
                    topic = self._broker.topic("status")
                    # It expires too, since a broker that is itself down sends no last will.
                    status = connection.publish(topic, b"online", True, EXPIRY_SECONDS)
                    await connection.confirmed(status, "the status")
                    self._health.up()
            except PermissionError as error:  # What the broker does allow goes on.
                self._health.down(f"{error}.")
                self._retained |= {one.asset: one for one in changed}
                announced = True

    async def _publish(self, connection: Connection, points: Sequence[AssetPoints]) -> None:
        # The worst go first, in case the connection or the time does not last.
        for some in batched(sorted(points, key=lambda one: -(one.priority or 0)), _AT_ONCE):
            self._retained |= {one.asset: one for one in some}
            now = time.time()
            await self._retain(
                connection, {one.asset: orjson.dumps(one.as_json(now)) for one in some}
            )

    async def _withdraw(self, connection: Connection, assets: Sequence[str]) -> None:
        """Unknown points for those who are listening, and then nothing for those who come later."""
        await self._publish(connection, [AssetPoints(asset) for asset in assets])
        await self._retain(connection, dict.fromkeys(assets, b""))
        for asset in assets:
            del self._retained[asset]

    async def _retain(self, connection: Connection, payloads: dict[str, bytes]) -> None:
        answers = [
            connection.publish(self._broker.topic("points", asset), payload, True, EXPIRY_SECONDS)
            for asset, payload in payloads.items()
        ]
        for answer in reversed(answers):  # They come in order, so only the last is waited for.
            await connection.confirmed(answer, "points")
        self._count.inc(len(answers))
