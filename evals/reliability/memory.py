"""The server's memory over a thousand checks.

    python -m evals.reliability.memory [DATA] [--checks 1000]

A book of 500 companies files the real reports in DATA/filings, a few at a time, and each is posted
to the fake Slack. A copy differs by a comment, so it is read anew. It needs Linux's /proc.
"""

import asyncio
import tempfile
import time
from pathlib import Path

from core.desk.desk import open_desk
from core.runs.run import RunState
from evals.cases import command_line
from evals.reliability.book import open_book, reports_in, resident_bytes
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server
from tests.fakes.slack.server import FakeSlack

THESES, AT_ONCE, SHOWN_EVERY = 500, 10, 50


async def measure(data: Path, checks: int, folder: str) -> None:
    reports = reports_in(data)
    with FakeEdgar() as edgar:
        settings = edgar.env | {"THESIS_FEED_SECONDS": "1", "THESIS_POLL_SECONDS": "86400"}
        async with (
            FakeSlack() as slack,
            Server(slack, folder, settings=settings) as server,
            open_desk(edgar.settings(thesis_home=server.home)) as desk,
        ):
            channels = [slack.channel(f"C{n}", slack.person("UANALYST0")) for n in range(100)]
            await open_book(desk, edgar, reports, THESES, channels)
            await server.start()
            print("checks  server MB  with parsers")
            for done in range(AT_ONCE, checks + 1, AT_ONCE):
                for number in range(done - AT_ONCE, done):
                    path, form, _ = reports[number % THESES % len(reports)]
                    body = path.read_bytes() + f"<!-- {number} -->".encode()
                    edgar.file(f"T{number % THESES}", form, time.strftime("%Y-%m-%d"), body)
                while done > sum(
                    one.state is not RunState.RUNNING for one in await desk.store.runs.briefs()
                ):
                    await asyncio.sleep(1)
                # Or this process would hold gigabytes of them.
                edgar.pages = {k: v for k, v in edgar.pages.items() if "/Archives/" not in k}
                if done % SHOWN_EVERY == 0:
                    pid = server.process.pid
                    own, whole = resident_bytes(pid, children=False), resident_bytes(pid)
                    print(f"{done:6}{own / 1e6:11.0f}{whole / 1e6:14.0f}", flush=True)


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--checks", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(options.data, options.checks, scratch))
