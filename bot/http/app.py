"""The HTTP routes: health, metrics, Slack's requests and, with a token, the API."""

import asyncio
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST

from bot.http.api import api_routes
from bot.http.guard import Guard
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
_UNREADABLE = "The records cannot be read. `thesis doctor` checks the data folder."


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
    app.add_middleware(Guard, token=token)

    @app.exception_handler(ThesisError)
    async def refuse(_: Request, error: ThesisError) -> Response:
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        return JSONResponse({"detail": str(error)}, status)

    @app.get("/healthz", tags=["operations"])
    async def health() -> Response:
        """503, with `reasons`, while the records cannot be read or Slack cannot be used."""
        troubles = {"store": None if await desk.upkeep.records_are_readable() else _UNREADABLE}
        if slack:
            troubles["slack"] = slack.trouble
        parts = {name: trouble is None for name, trouble in troubles.items()}
        if reasons := list(filter(None, troubles.values())):
            return JSONResponse({"status": "failing", **parts, "reasons": reasons}, 503)
        return JSONResponse({"status": "ok", **parts})

    @app.get("/metrics", tags=["operations"])
    async def scrape() -> Response:
        """For Prometheus."""
        return Response(await metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    if slack and desk.settings.slack_signing_secret:

        @app.post("/slack/events", include_in_schema=False)
        async def slack_events(request: Request) -> Response:
            body = await request.body()
            status, headers, reply = await slack.handle_http(body, dict(request.headers))
            return Response(reply, status, headers)

    if token:
        app.include_router(api_routes(desk, closing))
    return app
