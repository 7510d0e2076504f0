"""People at a desk, and the steps that most tests begin with."""

from core.desk.filings import Upload
from core.runs.delta import Decision
from core.runs.review import Choice
from core.theses.access import Actor
from core.theses.file import read_thesis
from tests.support.company import Q2, THESIS

OPERATOR = Actor(name="terminal:test", operator=True)
ANA = Actor(name="UANA", channel="CTECH")
BEN = Actor(name="UBEN", channel="CTECH")
OTHER_DESK = Actor(name="UCAL", channel="CMACRO")
SECRET_DESK = Actor(name="UDEE", channel="GSECRET", private=True)

SAMPLE = read_thesis(THESIS.read_bytes())


def upload(data=None, name="10-q.html"):
    return Upload(data or Q2.read_bytes(), name)


def approve(claim, status=None):
    return Choice(claim=claim, decision=Decision.APPROVED, status=status)


def reject(claim):
    return Choice(claim=claim, decision=Decision.REJECTED)


def reworded(thesis, claim_id, text):
    claims = tuple(c.but(text=text) if c.id == claim_id else c for c in thesis.claims)
    return thesis.but(claims=claims)


async def checked(desk, data=None, actor=ANA, **options):
    """The sample thesis, checked against a filing as far as it goes without people."""
    if not await desk.theses.visible(actor):
        await desk.theses.create(actor, SAMPLE)
    started = await desk.checks.start(actor, "qlfx", upload(data), **options)
    return await desk.driver.settle(started.run.id)


async def decided(desk, run, *choices, rest=None, actor=ANA):
    await desk.reviews.decide(actor, run.id, choices, rest)
    return await desk.driver.settle(run.id)


async def states(desk, actor=ANA):
    head = (await desk.theses.find(actor, "qlfx")).head
    return {claim: standing.status for claim, standing in head.standings.items()}
