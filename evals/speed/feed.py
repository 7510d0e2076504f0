"""From a filing's appearing on EDGAR to its brief in Slack, with 500 companies watched.

    python -m evals.speed.feed [DATA] [--filings 20]

The real server has its default settings, and its first poll is under way for the first filings.
Each is a real report, at a random moment, after an earlier one that has to be fetched as its
baseline. Every other one is in the feed but not yet in its company's list.
"""

import asyncio
import random
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from core.desk.desk import open_desk
from evals.book import open_book, reports_in
from evals.cases import command_line
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server
from tests.fakes.slack.server import FakeSlack

THESES, GAP_SECONDS = 500, (5, 20)


async def measure(data: Path, filings: int, folder: str) -> None:
    reports, chance = reports_in(data), random.Random(1)
    with FakeEdgar() as edgar:
        async with (
            FakeSlack() as slack,
            Server(slack, folder, settings=edgar.env) as server,
            open_desk(edgar.settings(thesis_home=server.home)) as desk,
        ):

            def file(number: int, day: str, **how: bool) -> None:
                path, form, _ = reports[number % len(reports)]
                body = path.read_bytes() + f"<!-- {number} {day} -->".encode()
                edgar.file(f"T{number}", form, day, body, **how)

            async def wait(number: int) -> float:
                started = time.monotonic()
                file(number, time.strftime("%Y-%m-%d"), listed=bool(number % 2))
                await slack.wait_for(lambda: briefs(number), 600)
                return time.monotonic() - started

            def briefs(number: int) -> int:
                posted = (
                    one for one in slack.posted(channels[number]) if f"*T{number}*" in one.text
                )
                return sum("Approve the rest" in one.buttons for one in posted)

            channels = [slack.channel(f"C{n}", slack.person("UANALYST0")) for n in range(filings)]
            for number in range(filings):
                edgar.company(f"T{number}", 1000 + number, f"Company {1000 + number}")
                file(number, "2020-01-02", announced=False)
            await open_book(desk, edgar, reports, THESES, channels)
            await server.start()
            waiting = []
            for number in range(filings):
                await asyncio.sleep(chance.uniform(*GAP_SECONDS))
                waiting.append(asyncio.create_task(wait(number)))
            waits = await asyncio.gather(*waiting)
            await server.thesis("poll")
            await server.idle()
            runs = Counter(one.thesis for one in await desk.store.runs.briefs())
            doubled = sum(briefs(n) > 1 or runs[f"t{n}"] > 1 for n in range(filings))
    print(f"{filings} filings: median {median(waits):.1f} s, at most {max(waits):.1f} s")
    print(f"Runs: {runs.total()}, of {len(runs)} theses")
    print(f"Posted twice, after another whole poll: {doubled}")


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--filings", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(options.data, options.filings, scratch))
