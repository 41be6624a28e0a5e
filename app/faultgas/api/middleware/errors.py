"""Answers every failure with problem details."""

import logging

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultgas.api.problems import body_too_large, explain, problem_response
from faultgas.domain.errors import FaultgasError
from faultgas.services.logs import request_id

_PLAIN_TEXT = (b"content-type", b"text/plain; charset=utf-8")


class ProblemDetails:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = replaced = False

        async def respond(message: Message) -> None:
            nonlocal started, replaced
            started = True
            # Starlette's body limit answers in plain text, past every exception handler.
            if message.get("status") == 413 and _PLAIN_TEXT in message["headers"]:
                replaced = True
                await explain(body_too_large(scope))(scope, receive, send)
            elif not replaced:
                await send(message)

        try:
            await self._app(scope, receive, respond)
        except ClientDisconnect:
            pass
        except Exception as error:
            if started:  # All that is left is to drop the connection.
                raise
            if isinstance(error, FaultgasError | HTTPException):
                response = explain(error)
            else:
                logging.getLogger(__name__).exception("A request failed.")
                detail = f"The service failed. Its log has the cause, under {request_id.get()}."
                response = problem_response(500, detail)
            await response(scope, receive, send)
