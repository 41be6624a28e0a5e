"""Stores the samples that come by MQTT. Each is acknowledged only once it is on disk."""

import asyncio
import logging
from contextlib import suppress

import orjson
from paho.mqtt.client import MQTTMessage

from faultgas.domain.errors import FaultgasError, InvalidInputError, TooLargeError, UnavailableError
from faultgas.domain.samples import parse_sample
from faultgas.links.health import LinkMetrics
from faultgas.links.mqtt_connection import Connection
from faultgas.links.mqtt_topics import Broker, from_levels
from faultgas.services.fleet import FleetService
from faultgas.services.json_text import parse_json

MAX_PAYLOAD_BYTES = 128 * 1024
#: How much of a refused message is sent back, so that its sender can find it.
ECHOED_BYTES = 2048
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, fleet: FleetService, broker: Broker, metrics: LinkMetrics) -> None:
        self._fleet, self._broker = fleet, broker
        self._count = metrics.outcomes("mqtt", "stored", "duplicate", "refused")

    async def run(self, inward: Connection, outward: Connection) -> None:
        while True:
            messages = await inward.receive()
            # Posted together, they share a commit. MQTT wants their acknowledgements in order.
            refusals = await asyncio.gather(*map(self._store, messages))
            for message, refusal in zip(messages, refusals, strict=True):
                if refusal is not None:
                    await self._report(outward, message, refusal)
                inward.acknowledge(message)

    async def _store(self, message: MQTTMessage) -> FaultgasError | None:
        while True:
            try:
                if len(message.payload) > MAX_PAYLOAD_BYTES:
                    raise TooLargeError(f"A sample may take at most {MAX_PAYLOAD_BYTES:,} bytes.")
                sample = parse_sample(parse_json(bytes(message.payload)))
                posted = await self._fleet.post(from_levels(self._levels(message)[1:]), sample)
            except UnavailableError:
                await asyncio.sleep(RETRY_SECONDS)
            except FaultgasError as error:
                return error
            except Exception:  # Left unacknowledged, it would hold up every later sample for ever.
                log.exception("The sample on %s could not be stored.", message.topic)
                return FaultgasError("The service failed on this sample. Its log has the cause.")
            else:
                self._count["stored" if posted.stored else "duplicate"].inc()
                return None

    async def _report(
        self, connection: Connection, message: MQTTMessage, error: FaultgasError
    ) -> None:
        self._count["refused"].inc()
        log.warning("The sample on %s was refused: %s", message.topic[:200], error)
        report = {
            "topic": message.topic,
            "detail": str(error).encode(errors="replace").decode(),
            "errors": error.errors if isinstance(error, InvalidInputError) else [],
            "payload": message.payload[:ECHOED_BYTES].decode(errors="replace"),
        }
        topic = self._broker.topic("errors") + self._levels(message)
        with suppress(PermissionError):
            await connection.confirmed(connection.publish(topic, orjson.dumps(report)), "an error")

    def _levels(self, message: MQTTMessage) -> str:
        return message.topic.removeprefix(self._broker.topic("samples"))
