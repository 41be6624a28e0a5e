"""Reads one gas monitor over Modbus TCP."""

import logging
from datetime import UTC, datetime

from pymodbus.client import AsyncModbusTcpClient
from pymodbus.exceptions import ModbusException
from pymodbus.pdu import PDUexception

from faultgas.domain.errors import UnavailableError
from faultgas.domain.gases import FAULT_GASES
from faultgas.domain.samples import Sample, parse_sample
from faultgas.links.monitors import Monitor, Table, Values

# pymodbus logs every failed attempt, without naming the device. The links log each change instead.
logging.getLogger("pymodbus").setLevel(logging.CRITICAL)

#: The exception codes of the Modbus application protocol that a read can meet.
_REFUSALS = {
    1: "illegal function; is the table right?",
    2: "illegal address; addresses count from 0",
    4: "device failure",
    6: "device busy",
    10: "the gateway has no path to the unit",
    11: "the unit behind the gateway does not answer",
}


class MonitorError(UnavailableError):
    """A monitor gave no reading."""

    def __init__(self, monitor: Monitor, cause: str) -> None:
        super().__init__(f"The monitor at {monitor.name} {cause}.")


async def read_monitor(monitor: Monitor) -> Sample:
    """The measurement that the monitor holds, dated now.

    Each poll has its own connection, since monitors allow very few at a time.
    """
    async with AsyncModbusTcpClient(
        monitor.host,
        port=monitor.port,
        timeout=monitor.timeout_seconds,
        retries=0,
        reconnect_delay=0,
    ) as client:
        if not client.connected:
            raise MonitorError(monitor, "takes no connection")
        values = await _read(client, monitor)
        # A measurement that ends between two requests leaves a mixture of the old and the new.
        if len(monitor.spans()) > 1 and values != await _read(client, monitor):
            values = await _read(client, monitor)
    if not values.keys() & FAULT_GASES:
        raise MonitorError(monitor, "has no value for any gas")
    return parse_sample({**values, **monitor.details, "sampled_at": datetime.now(UTC)})


async def _read(client: AsyncModbusTcpClient, monitor: Monitor) -> Values:
    words: dict[tuple[Table, int], int] = {}
    for table, span in monitor.spans():
        read = client.read_input_registers if table == "input" else client.read_holding_registers
        what = f"{table} registers {span[0]} to {span[-1]}"
        try:
            answer = await read(span.start, count=len(span), device_id=monitor.unit)
        except ModbusException:
            raise MonitorError(monitor, f"does not answer a read of {what}") from None
        if isinstance(answer, PDUexception):
            code = answer.exception_code
            raise MonitorError(monitor, f"refuses {what} ({_REFUSALS.get(code, f'code {code}')})")
        if len(answer.registers) != len(span):
            raise MonitorError(monitor, f"sends the wrong number of values for {what}")
        words |= {
            (table, address): word for address, word in zip(span, answer.registers, strict=True)
        }
    return monitor.decode(words)
