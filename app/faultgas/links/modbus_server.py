"""Serves the points as input registers. It only reads, so every replica runs it."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from itertools import chain

from pymodbus.constants import ExcCodes
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

from faultgas.domain.errors import UnavailableError
from faultgas.links.health import LinkMetrics
from faultgas.links.registers import BLOCK, BLOCKS_A_PORT, encode
from faultgas.links.tasks import together
from faultgas.reports.points import AssetPoints
from faultgas.services.container import Services
from faultgas.services.points import FOLLOW_SECONDS

RETRY_SECONDS = 2
#: A master that vanishes without closing must not hold one of the hundred connections for ever.
SILENCE_SECONDS = 3600
_READ_INPUT_REGISTERS = 4
_ANY_UNIT = 0


class ModbusServer:
    def __init__(self, services: Services, metrics: LinkMetrics, port: int) -> None:
        self._service, self._settings, self._port = services.points, services.settings, port
        self._health = metrics.link("modbus_server", "The Modbus server")
        self._count = metrics.outcomes("modbus_server", "answered", "refused")
        self._points: Mapping[str, AssetPoints] = {}
        self._assets: dict[int, str] = {}

    async def run(self) -> None:
        """Of several workers, the one that gets the port serves, and the others wait for it."""
        first = self._server(0)
        while True:
            if not await first.listen():
                if self._settings.workers == 1:
                    self._health.down(self._cannot_listen(0))
            else:
                try:
                    await together(self._follow(), self._place_assets())
                except Exception:
                    logging.getLogger(__name__).exception("The Modbus server failed.")
                finally:
                    first.close()
                    self._points = {}
                    self._health.stop()
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self) -> None:
        async for points in self._service.follow():
            self._points = points

    async def _place_assets(self) -> None:
        """Apart from `_follow`, which must go on while this waits its turn to write."""
        blocks: dict[str, int] = {}
        ports = 1
        async with AsyncExitStack() as listening:
            while True:
                if not self._points.keys() <= blocks.keys():
                    with suppress(UnavailableError):
                        blocks = await self._service.blocks()
                        self._assets = {number: asset for asset, number in blocks.items()}
                while ports * BLOCKS_A_PORT < len(blocks):
                    server = self._server(ports)
                    if not await server.listen():
                        self._health.down(self._cannot_listen(ports))
                        await asyncio.sleep(RETRY_SECONDS)
                        break
                    listening.callback(server.close)
                    ports += 1
                else:
                    self._health.up()
                await asyncio.sleep(FOLLOW_SECONDS / 2)

    def _server(self, page: int) -> ModbusTcpServer:
        async def fill(
            function: int, _first: int, address: int, count: int, registers: list[int], _: object
        ) -> ExcCodes | None:
            if function != _READ_INPUT_REGISTERS:
                self._count["refused"].inc()
                return ExcCodes.ILLEGAL_FUNCTION
            blocks = range(address // BLOCK, (address + count - 1) // BLOCK + 1)
            assets = (self._assets.get(page * BLOCKS_A_PORT + block, "") for block in blocks)
            now = time.time()
            registers[blocks.start * BLOCK : blocks.stop * BLOCK] = chain.from_iterable(
                encode(self._points.get(asset), now) for asset in assets
            )
            self._count["answered"].inc()
            return None

        data = SimData(0, count=BLOCKS_A_PORT * BLOCK, datatype=DataType.REGISTERS)
        return ModbusTcpServer(
            SimDevice(_ANY_UNIT, simdata=[data], action=fill),
            address=(self._settings.modbus_host, self._port + page),
            max_silence=SILENCE_SECONDS,
        )

    def _cannot_listen(self, page: int) -> str:
        return (
            f"it cannot listen on {self._settings.modbus_host}:{self._port + page}. The port may "
            "be in use or need privileges, or the address may not be this machine's."
        )
