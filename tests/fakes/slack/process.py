"""The real `thesis serve` in a process of its own, behind the fake Slack.

async with FakeSlack() as slack, Server(slack, folder) as server:
    await server.thesis("add", "acme.yaml")
    await server.start()
    server.kill_at(lambda call: call.method == "chat.postMessage")  # or kill_after_ack()
    ...
    await server.died()
    await server.start()
    await server.idle()
"""

import asyncio
import json
import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp

from core.settings import Settings
from core.store.database import open_database
from core.store.inbox import InboxStore
from core.store.outbox import OutboxStore
from core.store.store import RECORDS, Store

ROOT = Path(__file__).resolve().parents[3]
_WITH_YAHOO = (
    "from tests.fakes.yahoo import send_yfinance_to; send_yfinance_to({!r});"
    "import bot.terminal.__main__"
)


async def unfinished(store):
    """How many requests, runs, events and messages still have work to do."""
    outbox = OutboxStore(store.db)
    # In the order that work flows, so that none slips from one count to an earlier one.
    return (
        await InboxStore(store.db).depth()
        + len(await store.runs.waiting_for_a_driver())
        + len(await store.runs.events(after=await outbox.cursor("events")))
        + len(await store.notices.after(await outbox.cursor("notices")))
        + await outbox.depth()
    )


async def idle(store, timeout=120):
    async with asyncio.timeout(timeout):
        while await unfinished(store):
            await asyncio.sleep(0.03)


class Server:
    def __init__(self, slack, folder, *, http=False, settings=None):
        self.slack, self.folder, self.http = slack, Path(folder), http
        self.home = self.folder / "home"
        self.process = None
        self.yahoo = None
        """Set it to a FakeYahoo, to have prices from the next start."""
        inherited = {k: v for k, v in os.environ.items() if k.lower() not in Settings.model_fields}
        own = {"THESIS_HOME": str(self.home), "THESIS_PORT": "0", "THESIS_YAHOO": "off"}
        self.environment = inherited | own | slack.environment(http=http) | (settings or {})
        self.environment["PYTHONPATH"] = str(ROOT)
        self._log = self.folder / "server.log"

    async def __aenter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log.touch()
        return self

    async def __aexit__(self, failure, *_):
        if self.process:
            await self.kill()
        if failure:
            print(self.log[-5000:])

    @property
    def log(self):
        return self._log.read_text()

    @property
    def url(self):
        """Of its HTTP routes."""
        return re.findall(r"HTTP routes on (\S+)", self.log)[-1]

    async def start(self):
        """Returns once Slack can reach it, or it has been killed at a moment set beforehand."""
        starts = self.log.count("Serving ")
        with self._log.open("ab") as log:
            self.process = await self._spawn("serve", stdout=log, stderr=log)
        async with asyncio.timeout(120):
            while self.log.count("Serving ") == starts:
                if self.process.returncode == -signal.SIGKILL:
                    return
                assert self.process.returncode is None, self.log
                await asyncio.sleep(0.05)
        if self.http:
            self.slack.delivery.request_url = f"{self.url}/slack/events"

    async def kill(self):
        self._kill()
        await self.died()

    def kill_at(self, moment):
        """Kill it at the first Slack call that `moment` accepts: done, but not yet answered."""
        self.slack.on_call = lambda call: moment(call) and self._kill()

    def kill_after_ack(self):
        """Kill it as its next acknowledgement arrives."""
        self.slack.delivery.on_ack = lambda envelope: self._kill()

    async def died(self):
        await asyncio.wait_for(self.process.wait(), 120)
        await self.slack.wait_for(lambda: not self.slack.delivery.connected)

    async def stop(self):
        """By SIGTERM. Returns its exit status."""
        self.process.terminate()
        await self.died()
        return self.process.returncode

    async def idle(self):
        """Wait until it has done and sent all that it has been asked to."""
        async with open_database(self.home / RECORDS) as db:
            await idle(Store(self.home, db))

    async def get(self, path):
        async with aiohttp.request("GET", self.url + path) as reply:
            return reply.status, await reply.text()

    async def thesis(self, *arguments):
        """Run a command on the same data folder, and return its JSON."""
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        command = await self._spawn(*map(str, arguments), "--json", **pipes)
        out, errors = await command.communicate()
        assert command.returncode == 0, errors.decode()
        return json.loads(out)

    def _kill(self):
        self.slack.on_call = self.slack.delivery.on_ack = None
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.process.pid, signal.SIGKILL)

    async def _spawn(self, *arguments, **streams):
        program = (
            ("-c", _WITH_YAHOO.format(self.yahoo.url)) if self.yahoo else ("-m", "bot.terminal")
        )
        return await asyncio.create_subprocess_exec(
            sys.executable,
            *(*program, *arguments),
            stdin=asyncio.subprocess.DEVNULL,
            cwd=self.folder,
            env=self.environment | ({"THESIS_YAHOO": "on"} if self.yahoo else {}),
            **streams,
        )
