"""`faultgas notify test`: sends a test message to each destination."""

import argparse
import asyncio
import logging
from datetime import UTC, datetime

from faultgas.alarms.destinations import Destination
from faultgas.alarms.messages import trial_message
from faultgas.domain.errors import InvalidInputError
from faultgas.services.delivery import attempt, configured_destinations
from faultgas.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["test"], default="test")
    parser.epilog = "Exit status: 0 if every destination took it, 1 if one did not."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    logging.getLogger("apprise").addHandler(logging.StreamHandler())
    destinations = configured_destinations(settings)
    if not destinations:
        raise InvalidInputError(
            "There is nowhere to send it. Set FAULTGAS_WEBHOOK_URLS or FAULTGAS_NOTIFY_URLS."
        )
    taken = [asyncio.run(_try(destination)) for destination in destinations]
    return 0 if all(taken) else 1


async def _try(destination: Destination) -> bool:
    error = await attempt(destination, [trial_message(datetime.now(UTC))])
    await destination.close()
    print(f"{destination.name}: {error or 'It took the message.'}", flush=True)
    return error is None
