"""An earnings day: a large book, many filings at once on EDGAR, and people clicking throughout.

    python -m evals.reliability.earnings_day [DATA] [--theses 500] [--filings 200]

The real server runs behind the fake Slack and the fake EDGAR. The filings are the real 10-Ks and
10-Qs that the cases name, each with those cases as its claims. Copies differ by a comment, so each
is read anew, but copies of one filing share embeddings. It reads memory from /proc, so needs Linux.
"""

import asyncio
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from bot.slack.views.reading import reading_pages
from core.desk.desk import Desk, open_desk
from core.runs.run import RunState
from core.theses.access import Actor
from core.theses.thesis import Claim, Thesis
from evals.cases import command_line, load_cases
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server, idle
from tests.fakes.slack.server import FakeSlack
from tests.support.company import report
from tests.support.people import SAMPLE

CHANNELS, CLAIMS = 25, 8
CLICK_SECONDS, UPLOAD_SECONDS = 0.25, 15


@dataclass
class Day:
    slack: FakeSlack
    server: Server
    desk: Desk
    channels: list[str]
    clicked: int = 0
    peak_bytes: int = 0

    async def click(self) -> None:
        """Somebody decides a card every quarter of a second."""
        chance, ana, seen = random.Random(1), self.slack.person("UANA"), set()
        while True:
            await asyncio.sleep(CLICK_SECONDS)
            posted = self.slack.posted(chance.choice(self.channels))
            card = next((m for m in posted if m not in seen and "Reject" in m.buttons), None)
            if card:
                seen.add(card)
                self.clicked += 1
                await asyncio.shield(ana.click(card, "Approve"))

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
            self.peak_bytes = max(self.peak_bytes, _memory(self.server.process.pid))
            await asyncio.sleep(0.2)


def _memory(pid: int) -> int:
    """Resident bytes of a process and its parsers."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        tasks = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = re.search(r"VmRSS:\s+(\d+)", status)
    children = sum(_memory(int(child)) for child in " ".join(tasks).split())
    return (int(own[1]) * 1024 if own else 0) + children


def _reports(data: Path) -> list[tuple[Path, str, tuple[Claim, ...]]]:
    claims = defaultdict(list)
    for case in load_cases(data):
        claims[case.filing].append(case.claim)
    forms = {path: re.search("10-[kq]", path.name.lower()) for path in claims}
    return [
        (path, form[0].upper(), tuple((claims[path][::2] + claims[path][1::2])[:CLAIMS]))
        for path, form in forms.items()
        if form
    ]


async def _open_the_book(day: Day, edgar: FakeEdgar, data: Path, theses: int, filings: int) -> int:
    """Watch every thesis, then let the companies file. Returns the bytes that they filed."""
    reports, filed = _reports(data), 0
    for number in range(theses):
        edgar.company(f"T{number}", 1000 + number, f"Company {number}")
    for number in range(theses):
        claims = reports[number % len(reports)][2]
        thesis = Thesis(id=f"t{number}", ticker=f"T{number}", title="Earnings day", claims=claims)
        owner = Actor(name="UANA", channel=day.channels[number % CHANNELS])
        await day.desk.theses.create(owner, thesis)
        await day.desk.watching.watch(owner, thesis.id)
    for number in range(filings):
        path, form, _ = reports[number % len(reports)]
        body = path.read_bytes() + f"<!-- {number} -->".encode()
        edgar.file(f"T{number}", form, time.strftime("%Y-%m-%d"), body)
        filed += len(body)
    return filed


async def _settled(day: Day) -> list[str]:
    briefs = await day.desk.store.runs.briefs()
    return [b.id for b in briefs if b.ticker != "QLFX" and b.state is not RunState.RUNNING]


async def earnings_day(data: Path, theses: int, filings: int, folder: str) -> bool:
    with FakeEdgar() as edgar:
        async with (
            FakeSlack() as slack,
            Server(slack, folder, settings=edgar.env) as server,
            open_desk(edgar.settings(thesis_home=server.home)) as desk,
        ):
            channels = [slack.channel(f"C{n}", slack.person("UANA")) for n in range(CHANNELS)]
            day, waits = Day(slack, server, desk, channels), []
            filed = await _open_the_book(day, edgar, data, theses, filings)
            await server.start()
            started = time.monotonic()
            weighing = asyncio.create_task(day.weigh())
            people = [asyncio.create_task(work) for work in (day.click(), day.ask(waits))]
            while len(await _settled(day)) < filings:
                await asyncio.sleep(1)
            minutes = (time.monotonic() - started) / 60
            for person in people:
                person.cancel()
            await idle(desk.store, timeout=3600)
            weighing.cancel()
            print(
                f"{theses} theses, {filings} filings of {filed / filings / 1e6:.1f} MB on average"
            )
            print(
                f"Every verdict after {minutes:.1f} min: {filings / minutes:.0f} filings a minute"
            )
            print(f"Every message after {(time.monotonic() - started) / 60:.1f} min")
            print(f"A person's first card: {median(waits):.2f} s, at most {max(waits):.2f} s")
            return await _account(day, filings)


async def _account(day: Day, filings: int) -> bool:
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

    runs = [await day.desk.store.runs.get(run) for run in await _settled(day)]
    keys = {message.key for channel in day.channels for message in day.slack.posted(channel)}
    cards = sum(d.showing == "change" for run in runs for d in run.deltas)
    cards += sum(len(reading_pages(run)) for run in runs)
    faults = {
        "unacknowledged": len(envelopes) - len(acks),
        "failed runs": sum(run.state is RunState.FAILED for run in runs),
        "runs lost or doubled": abs(len(runs) - filings) + filings - len({r.thesis for r in runs}),
        "clicks lost": day.clicked - sum(d.decided for run in runs for d in run.deltas),
        "messages lost": cards + len(runs) - len(keys),
        "messages doubled": len(day.slack.doubled()),
    }
    print(f"{cards} cards, {day.clicked} clicks:", ", ".join(f"{n} {f}" for f, n in faults.items()))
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
