import pytest

from bot.slack import downloads, outbox
from tests.fakes.slack.server import FakeSlack


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(outbox, "POSTS_A_SECOND", 1000)
    monkeypatch.setattr(outbox, "FIRST_RETRY", 0.02)
    monkeypatch.setattr(downloads, "RETRIES", (0.01, 0.01))


@pytest.fixture
async def slack():
    async with FakeSlack() as slack:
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
