"""Starts the links that the settings ask for. A library is imported only if its link is on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec

from faultgas.domain.errors import InvalidInputError
from faultgas.links.health import LinkMetrics
from faultgas.links.monitors import Monitor, load_monitors
from faultgas.links.mqtt_topics import Broker
from faultgas.services.container import Services
from faultgas.settings import Settings


def require(library: str, wanted_by: str) -> None:
    if find_spec(library) is None:
        raise InvalidInputError(
            f"{wanted_by} needs {library}, which is not installed. It comes with the links extra: "
            "run `make install`, or `pip install '.[links]'`, in the project's folder."
        )


class Links:
    """Raises InvalidInputError for a wrong setting. After that, no failure reaches the caller."""

    def __init__(self, settings: Settings) -> None:
        self._broker: Broker | None = None
        self._monitors: list[Monitor] = []
        self._port = settings.modbus_port
        if settings.mqtt_url:
            require("paho", "FAULTGAS_MQTT_URL")
            self._broker = Broker.from_settings(settings)
        if settings.monitors:
            require("pymodbus", "FAULTGAS_MONITORS")
            self._monitors = load_monitors(settings.monitors)
        if self._port:
            require("pymodbus", "FAULTGAS_MODBUS_PORT")

    @asynccontextmanager
    async def running(self, services: Services) -> AsyncIterator[None]:
        """The life of a serving process: `Services.running`, with the links."""
        metrics = LinkMetrics(services.metrics.registry)
        if self._broker:
            from faultgas.links.mqtt import MqttLink

            link = MqttLink(services, metrics, self._broker)
            services.delivery.add(link, leased=False)
            services.background.register("mqtt", link.run)
        if self._monitors:
            from faultgas.links.poller import Poller

            services.background.register("monitors", Poller(services, metrics, self._monitors).run)
        async with services.running():
            if not self._port:
                yield
                return
            from faultgas.links.modbus_server import ModbusServer

            server = asyncio.create_task(ModbusServer(services, metrics, self._port).run())
            try:
                yield
            finally:
                server.cancel()
                await asyncio.wait([server])
