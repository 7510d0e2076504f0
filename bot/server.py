"""The server: the Slack bot, the watcher and the HTTP routes, in one process."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from bot.http.app import create_app
from bot.http.metrics import Metrics
from bot.slack.app import SlackBot
from core.desk.desk import open_desk
from core.errors import BadInput, OutsideFailure
from core.logs import log_to_stderr
from core.settings import Settings

log = logging.getLogger(__name__)

# An acknowledgement crosses between threads a dozen times, and each time waits this long for a
# busy worker to yield. Python's default is five times as much.
_SWITCH_SECONDS = 0.001
_GRACE_SECONDS = 3
# A command all but never collects the oldest generation, where a server's dropped caches end up.
# This does so about every forty checks, and keeps the pauses for the younger ones short.
_GC_THRESHOLDS = (10_000, 10, 10)


def serve(settings: Settings) -> None:
    mistakes = settings.mistakes()
    if any(mistake.fatal for mistake in mistakes):
        raise BadInput("\n".join(mistake.message for mistake in mistakes))
    if not (settings.wants_slack or settings.serves_without_slack):
        raise BadInput(
            "There is nothing to serve. Create the Slack app from manifest.yml and set "
            "SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or set THESIS_API_TOKEN for the API alone."
        )
    log_to_stderr(settings.thesis_log_level, settings.secrets())
    for mistake in mistakes:
        log.warning("%s", mistake.message)
    sys.setswitchinterval(_SWITCH_SECONDS)
    asyncio.run(_until_signalled(settings))
    log.info("Stopped.")


async def _until_signalled(settings: Settings) -> None:
    serving = asyncio.create_task(_serve(settings))
    for stop in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels the task by itself.
            asyncio.get_running_loop().add_signal_handler(
                stop, lambda: serving.cancelling() or serving.cancel()
            )
    with suppress(asyncio.CancelledError):
        await serving


async def _serve(settings: Settings) -> None:
    async with AsyncExitStack() as stack:
        desk = await stack.enter_async_context(open_desk(settings))
        stack.enter_context(desk.sole_server())
        listener = _listen(settings)
        if listener:
            stack.enter_context(listener)
        await desk.warm()
        gc.freeze()  # The libraries just loaded are most of the heap, and never garbage.
        gc.set_threshold(*_GC_THRESHOLDS)
        slack = SlackBot(desk, settings) if settings.wants_slack else None
        if slack:
            stack.push_async_callback(slack.stop)
            await slack.start()
        metrics, closing = Metrics(desk, slack), asyncio.Event()
        if listener:
            http = _Http(create_app(desk, slack, metrics, closing))
            answering = asyncio.create_task(http.serve([listener]))
            stack.push_async_callback(http.finish, answering)
            stack.callback(closing.set)
            log.info("HTTP routes on http://%s:%s", *listener.getsockname()[:2])
        log.info("Serving %s, %s Slack.", settings.thesis_home, "with" if slack else "without")
        async with asyncio.TaskGroup() as chores:
            chores.create_task(desk.keep())
            chores.create_task(metrics.follow())


def _listen(settings: Settings) -> socket.socket | None:
    host, port = settings.thesis_host, settings.thesis_port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        trouble = f"Cannot listen on {host}:{port} ({error.strerror}). Set THESIS_PORT to another."
        asked = {"thesis_host", "thesis_port", "thesis_api_token"} & settings.model_fields_set
        if asked or not settings.slack_app_token:
            raise OutsideFailure(trouble) from None
        # Port 8000 is often taken on a laptop, and Socket Mode needs none.
        log.warning("%s Going on without /healthz and /metrics.", trouble)
        return None


class _Http(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals stop the whole server, of which this is only a part."""
        yield

    async def finish(self, answering: asyncio.Task[None]) -> None:
        self.should_exit = True
        await answering
