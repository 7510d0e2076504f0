"""The HTTP routes: health, metrics, Slack's requests and, with a token, the API."""

import asyncio
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST

from bot.http.api import api_routes
from bot.http.bodies import body_of
from bot.http.metrics import Metrics
from bot.slack.app import SlackBot
from core.desk.desk import Desk
from core.errors import BadInput, NotAllowed, NotFound, ThesisError, VersionConflict
from core.runs.review import AlreadyDecided

_STATUSES: tuple[tuple[type[ThesisError], int], ...] = (
    (NotFound, 404),
    (NotAllowed, 403),
    (VersionConflict, 409),
    (AlreadyDecided, 409),
    (BadInput, 400),
    (ThesisError, 503),
)
# Slack's largest payload is a view, of at most 250 kB before it is encoded.
_SLACK_BYTES = 2 * 1024 * 1024


def create_app(
    desk: Desk, slack: SlackBot | None, metrics: Metrics, closing: asyncio.Event
) -> FastAPI:
    token = desk.settings.thesis_api_token
    app = FastAPI(
        title="Thesis",
        version=version("thesis"),
        openapi_url="/openapi.json" if token else None,
        redoc_url=None,
    )

    @app.exception_handler(ThesisError)
    async def refuse(_: Request, error: ThesisError) -> Response:
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        return JSONResponse({"detail": str(error)}, status)

    @app.get("/healthz", tags=["operations"])
    async def health() -> Response:
        """503 while the records cannot be read or Slack is not connected."""
        parts = {"store": await desk.upkeep.records_are_readable()}
        if slack:
            parts["slack"] = slack.connected
        well = all(parts.values())
        return JSONResponse({"status": "ok" if well else "failing", **parts}, 200 if well else 503)

    @app.get("/metrics", tags=["operations"])
    async def scrape() -> Response:
        """For Prometheus."""
        return Response(await metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    if slack and desk.settings.slack_signing_secret:

        @app.post("/slack/events", include_in_schema=False)
        async def slack_events(request: Request) -> Response:
            body = await body_of(request, _SLACK_BYTES)
            status, headers, reply = await slack.handle_http(body, dict(request.headers))
            return Response(reply, status, headers)

    if token:
        app.include_router(api_routes(desk, token, closing))
    return app
