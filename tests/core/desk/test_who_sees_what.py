"""Whatever people do, no marked word reaches a person who could not see it where it was given.

The oracle thinks in people, where the product thinks in places.
"""

import random
import re
from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from core.beliefs.file import new_link, new_principle
from core.beliefs.graph import Beliefs
from core.desk.filings import Upload
from core.desk.sharing import NeedsConsent
from core.errors import BadInput
from core.formulas.parser import parse
from core.runs.review import Rest
from core.theses.access import Actor
from core.theses.thesis import Status
from tests.support.company import marked
from tests.support.people import OPERATOR, SAMPLE, approve, reworded

STAFF, GUEST = {"UANA", "UBEN", "UCAT"}, "UGUS"


@dataclass
class Place:
    id: str
    members: set
    private: bool
    shared: bool = False

    @property
    def is_dm(self):
        return self.id.startswith("D")

    @property
    def readers(self):
        partner = {f"partner in {self.id}"} if self.shared else set()
        return self.members | partner | (set() if self.private else STAFF)


@dataclass
class Secret:
    words: list
    place: Place | None
    """None for a principle of the whole fund's."""
    shares: dict = field(default_factory=dict)
    staff_only: bool = False

    @property
    def audience(self):
        places = [self.place, *self.shares.values()] if self.place else []
        people = set().union(*(one.readers for one in places)) if places else STAFF
        return people & STAFF if self.staff_only else people


class Fund:
    def __init__(self, desk, seed):
        self.desk, self.random, self.told = desk, random.Random(seed), 0
        self.channels = [
            Place(f"C{n}", set(self.random.sample(sorted(STAFF), 2)), private=n == 0)
            for n in range(4)
        ]
        self.places = [
            *self.channels,
            *(Place(f"D{p}", {p}, True) for p in [*sorted(STAFF), GUEST]),
        ]
        self.homes, self.secrets, self.runs, self.uploads, self.seen = {}, [], [], [], set()

    def actor(self, place, person=None):
        person = person or self.random.choice(sorted(place.members))
        actor = Actor(name=person, guests=bool(place.readers - STAFF))
        if not place.is_dm:
            return actor.but(channel=place.id, private=place.private)
        others = {one.id for one in self.channels if person in one.members}
        return actor.but(dm=place.id, member_of=frozenset(others))

    def secret(self, place, *words, **options):
        word = f"Zq{'abcdefghijklmnopqrstuvwxyz'[len(self.secrets) % 26]}{len(self.secrets)}x"
        self.secrets.append(Secret([word, *words], place, **options))
        return word, self.secrets[-1]

    async def begin(self):
        await self.desk.channels.set_guests(f"D{GUEST}", True)
        for place in self.places[:5]:
            word, _ = self.secret(place)
            thesis = reworded(SAMPLE, "products-margin", f"The {word} plant stays open.")
            name = f"t{place.id.lower()}"
            await self.desk.theses.create(self.actor(place), thesis.but(id=name))
            self.homes[name] = place
        await self.desk.theses.create(OPERATOR, SAMPLE)
        self.homes["qlfx"] = None
        for place in self.channels[:2]:
            word, _ = self.secret(place if place.private else None, staff_only=True)
            principle = new_principle(f"Services outgrow products, says {word}.", [], anchor=True)
            added = await self.desk.beliefs.add(self.actor(place), Beliefs(principles=(principle,)))
            links = [new_link(added.saved[0], "supports", f"tc{n}/services") for n in range(4)]
            await self.desk.beliefs.add(OPERATOR, Beliefs(links=tuple(links)))

    async def check(self):
        place, number = self.random.choice(self.places), len(self.uploads)
        actor = self.actor(place)
        # From a channel, the thesis that has none would be adopted.
        theses = [h for h in await self.desk.theses.visible(actor) if h.channel or place.is_dm]
        if not theses:
            return
        holding = self.random.choice(theses)
        services = 10_007 + 1000 * len(self.secrets)
        word, secret = self.secret(place, f"{services:,}", f"{services + 618:,}")
        data = marked(word, number % 3 + 1, 2020 + number // 3, services)
        upload = Upload(data, f"{word}.html", f"https://files.example/{word}")
        if not place.is_dm:  # Membership lets them check it, and shows them nothing more here.
            actor = actor.but(member_of=frozenset([holding.channel]))
        try:
            run = (await self.desk.checks.start(actor, holding.id, upload)).run
        except NeedsConsent:
            if self.random.random() < 0.3:
                return
            run = (await self.desk.checks.start(actor, holding.id, upload, share=True)).run
            secret.shares[run.id] = self.homes[holding.id]
        self.uploads.append((actor, run.filing.digest, secret))
        self.runs.append(run.id)
        await self.desk.settle(run.id)

    async def review(self):
        choices = [approve("distributor", Status.WEAKENED)]
        await self.desk.reviews.review(OPERATOR, self.recent(), choices, Rest.APPROVE, {})

    async def cancel(self):
        run = await self.desk.reviews.cancel(OPERATOR, self.recent(), wait=True)
        for secret in self.secrets:
            secret.shares.pop(run.id, None)

    async def withdraw(self):
        actor, digest, secret = self.random.choice(self.uploads)
        await self.desk.withdrawals.withdraw(actor, digest)
        secret.place, secret.shares = Place("gone", set(), True), {}

    async def change_a_channel(self):
        place, change = self.random.choice(self.channels), self.random.randrange(4)
        if change < 2:
            place.private = not place.private
        elif change == 2:
            place.shared = not place.shared
        else:
            place.members ^= {GUEST}
        await self.desk.channels.set_private(place.id, place.private)
        await self.desk.channels.set_guests(place.id, bool(place.readers - STAFF))

    def recent(self):
        return self.random.choice(self.runs[-2:])

    def tell(self, place, what, said):
        text = repr(said)
        for secret in self.secrets:
            if found := re.search("|".join(secret.words), text, re.IGNORECASE):
                around = text[max(0, found.start() - 200) : found.end()]
                assert place.readers <= secret.audience, f"{what} in {place}: …{around}"
                self.seen.add(what)

    async def look(self, place, *, deeply):
        desk, actor = self.desk, self.actor(place)
        asked = {
            "home": desk.book.positions(actor),
            "filings": desk.filings.held(actor),
            "runs": desk.runs.briefs(actor),
            "beliefs": self.beliefs(actor),
            "links": desk.links.undecided(actor),
        }
        name = self.random.choice([h.id for h in await desk.theses.visible(actor)] or ["tc0"])
        if deeply:
            asked |= {
                "why": desk.beliefs.why(actor, "Will services keep growing?", top=15),
                "suggest": desk.links.suggest(actor, [name], f"{self.random.random()}"),
                "ask": desk.questions.ask(actor, f"What of the distributor, for {name}?"),
                "advice": desk.questions.ask(actor, f"Should I buy {name}?"),
                "draft": desk.drafts.draft(actor, "QLFX"),
                "replay": desk.history.replay(actor, name),
                "chart": self.figures(actor, name),
            }
        for what, asking in asked.items():
            await self.hear(place, what, asking)
        for name in self.homes:
            await self.hear(place, "history", desk.theses.revisions(actor, name))
            await self.hear(place, "show", desk.theses.version(actor, name, 2))
            await self.hear(place, "export", desk.history.decision_log(actor, name))
        for run in self.runs:
            await self.hear(place, "run", desk.runs.get(actor, run))

    async def hear(self, place, what, asking):
        try:
            self.tell(place, what, await asking)
        except BadInput as error:
            self.tell(place, "error", error)

    async def beliefs(self, actor):
        return (await self.desk.beliefs.view(actor)).graph.nodes

    async def figures(self, actor, name):
        """What charts and forecasts are drawn from."""
        holding = await self.desk.theses.find(actor, name)
        history = await self.desk.bench.histories.of(holding, actor.readers)
        return history.of(parse("revenue"))

    async def posts(self):
        by_id = {place.id: place for place in self.places}
        for brief in await self.desk.runs.briefs(OPERATOR):
            self.tell(by_id[brief.channel], "card", await self.desk.feed.run(brief.id))
        for number, notice in await self.desk.feed.notices(self.told):
            self.tell(by_id[notice.channel], "ripple", notice)
            self.told = number


@pytest.mark.parametrize("seed", [1, 2])
async def test_no_marked_word_leaves_its_audience(desk, seed):
    fund = Fund(desk, seed)
    await fund.begin()
    while not fund.runs:
        with suppress(BadInput):
            await fund.check()
    steps = [fund.check, fund.review, fund.cancel, fund.change_a_channel, fund.withdraw]
    for step in fund.random.choices(steps, [7, 5, 2, 5, 1], k=24):
        with suppress(BadInput):
            await step()
        await fund.posts()
        await fund.look(fund.random.choice(fund.places), deeply=False)
    for place in fund.places:
        await fund.look(place, deeply=True)
    assert len(fund.seen) >= 16, "the words do reach their own audience, by nearly every way"
