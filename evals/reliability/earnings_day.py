"""An earnings day: a large book, many filings at once on EDGAR, and ten people reviewing.

    python -m evals.reliability.earnings_day [DATA] [--theses 500] [--filings 200]

The real server runs behind the fake Slack, with its rate limits, and the fake EDGAR. The filings
are the real reports in DATA/filings, with their companies' cases as claims. Where one has to be
filed again, the copy differs by a comment, so is read anew, and has the next claims in turn. But
copies share embeddings. It reads memory from /proc, so needs Linux.
"""

import asyncio
import math
import os
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from bot.slack.delivery.courier import mark_of
from bot.slack.delivery.messages import Message
from bot.slack.views.check import draw_check
from core.desk.desk import Desk, open_desk
from core.runs.run import RunBrief, RunState
from core.theses.access import Actor
from evals.book import Report, open_book, reports_in, resident_bytes
from evals.cases import command_line
from evals.reviewers import Reviewers
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server, idle
from tests.fakes.slack.server import FakeSlack
from tests.support.company import report
from tests.support.people import SAMPLE

CHANNELS, PEOPLE = 25, 10
UPLOAD_SECONDS, POLL_SECONDS = 30, 30


@dataclass
class Day:
    slack: FakeSlack
    server: Server
    desk: Desk
    channels: list[str]
    reviewers: Reviewers
    peak_bytes: int = 0

    async def ask(self, waits: list[float]) -> None:
        """Somebody uploads a filing of their own now and then, and waits for its first card."""
        ben = self.slack.person("UBEN")
        for year in range(2001, 2100):
            await asyncio.sleep(UPLOAD_SECONDS)
            channel = self.slack.channel(f"COWN{year}", ben)
            await self.desk.theses.create(Actor(name=ben.id, channel=channel), SAMPLE)
            started = time.monotonic()
            await ben.upload("10-q.html", report(year), channel, "@Thesis check qlfx")
            await self.slack.message(channel, button="Reject")
            waits.append(time.monotonic() - started)

    async def weigh(self) -> None:
        while True:
            self.peak_bytes = max(self.peak_bytes, resident_bytes(self.server.process.pid))
            await asyncio.sleep(0.2)


async def _warm_up(server: Server) -> None:
    """Wait until it has been through the whole book, as it does at each start, and is at rest."""

    def ticks() -> int:
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    before = -math.inf
    while ticks() - before > os.sysconf("SC_CLK_TCK") / 4:
        before = ticks()
        await asyncio.sleep(5)


def _file(edgar: FakeEdgar, reports: list[Report], filings: int) -> None:
    filed = 0
    for number in range(filings):
        path, form, _ = reports[number % len(reports)]
        body = path.read_bytes() + f"<!-- {number} -->".encode()
        edgar.file(f"T{number}", form, time.strftime("%Y-%m-%d"), body)
        filed += len(body)
    print(
        f"{filings} filings of {filed / filings / 1e6:.1f} MB on average, "
        f"{min(filings, len(reports))} of them distinct"
    )


async def _settled(day: Day) -> list[RunBrief]:
    briefs = await day.desk.store.runs.briefs()
    return [b for b in briefs if b.ticker != "QLFX" and b.state is not RunState.RUNNING]


def _checked(briefs: list[RunBrief]) -> set[str]:
    """The theses checked on their own filing. One that names a company is checked on its too."""
    return {one.thesis for one in briefs if one.filing.ticker == one.ticker}


async def earnings_day(data: Path, theses: int, filings: int, folder: str) -> bool:
    reports = reports_in(data)
    with FakeEdgar() as edgar:
        async with (
            FakeSlack() as slack,
            Server(
                slack, folder, settings=edgar.env | {"THESIS_POLL_SECONDS": str(POLL_SECONDS)}
            ) as server,
            open_desk(edgar.settings(thesis_home=server.home)) as desk,
        ):
            people = [slack.person(f"UANALYST{n}") for n in range(PEOPLE)]
            channels = [slack.channel(f"C{n}", *people) for n in range(CHANNELS)]
            day, waits = Day(slack, server, desk, channels, Reviewers(slack)), []
            await open_book(desk, edgar, reports, theses, channels)
            await server.start()
            await _warm_up(server)
            _file(edgar, reports, filings)
            await slack.wait_for(lambda: edgar.asked("/Archives/"), 600)
            started = time.monotonic()
            weighing, asking = map(asyncio.create_task, (day.weigh(), day.ask(waits)))
            reviewing = asyncio.gather(
                *(day.reviewers.review(one, channels[n::PEOPLE]) for n, one in enumerate(people))
            )
            while (done := len(_checked(await _settled(day)))) < filings:
                slow, clicks = sum(s > 2 for s in day.reviewers.shown), len(day.reviewers.shown)
                print(f"{done} filings, {clicks} clicks, {slow} over 2 s", end="\r", flush=True)
                await asyncio.sleep(2)
            minutes = (time.monotonic() - started) / 60
            print(
                f"Every verdict after {minutes:.1f} min: {filings / minutes:.0f} filings a minute"
            )
            print(f"Load over the last 1, 5 and 15 minutes: {os.getloadavg()}")
            asking.cancel()
            day.reviewers.going_home = True
            await reviewing
            _spread("A click's effect", day.reviewers.shown)
            _spread("A review's last click, to its brief and every card", day.reviewers.closed)
            _spread("A person's first card", waits)
            await idle(desk.store, timeout=3600)
            weighing.cancel()
            print(f"Every message after {(time.monotonic() - started) / 60:.1f} min")
            return await _account(day, filings)


def _spread(name: str, seconds: list[float]) -> None:
    if len(seconds) > 1:
        high = quantiles(seconds, n=20, method="inclusive")[-1]
        print(
            f"{name} ({len(seconds)}): median {median(seconds):.2f} s, "
            f"95th percentile {high:.2f} s, slowest {max(seconds):.2f} s",
            flush=True,
        )


async def _account(day: Day, filings: int) -> bool:
    print("Calls:", dict(Counter(call.method for call in day.slack.calls).most_common()))
    print("Answered 429:", dict(Counter(call.method for call in day.slack.rates.refused)))
    envelopes = day.slack.delivery.envelopes
    acks = [1000 * one.seconds for one in envelopes if one.acked]
    p99 = quantiles(acks, n=100, method="inclusive")[98]
    print(
        f"{len(acks)} acknowledgements: median {median(acks):.0f} ms, "
        f"99th percentile {p99:.0f} ms, slowest {max(acks):.0f} ms"
    )
    print(f"Peak memory, with the parsers: {day.peak_bytes / 1e9:.2f} GB")
    await day.server.stop()
    disk: Counter[str] = Counter()
    for path in day.server.home.rglob("*"):
        disk[path.relative_to(day.server.home).parts[0]] += path.stat().st_size
    parts = ", ".join(f"{name} {size / filings / 1e6:.2f}" for name, size in disk.most_common(4))
    print(f"Disk a filing: {disk.total() / filings / 1e6:.2f} MB ({parts})")

    briefs = await _settled(day)
    runs = [await day.desk.store.runs.get(one.id) for one in briefs]
    marks = {one.key for channel in day.channels for one in day.slack.channels[channel].messages}
    drawn = (one for run in runs if not run.quiet for one in draw_check(run, run.channel))
    owed = [one.key for one in drawn if isinstance(one, Message)]
    if lost := [key for key in owed if mark_of(key) not in marks]:
        print("Lost:", lost)
    faults = {
        "unacknowledged": len(envelopes) - len(acks),
        "failed runs": sum(run.state is RunState.FAILED for run in runs),
        "runs lost": filings - len(_checked(briefs)),
        "runs doubled": len(runs) - len({(run.thesis, run.filing.digest) for run in runs}),
        "clicks lost": day.reviewers.lost(runs),
        "messages lost": len(lost),
        "messages doubled": len(day.slack.doubled()),
    }
    clicks = len(day.reviewers.clicked)
    print(
        f"{len(runs)} runs, {len(owed)} messages, {clicks} clicks:",
        ", ".join(f"{n} {f}" for f, n in faults.items()),
    )
    return not any(faults.values())


def main() -> None:
    parser = command_line()
    parser.add_argument("--theses", type=int, default=500)
    parser.add_argument("--filings", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        whole = asyncio.run(earnings_day(options.data, options.theses, options.filings, folder))
    raise SystemExit(not whole)


if __name__ == "__main__":
    main()
