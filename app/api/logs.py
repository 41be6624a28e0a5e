"""Logs, as one JSON object a line on standard error."""

import logging
import sys
import time
from contextvars import ContextVar
from functools import lru_cache

import orjson

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


@lru_cache(maxsize=1)
def _second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


def log(level: str, message: str, **fields: object) -> None:
    """Write one line. Every request does, so this skips the logging module's cost."""
    now = time.time()
    stamp = f"{_second(int(now))}.{int(now % 1 * 1000):03d}Z"
    line = {"time": stamp, "level": level, "message": message, "request_id": request_id.get()}
    try:
        sys.stderr.write(orjson.dumps(line | fields, option=orjson.OPT_APPEND_NEWLINE).decode())
    except OSError:  # A full disk must not stop diagnoses.
        return


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record).encode(errors="replace").decode()
        log(record.levelname.lower(), message, logger=record.name)


def configure_logging(level: str) -> None:
    """Send the libraries' logs the same way."""
    logging.basicConfig(handlers=[_JsonHandler()], format="%(message)s", force=True)
    for name in ("uvicorn", "app"):
        logging.getLogger(name).setLevel(level.upper())
