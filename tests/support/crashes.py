"""Runs of every kind on the real server, which is killed at seeded moments throughout."""

import asyncio
import copy
import itertools
import random
from collections import Counter
from contextlib import asynccontextmanager, nullcontext

from core.desk.desk import open_desk
from core.theses.access import Actor
from core.theses.file import read_thesis
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server, idle
from tests.fakes.slack.server import FakeSlack
from tests.fakes.yahoo import FakeYahoo
from tests.support.company import report
from tests.support.episodes import (
    CLOSE,
    SAID_OF_THEM,
    TO_READ,
    WATCHED,
    Company,
    file_report,
    list_companies,
)
from tests.support.people import SAMPLE

CARDS = {
    "cash": "Free cash flow keeps",
    "products-margin": "Products gross margin is flat",
    "services": "Services keeps growing",
}
DECIDING = {"Approve", "Reject", "Skip", "Approve the rest", "Request changes", "Cancel"}
METHODS = ("chat.postMessage", "chat.update", "response_url", "files.completeUploadExternal")
AFTER_AN_ACK = "just after an acknowledgement"
AFTER_A_CALL = "between a post and its record"
AT_RANDOM = "at a random time"
MOMENTS = (AFTER_AN_ACK, AFTER_A_CALL, AT_RANDOM)
READING = "list of lines to read"
KINDS = ("check", "memo", READING, *WATCHED)
# About how many acknowledgements and calls an episode has.
_LENGTH = {"check": (5, 14), "memo": (2, 4), READING: (4, 9)} | dict.fromkeys(WATCHED, (1, 5))


class Ordeal:
    def __init__(self, slack, server, desk, edgar, seed):
        self.slack, self.server, self.desk, self.edgar = slack, server, desk, edgar
        self.chance = random.Random(seed)
        self.kills = Counter()
        self.episodes = Counter()
        self._ana, self._ben = slack.person("UANA"), slack.person("UBEN")
        self._over = asyncio.Event()
        self._armed = False

    async def episode(self, kind, moments):
        """One run, from its cause to its last decision, killed at each moment that it reaches."""
        with FakeYahoo() if kind == CLOSE else nullcontext() as self.server.yahoo:
            await self._episode(kind, moments)

    async def _episode(self, kind, moments):
        number = self.episodes.total()
        self.episodes[kind] += 1
        channel = self.slack.channel(f"C{number}", self._ana, self._ben)
        if kind in WATCHED:
            await self._watch(kind, channel, Company(number))
            playing = self._review_watched(channel, WATCHED[kind].messages)
        else:
            said = [f"Our largest distributor placed {number + 2} orders."]
            filing = report(discussion=[*said, *SAID_OF_THEM * (kind == READING)])
            play = {"check": self._check, "memo": self._memo, READING: self._read}[kind]
            playing = play(channel, filing)
        fault = self.chance.choice([429, 500, "lost", "late 500"])
        self.slack.fail(self.chance.choice(METHODS), fault)
        self._over.clear()
        plans = [self._plan(moment, kind) for moment in moments]
        killing = asyncio.create_task(self._kill_and_restart(kind, plans))
        await asyncio.sleep(0)
        verify = await playing
        await idle(self.desk.store)
        self._over.set()
        await killing
        await idle(self.desk.store)

        (run,) = [b for b in await self.desk.store.runs.briefs() if b.channel == channel]
        await verify(await self.desk.store.runs.get(run.id))
        posted = self.slack.posted(channel)
        assert not [m for m in posted if DECIDING.intersection(m.buttons)], "stale buttons"
        assert self.slack.doubled() == []
        for message in posted:
            names = [file.name for reply in self.slack.thread(message) for file in reply.files]
            assert len(names) == len(set(names)), f"a file was shared twice: {names}"

    async def _check(self, channel, filing):
        owner = Actor(name=self._ana.id, channel=channel)
        thesis = (await self.desk.theses.create(owner, SAMPLE)).holding.id
        wanted = {claim: self.chance.choice(["Approve", "Reject"]) for claim in CARDS}
        await self._upload(filing, channel, "@Thesis check qlfx")
        for claim, button in wanted.items():
            await self._click(await self._shown(channel, CARDS[claim], button), button)
        await self._click(await self._shown(channel, "The largest distributor", "Skip"), "Skip")
        approved = {claim for claim, button in wanted.items() if button == "Approve"}

        async def verify(run):
            assert run.state == ("committed" if approved else "unchanged"), run.error
            versions = await self.desk.store.theses.versions(thesis)
            assert len(versions) == 1 + bool(approved) and set(versions[-1].standings) == approved
            assert len(self.slack.posted(channel)) == 1 + 4, "a summary and four cards"

        return verify

    async def _memo(self, channel, filing):
        button = self.chance.choice(["Approve", "Approve", "Reject"])
        await self._upload(filing, channel, "@Thesis memo QLFX Services outgrows Products")
        draft = await self._shown(channel, "Draft 1", button)
        await self._click(draft, button)

        async def verify(run):
            assert run.state == ("committed" if button == "Approve" else "unchanged"), run.error
            (message,) = self.slack.posted(channel)
            pdfs = [file for reply in self.slack.thread(message) for file in reply.files]
            assert len(pdfs) == 1 + (button == "Approve") and len(run.memo.drafts) == 1

        return verify

    async def _read(self, channel, filing):
        """Three lines share a message, which is edited after each decision."""
        owner = Actor(name=self._ana.id, channel=channel)
        thesis = (await self.desk.theses.create(owner, read_thesis(TO_READ))).holding.id
        await self._upload(filing, channel, "@Thesis check qlfx")
        seen = await self._shown(channel, "To read: 3", "Skip")
        skipped = self.chance.sample(range(3), self.chance.randint(1, 2))
        for nth in range(3):
            choice = ("Skip",) if nth in skipped else ("Set state", "Weakened")
            await self._click(seen, *choice, nth=nth)

        async def verify(run):
            assert run.state == "committed", run.error
            _, saved = await self.desk.store.theses.versions(thesis)
            assert [one.status for one in saved.standings.values()] == ["weakened"] * (
                3 - len(skipped)
            )
            _, shared = self.slack.posted(channel)
            assert shared.text.count("Skipped by") == len(skipped)
            assert len(self.slack.thread(shared)) == 3, "each line's passages"

        return verify

    async def _watch(self, kind, channel, company):
        """Watch a thesis, and have something happen that the watcher should find."""
        lines = WATCHED[kind].lines.replace("OTHER", company.other.ticker)
        thesis = read_thesis(f"ticker: {company.ticker}\n{lines}".encode())
        owner = Actor(name=self._ana.id, channel=channel)
        file_report(self.edgar, company, days_ago=100)
        await self.desk.theses.create(owner, thesis)
        await self.desk.watching.watch(owner, thesis.id)
        WATCHED[kind].happen(self.edgar, self.server.yahoo, company)
        if kind == CLOSE:  # Closes are tested at the start, and then only every half hour.
            assert await self.server.stop() == 0
            await self.server.start()

    async def _review_watched(self, channel, messages):
        button = self.chance.choice(["Approve", "Reject"])
        await self._click(await self._shown(channel, "", button), button)

        async def verify(run):
            assert run.state == ("committed" if button == "Approve" else "unchanged"), run.error
            versions = await self.desk.store.theses.versions(run.thesis)
            assert len(versions) == 1 + (button == "Approve") and run.background
            assert len(self.slack.posted(channel)) == messages, self.slack.posted(channel)
            await self.desk.watching.unwatch(Actor(name=self._ana.id, channel=channel), run.thesis)

        return verify

    async def _shown(self, channel, words, button):
        return copy.copy(await self.slack.message(channel, words, button=button, timeout=180))

    async def _upload(self, filing, channel, text):
        await self._connected()
        envelope = await self._ana.upload("10-q.html", filing, channel, text)
        # Slack repeats an event that was not acknowledged, and now and then one that was.
        while not envelope.acked or self.chance.random() < 0.3:
            await self._connected()
            await self.slack.delivery.resend(envelope)

    async def _click(self, card, *choice, nth=0):
        """Two people race, and a click that shows an error is made again. No other is."""
        if self.chance.random() < 0.1:
            await self.slack.delivery.drop()
            await asyncio.sleep(0.05)
        people = [self._ana, self._ben][: self.chance.randint(1, 2)]
        while True:
            await self._connected()
            clicks = await asyncio.gather(
                *(person.click(card, *choice, nth=nth) for person in people)
            )
            if any(click.acked for click in clicks):
                return

    async def _connected(self):
        await asyncio.sleep(0.01)
        await self.slack.wait_for(lambda: self.slack.delivery.connected, timeout=180)

    def _plan(self, moment, kind):
        """The moment, and after how many acknowledgements, calls or seconds it comes."""
        acks, calls = _LENGTH[kind]
        if moment == AT_RANDOM:
            return moment, self.chance.uniform(0, 1.5)
        return moment, self.chance.randint(1, acks if moment == AFTER_AN_ACK else calls)

    async def _kill_and_restart(self, kind, plans):
        for place, (moment, after) in enumerate(plans):
            self._arm(moment, after)
            if place:  # Armed first, so that it can strike during the recovery.
                await self.server.start()
            over = asyncio.create_task(self._over.wait())
            died = asyncio.create_task(self.server.process.wait())
            delay = after if moment == AT_RANDOM else None
            await asyncio.wait([over, died], timeout=delay, return_when=asyncio.FIRST_COMPLETED)
            over.cancel()
            died.cancel()
            if self._over.is_set() and self._disarm():
                return
            await self.server.kill()
            self.kills[kind, moment] += 1
        await self.server.start()

    def _arm(self, moment, after):
        seen = itertools.count(1)
        self._armed = True
        if moment == AFTER_AN_ACK:
            self.slack.delivery.on_ack = lambda _: next(seen) == after and self._strike()
        elif moment == AFTER_A_CALL:
            self.slack.on_call = lambda call: (
                call.method in METHODS and next(seen) == after and self._strike()
            )

    def _strike(self):
        self._disarm()
        self.server.process.kill()

    def _disarm(self):
        """Whether it was still armed."""
        self.slack.on_call = self.slack.delivery.on_ack = None
        armed, self._armed = self._armed, False
        return armed


@asynccontextmanager
async def ordeal(folder, seed):
    with FakeEdgar() as edgar:
        list_companies(edgar)
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        async with (
            FakeSlack() as slack,
            Server(slack, folder, settings=edgar.env | {"THESIS_POLL_SECONDS": "0.5"}) as server,
            open_desk(edgar.settings(thesis_home=server.home, thesis_yahoo=False)) as desk,
        ):
            await server.start()
            yield Ordeal(slack, server, desk, edgar, seed)
            assert "Traceback" not in server.log and "/respond/" not in server.log
            assert await server.stop() == 0
