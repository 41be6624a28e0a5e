"""A made-up gas monitor, to try an integration without a transformer."""

import asyncio
import random
import struct
import time
from collections.abc import Callable

from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

from faultgas.domain.errors import InvalidInputError

HOST = "127.0.0.1"
#: In ppm, and in the order of the registers.
HEALTHY = {"h2": 14, "ch4": 7, "c2h6": 5, "c2h4": 3, "c2h2": 0, "co": 210, "co2": 1900}
ARCING = HEALTHY | {"h2": 390, "ch4": 88, "c2h6": 16, "c2h4": 125, "c2h2": 240}
MEASUREMENT_SECONDS = 2
_SCATTER = 0.02


async def simulate(port: int, arc_after: float | None, say: Callable[[str], object]) -> None:
    """Holding registers from 0: a float32 for each gas, low word first. It never returns."""
    began = time.monotonic()

    async def fill(
        _function: int, _first: int, _address: int, _count: int, registers: list[int], _: object
    ) -> None:
        number = int((time.monotonic() - began) // MEASUREMENT_SECONDS)
        arcing = arc_after is not None and number * MEASUREMENT_SECONDS >= arc_after
        noise = random.Random(number)
        ppm = [
            level * noise.gauss(1, _SCATTER) for level in (ARCING if arcing else HEALTHY).values()
        ]
        # Little-endian both ways, the bytes of each word stay in order and the low word is first.
        words = struct.unpack(f"<{2 * len(ppm)}H", struct.pack(f"<{len(ppm)}f", *ppm))
        registers[: len(words)] = words

    data = SimData(0, count=2 * len(HEALTHY), datatype=DataType.REGISTERS, readonly=True)
    server = ModbusTcpServer(SimDevice(0, simdata=[data], action=fill), address=(HOST, port))
    if not await server.listen():
        raise InvalidInputError(f"{HOST}:{port} is in use or needs privileges; choose a --port.")
    try:
        say(f"A monitor of a healthy transformer is listening on {HOST}:{port}.")
        if arc_after is not None:
            await asyncio.sleep(arc_after)
            say("The transformer is arcing.")
        await asyncio.Event().wait()
    finally:
        server.close()
