from contextlib import asynccontextmanager

import pytest

from bot.slack import app, registry
from bot.slack.app import SlackBot
from bot.slack.client import downloads, pace
from bot.slack.delivery import lane
from core.desk.desk import open_desk
from core.settings import Settings
from core.theses.access import Actor
from core.theses.file import read_thesis
from tests.fakes.slack.process import idle
from tests.fakes.slack.server import FakeSlack
from tests.support.company import Q2, THESIS


@pytest.fixture
def minute():
    """How many seconds a minute of Slack's rate limits lasts, for the fake and the bot alike."""
    return 0.06


@pytest.fixture(autouse=True)
def hurried(monkeypatch, minute):
    monkeypatch.setattr(pace, "MINUTE", minute)
    monkeypatch.setattr(lane, "FIRST_RETRY", 0.02)
    monkeypatch.setattr(downloads, "RETRIES", (0.01, 0.01))
    monkeypatch.setattr(app, "GRACE_SECONDS", 0.05)


@pytest.fixture
async def slack(minute):
    async with FakeSlack(minute) as slack:
        yield slack


@pytest.fixture
def ana(slack):
    return slack.person("UANA")


@pytest.fixture
def ben(slack):
    return slack.person("UBEN")


@pytest.fixture
def channel(slack, ana, ben):
    return slack.channel("CDESK", ana, ben)


@pytest.fixture
def environment():
    """Override it for more settings, as environment variables."""
    return {}


@pytest.fixture
def settings(slack, environment):
    return Settings(**{k.lower(): v for k, v in (slack.environment() | environment).items()})


@pytest.fixture
async def desk(settings):
    async with open_desk(settings) as desk:
        yield desk


@pytest.fixture
def charts():
    """Ask for it to have cards' charts drawn, which would otherwise be most of a test's time."""


@pytest.fixture
def serving(desk, settings, request, monkeypatch):
    async def no_chart(*_):
        return None

    if "charts" not in request.fixturenames:
        monkeypatch.setitem(registry.FILES, "run_chart", no_chart)

    @asynccontextmanager
    async def serve():
        bot = SlackBot(desk, settings)
        await bot.start()
        try:
            yield bot
        finally:
            await bot.stop()

    return serve


@pytest.fixture
async def bot(serving, slack, caplog):
    async with serving() as bot:
        yield bot
    assert slack.doubled() == []
    assert [r.getMessage() for r in caplog.get_records("call") if r.exc_info] == []


@pytest.fixture
def settled(desk):
    """`await settled()` waits until the bot has done and sent everything."""
    return lambda: idle(desk.store)


@pytest.fixture
def add_thesis(desk):
    async def add(channel=None, *, private=False, author="UANA", **changes):
        actor = Actor(name=author, channel=channel, private=private, operator=channel is None)
        thesis = read_thesis(THESIS.read_bytes()).but(**changes)
        return (await desk.theses.add(actor, thesis)).holding

    return add


@pytest.fixture
async def qlfx(add_thesis, channel):
    return await add_thesis(channel)


@pytest.fixture
def check(slack, ana, channel, settled):
    """`await check()` uploads a filing, and returns its cards by a word of each claim."""

    async def upload(data=None, text="@Thesis check qlfx", where=channel):
        before = len(slack.posted(where))
        await ana.upload("qlfx-10-q.html", data or Q2.read_bytes(), where, text)
        await settled()
        summary, *cards = slack.posted(where)[before:]
        names = ("No change", "Services", "Products", "Free cash", "The largest", "The board")
        by_name = {}
        for card in cards:
            title = card.text.split("\n")[0]
            # The lines left to a reader share a message, which goes by each one's name.
            found = [
                n for n in names if (f"*{n}" in card.text if "To read" in title else n in title)
            ]
            by_name |= dict.fromkeys(found if "To read" in title else found[:1], card)
        return {"summary": summary} | by_name

    return upload


@pytest.fixture
async def cards(bot, qlfx, check):
    return await check()


@pytest.fixture
def finish(ana, settled):
    """`await finish(summary)` approves the rest, and skips whatever that leaves open."""

    async def approve_and_skip(summary):
        await ana.click(summary, "Approve the rest")
        await settled()
        if "Approve the rest" in summary.buttons:
            await ana.click(await ana.told("Still open"), "Skip these too")
            await settled()

    return approve_and_skip
