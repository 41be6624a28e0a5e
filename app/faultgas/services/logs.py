"""Logs, as one JSON object a line on standard error."""

import asyncio
import logging
import sys
import time
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache

import orjson

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


@lru_cache(maxsize=1)
def _second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


def _line(level: str, message: str, fields: dict[str, object]) -> bytes:
    now = time.time()
    stamp = f"{_second(int(now))}.{int(now % 1 * 1000):03d}Z"
    line = {
        "time": stamp,
        "level": level,
        "message": message,
        "request_id": request_id.get(),
        **fields,
    }
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def _write(lines: bytes) -> None:
    with suppress(OSError):  # A full disk must not stop diagnoses.
        sys.stderr.write(lines.decode())


class RequestLog:
    """Every request has a line, so these skip the logging module, and share their writes."""

    def __init__(self) -> None:
        self._lines: list[bytes] = []

    def __call__(self, **fields: object) -> None:
        if not self._lines:
            asyncio.get_running_loop().call_soon(self._flush)
        self._lines.append(_line("info", "request", fields))

    def _flush(self) -> None:
        _write(b"".join(self._lines))
        self._lines.clear()


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record).encode(errors="replace").decode()
        _write(_line(record.levelname.lower(), message, {"logger": record.name}))


def configure_logging(level: str) -> None:
    """Send the libraries' logs the same way."""
    logging.basicConfig(handlers=[_JsonHandler()], format="%(message)s", force=True)
    for name in ("uvicorn", "faultgas"):
        logging.getLogger(name).setLevel(level.upper())
