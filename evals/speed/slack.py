"""How fast the real server acknowledges Slack, behind the fake one, while it is busy.

python -m evals.speed.slack [DATA]

Every thesis in the data folder is checked against a filing of its company, all at once, while
people click on the cards and type commands.
"""

import asyncio
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from core.theses.file import read_thesis
from evals.cases import data_folder
from tests.fakes.slack.person import Person
from tests.fakes.slack.process import Server
from tests.fakes.slack.server import FakeSlack

DESKS = 2
"""How many channels hold each thesis."""
REQUESTS_A_SECOND = 20


async def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with FakeSlack() as slack, Server(slack, folder) as server:
            await server.start()
            ana = slack.person("UANA")
            uploads = await _desks(slack, ana, data)
            await server.idle()
            slack.delivery.envelopes.clear()
            started = time.monotonic()
            await asyncio.gather(
                *(
                    ana.upload(f.name, f.read_bytes(), where, "@Thesis check")
                    for where, f in uploads
                )
            )
            await _review(slack, ana, [where for where, _ in uploads])
            print(f"{len(uploads)} filings, reviewed in {time.monotonic() - started:.0f} s")
            _report(slack)


async def _desks(slack: FakeSlack, ana: Person, data: Path) -> list[tuple[str, Path]]:
    uploads = []
    for path in sorted((data / "theses").glob("*.yaml")):
        ticker = read_thesis(path.read_bytes()).ticker
        for number, filing in enumerate(sorted(data.glob(f"filings/{ticker.lower()}-*"))[:DESKS]):
            channel = slack.channel(f"C{ticker}{number}", ana)
            await ana.upload(path.name, path.read_bytes(), channel, "@Thesis add")
            uploads.append((channel, filing))
    return uploads


async def _review(slack: FakeSlack, ana: Person, channels: list[str]) -> None:
    """Decide each card as it appears, and look at the book in between."""
    clicked, sending = set(), []
    ends = ("Saved as version", "Unchanged", "The check failed")
    while unfinished := [c for c in channels if not any(e in _said(slack, c) for e in ends)]:
        cards = (card for channel in unfinished for card in slack.posted(channel))
        # The lines to read share a message, which is clicked again after each edit.
        open_cards = (c for c in cards if {"Approve", "Skip"} & set(c.buttons))
        fresh = (c for c in open_cards if (c, c.buttons.count("Skip")) not in clicked)
        if card := next(fresh, None):
            clicked.add((card, card.buttons.count("Skip")))
            request = ana.click(card, "Approve" if "Approve" in card.buttons else "Skip")
        else:
            request = ana.command("runs", unfinished[0])
        sending.append(asyncio.create_task(request))
        await asyncio.sleep(1 / REQUESTS_A_SECOND)
    await asyncio.gather(*sending)


def _said(slack: FakeSlack, channel: str) -> str:
    return " ".join(message.content["text"] for message in slack.posted(channel))


def _report(slack: FakeSlack) -> None:
    waits = defaultdict(list)
    for envelope in slack.delivery.envelopes:
        for kind in (envelope.kind, "all"):
            waits[kind].append(envelope.seconds * 1000 if envelope.acked else float("inf"))
    print(f"{'acknowledged in ms':<20}{'count':>7}{'median':>8}{'99th':>8}{'worst':>8}")
    for kind, ms in sorted(waits.items()):
        high = statistics.quantiles(ms, n=100, method="inclusive")[-1]
        print(f"{kind:<20}{len(ms):>7}{statistics.median(ms):>8.0f}{high:>8.0f}{max(ms):>8.0f}")
    print(f"doubled messages: {len(slack.doubled())}")


if __name__ == "__main__":
    asyncio.run(main(data_folder()))
