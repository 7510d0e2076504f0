"""The server's memory over a thousand checks.

    python -m evals.reliability.memory [DATA] [--checks 1000]

A book of 200 companies files, a few at a time, and each check is posted to the fake Slack. A fifth
file the real reports in DATA/filings, where a copy differs by a comment and so is read anew.
The rest file small fictional ones, each with its own figures. It needs Linux's /proc.
"""

import asyncio
import tempfile
import time
from pathlib import Path

from core.desk.desk import open_desk
from core.runs.run import RunState
from evals.book import Report, open_book, reports_in, resident_bytes, watch
from evals.cases import command_line
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server
from tests.fakes.slack.server import FakeSlack
from tests.support.company import report
from tests.support.people import SAMPLE

REAL, FICTIONAL, SHOWN_EVERY = 40, 160, 50


def _file_five(edgar: FakeEdgar, reports: list[Report], turn: int) -> None:
    today, (path, form, _) = time.strftime("%Y-%m-%d"), reports[turn % REAL % len(reports)]
    edgar.file(f"T{turn % REAL}", form, today, path.read_bytes() + f"<!-- {turn} -->".encode())
    for count in range(4 * turn, 4 * turn + 4):
        years, number = divmod(count, FICTIONAL)
        names = {"ticker": f"F{number}", "cik": 5000 + number}
        edgar.file(
            f"F{number}", "10-Q", today, report(2021 + years, services=(300 + count, 300), **names)
        )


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
            await open_book(desk, edgar, reports, REAL, channels)
            for number in range(FICTIONAL):
                thesis = SAMPLE.but(id=f"f{number}", ticker=f"F{number}", claims=SAMPLE.claims[:4])
                await watch(desk, edgar, thesis, 5000 + number, channels[number % len(channels)])
            await server.start()
            print("checks  server MB  with parsers")
            for done in range(10, checks + 1, 10):
                for turn in (done // 5 - 2, done // 5 - 1):
                    _file_five(edgar, reports, turn)
                while done > sum(
                    one.state is not RunState.RUNNING for one in await desk.store.runs.briefs()
                ):
                    await asyncio.sleep(0.5)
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
