"""Checks, reviews and memos on the real server, which is killed at seeded moments throughout."""

import asyncio
import copy
import itertools
import random
from collections import Counter
from contextlib import asynccontextmanager

from core.desk.desk import open_desk
from core.settings import Settings
from core.theses.access import Actor
from tests.fakes.slack.process import Server, idle
from tests.fakes.slack.server import FakeSlack
from tests.support.company import report
from tests.support.people import SAMPLE

CARDS = {
    "cash": "Free cash flow keeps",
    "products-margin": "Products gross margin is flat",
    "services": "Services keeps growing",
}
DECIDING = {"Approve", "Reject", "Skip", "Approve the rest", "Request changes", "Cancel"}
METHODS = ("chat.postMessage", "chat.update", "files.completeUploadExternal")
AFTER_AN_ACK = "just after an acknowledgement"
AFTER_A_CALL = "between a post and its record"
AT_RANDOM = "at a random time"
MOMENTS = (AFTER_AN_ACK, AFTER_A_CALL, AT_RANDOM)


class Ordeal:
    def __init__(self, slack, server, desk, seed):
        self.slack, self.server, self.desk = slack, server, desk
        self.chance = random.Random(seed)
        self.kills = Counter()
        self.episodes = Counter()
        self._ana, self._ben = slack.person("UANA"), slack.person("UBEN")
        self._over = asyncio.Event()
        self._armed = False

    async def episode(self, kind, moments):
        """A check or a memo, from upload to last decision, killed at each moment it reaches."""
        number = self.episodes.total()
        self.episodes[kind] += 1
        channel = self.slack.channel(f"C{number}", self._ana, self._ben)
        filing = report(discussion=[f"Our largest distributor placed {number + 2} orders."])
        fault = self.chance.choice([429, 500, "lost", "late 500"])
        self.slack.fail(self.chance.choice(METHODS), fault)
        self._over.clear()
        plans = [self._plan(moment, kind) for moment in moments]
        killing = asyncio.create_task(self._kill_and_restart(kind, plans))
        await asyncio.sleep(0)
        verify = await {"check": self._check, "memo": self._memo}[kind](channel, filing)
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

    async def _shown(self, channel, words, button):
        return copy.copy(await self.slack.message(channel, words, button=button, timeout=180))

    async def _upload(self, filing, channel, text):
        await self._connected()
        envelope = await self._ana.upload("10-q.html", filing, channel, text)
        # Slack repeats an event that was not acknowledged, and now and then one that was.
        while not envelope.acked or self.chance.random() < 0.3:
            await self._connected()
            await self.slack.delivery.resend(envelope)

    async def _click(self, card, button):
        """Two people race, and a click that shows an error is made again. No other is."""
        if self.chance.random() < 0.1:
            await self.slack.delivery.drop()
            await asyncio.sleep(0.05)
        people = [self._ana, self._ben][: self.chance.randint(1, 2)]
        while True:
            await self._connected()
            clicks = await asyncio.gather(*(person.click(card, button) for person in people))
            if any(click.acked for click in clicks):
                return

    async def _connected(self):
        await asyncio.sleep(0.01)
        await self.slack.wait_for(lambda: self.slack.delivery.connected, timeout=180)

    def _plan(self, moment, kind):
        """The moment, and after how many acknowledgements, calls or seconds it comes."""
        acks, calls = (5, 14) if kind == "check" else (2, 4)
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
    async with (
        FakeSlack() as slack,
        Server(slack, folder) as server,
        open_desk(Settings(thesis_home=server.home)) as desk,
    ):
        await server.start()
        yield Ordeal(slack, server, desk, seed)
        assert "Traceback" not in server.log
        assert await server.stop() == 0
