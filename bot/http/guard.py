"""Checks a request's token before any of its body is read, and bounds every body."""

import hmac

from fastapi import HTTPException
from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.filings.document import MAX_BYTES
from core.market import price_table
from core.theses import plain

# Slack's largest payload is a view, of at most 250 kB before it is encoded.
_USUAL_BYTES = 2 * 2**20
_BYTES = {
    "/api/filings": MAX_BYTES,
    "/api/theses": plain.MAX_BYTES,
    "/api/memos": price_table.MAX_BYTES + _USUAL_BYTES,
}


class Guard:
    """Middleware, since FastAPI reads a JSON body before it runs a route's dependencies."""

    def __init__(self, app: ASGIApp, token: SecretStr | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, headers = scope["path"], Headers(scope=scope)
        if self._token and path.startswith("/api/") and not _bears(headers, self._token):
            detail = {"detail": "Send THESIS_API_TOKEN as `Authorization: Bearer …`."}
            await JSONResponse(detail, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        else:
            declared = int(headers.get("content-length", 0))
            await self._app(
                scope, _bounded(receive, declared, _BYTES.get(path, _USUAL_BYTES)), send
            )


def _bears(headers: Headers, token: SecretStr) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    same = hmac.compare_digest(given.strip().encode(), token.get_secret_value().encode())
    return same and scheme.lower() == "bearer"


def _bounded(receive: Receive, declared: int, limit: int) -> Receive:
    """Starlette's own limit answers in plain text, without `detail` or the size allowed."""
    received = 0

    async def within_the_limit() -> Message:
        nonlocal received
        if declared <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise HTTPException(413, f"The body is over {limit:,} bytes. Send a smaller one.")

    return within_the_limit
