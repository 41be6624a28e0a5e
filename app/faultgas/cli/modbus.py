"""`faultgas modbus`: read the monitors once, print the register map, or simulate a monitor."""

import argparse
import asyncio
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import orjson

from faultgas.domain.errors import InvalidInputError, NotFoundError
from faultgas.domain.names import fold
from faultgas.links.monitors import Monitor, load_monitors
from faultgas.links.registers import register_map
from faultgas.links.running import require
from faultgas.services.container import Services
from faultgas.settings import Settings
from faultgas.tables.plain_text import printable
from faultgas.tables.streams import csv_rows

_STANDARD_PORT = 502


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    read = actions.add_parser(
        "read",
        help="read the monitors once, and print what would be stored",
        epilog="Exit status: 0 if every channel was good, 1 if a monitor or a channel failed.",
    )
    read.add_argument("assets", nargs="*", metavar="ASSET", help="default: all")
    read.add_argument("--monitors", type=Path, metavar="FILE", help="default: FAULTGAS_MONITORS")
    listing = actions.add_parser("map", help="print the server's register map as CSV")
    listing.add_argument("assets", nargs="*", metavar="ASSET", help="default: all")
    simulate = actions.add_parser("simulate", help="run a made-up monitor on 127.0.0.1")
    simulate.add_argument("--port", type=int, default=5020, help="default: 5020")
    simulate.add_argument("--arc-after", type=float, metavar="SECONDS", help="default: never")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    if arguments.action == "map":
        with closing(Services(settings)) as services:
            asyncio.run(_print_map(services, arguments.assets))
        return 0
    require("pymodbus", "This command")
    if arguments.action == "read":
        monitors = _chosen(arguments.monitors or settings.monitors, arguments.assets)
        return asyncio.run(_read_all(monitors))

    from faultgas.links.simulator import simulate

    if not 0 < arguments.port < 2**16:
        raise InvalidInputError("--port must be from 1 to 65535.")
    asyncio.run(simulate(arguments.port, arguments.arc_after, partial(print, flush=True)))
    return 0


async def _print_map(services: Services, asset_ids: list[str]) -> None:
    present = await services.points.points(asset_ids)
    blocks = await services.points.blocks()
    wanted = {one.asset: blocks[one.asset] for one in present if one.asset in blocks}
    rows = register_map(wanted, services.settings.modbus_port or _STANDARD_PORT)
    sys.stdout.buffer.writelines(csv_rows(rows))


def _chosen(path: Path | None, asset_ids: list[str]) -> list[Monitor]:
    if path is None:
        raise InvalidInputError("Name the monitors' file with --monitors or FAULTGAS_MONITORS.")
    monitors = load_monitors(path)
    listed = {fold(monitor.asset) for monitor in monitors}
    if absent := [asset for asset in asset_ids if fold(asset) not in listed]:
        raise NotFoundError(f"{path} has no monitor for {absent[0]!r}.")
    wanted = set(map(fold, asset_ids)) or listed
    return [monitor for monitor in monitors if fold(monitor.asset) in wanted]


async def _read_all(monitors: list[Monitor]) -> int:
    from faultgas.links.modbus_client import MonitorError, read_monitor

    async def read(monitor: Monitor) -> bool:
        try:
            sample = await read_monitor(monitor)
        except MonitorError as error:
            problems = [str(error)]
        else:
            print(orjson.dumps({"asset": monitor.asset, **sample.fields()}).decode())
            problems = [warning["message"] for warning in sample.warnings]
        for problem in problems:
            print(printable(f"{monitor.asset}: {problem}"), file=sys.stderr)
        return bool(problems)

    return int(any(await asyncio.gather(*map(read, monitors))))
