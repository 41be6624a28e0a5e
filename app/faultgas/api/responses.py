"""The two kinds of answer: JSON at once, and a long one in pieces."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from typing import Generic, NotRequired, TypeVar

import orjson
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from typing_extensions import TypedDict

from faultgas.domain.samples import Notice
from faultgas.services.scheduling import Pieces

Item = TypeVar("Item")

#: A client that sends or takes nothing for this long loses its request.
STALL_SECONDS = 60


class Listing(TypedDict, Generic[Item]):
    """One page of a list."""

    items: list[Item]
    #: The path of the next page, or null after the last.
    next: str | None
    total: int
    warnings: NotRequired[list[Notice]]


class JsonResponse(Response):
    """Serialised once, by orjson, and never validated on the way out."""

    def __init__(
        self,
        content: object,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        media_type: bytes = b"application/json",
    ) -> None:
        self.body = orjson.dumps(content, option=orjson.OPT_UTC_Z)
        self.status_code, self.background = status, None
        self.raw_headers = [
            (b"content-length", b"%d" % len(self.body)),
            (b"content-type", media_type),
        ]
        if headers:
            self.headers.update(headers)


class StreamedResponse(Response):
    """Unlike with Starlette's, an error before the first piece is answered like any other."""

    def __init__(
        self,
        pieces: Pieces,
        media_type: str = "application/json",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._pieces = pieces
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers(headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        gone = asyncio.create_task(disconnect())
        try:
            async with aclosing(self._pieces) as pieces:
                piece = await anext(pieces, None)
                await send(
                    {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                )
                while piece is not None and not gone.done():
                    async with asyncio.timeout(STALL_SECONDS):
                        await send({"type": "http.response.body", "body": piece, "more_body": True})
                    piece = await anext(pieces, None)
                await send({"type": "http.response.body"})
        finally:
            gone.cancel()
