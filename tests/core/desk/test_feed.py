"""A server that follows the latest filings of a fake EDGAR."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from core.desk.desk import open_desk
from core.services.edgar import http as edgar_http
from core.services.edgar.feed import from_feed
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from tests.core.desk.test_watching import ANA, CLAIM, accessions, notices, page
from tests.fakes import edgar as fakes
from tests.fakes.edgar import FEED, FakeEdgar

DELAYED = page("Acme delayed the opening of the Tulsa pump plant.")


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr(edgar_http, "GAP", 0)
    monkeypatch.setattr(edgar_http, "PAUSES", ())
    with FakeEdgar() as fake:
        fake.company("ACME", 42, "Acme & Söhne (Holdings)")
        fake.company("VXHQ", 43, "Vexhall Inc")
        yield fake


@asynccontextmanager
async def serving(fake, claim=CLAIM, poll=3600):
    """Its first poll is over, so only the feed can bring news."""
    async with open_desk(fake.settings(thesis_feed_seconds=0.02, thesis_poll_seconds=poll)) as desk:
        await desk.theses.create(ANA, new_thesis("ACME", (claim,)))
        await desk.watching.watch(ANA, "acme")
        keeping = asyncio.create_task(desk.watching.keep())
        await reads(fake, 10)
        try:
            yield desk
        finally:
            keeping.cancel()
            await asyncio.wait([keeping])


async def reads(fake, more):
    wanted = len(fake.asked(FEED)) + more
    while len(fake.asked(FEED)) < wanted:
        await asyncio.sleep(0.01)


async def runs(desk, count=1):
    async with asyncio.timeout(60):
        while len(briefs := await desk.store.runs.briefs()) < count:
            await asyncio.sleep(0.02)
    return briefs


async def test_a_filing_is_checked_before_its_company_lists_it_and_only_once(fake):
    async with serving(fake) as desk:
        first = fake.file("ACME", "10-Q", "2031-05-01", DELAYED, period="2031-03-31", listed=False)
        (run,) = await runs(desk)
        assert (run.filing.accession, str(run.filing.period_end)) == (first, "2031-03-31")
        assert run.filing.url.endswith("/part1.htm")
        fake.file("ACME", "S-8", "2031-05-02")
        assert await desk.watching.poll() == []
        assert accessions(await desk.store.runs.briefs()) == [first]


async def test_the_feed_and_a_poll_that_race_start_one_run_for_each_filing(fake):
    async with serving(fake, poll=0.01) as desk:
        filed = [fake.file("ACME", "8-K", f"2031-05-0{day}", page(f"News {day}.")) for day in "123"]
        await runs(desk, 3)
        await reads(fake, 10)
        assert sorted(accessions(await desk.store.runs.briefs())) == filed


async def test_strangers_cost_no_request_and_a_crowd_of_them_hides_nothing(fake):
    async with serving(fake) as desk:
        fake.file("VXHQ", "8-K", "2031-04-30")
        await reads(fake, 3)
        fake.pages[FEED] = fakes.OUTAGE
        ours = fake.file("ACME", "10-Q", "2031-05-01", DELAYED)
        for _ in range(230):
            fake.file("VXHQ", "8-K", "2031-05-01")
        del fake.pages[FEED]
        assert accessions(await runs(desk)) == [ours]
        assert not fake.asked("CIK0000000043") and not fake.asked("/data/43/")


@pytest.mark.parametrize("listed", [True, False])
async def test_one_that_is_announced_before_it_is_served_is_asked_for_again(fake, listed):
    async with serving(fake) as desk:
        fake.pages[FEED] = fakes.OUTAGE
        accession = fake.file("ACME", "10-Q", "2031-05-01", DELAYED, listed=listed)
        files = {path: fake.pages.pop(path) for path in list(fake.pages) if "/data/42/" in path}
        del fake.pages[FEED]
        while len(fake.asked("/data/42/")) < 2:
            await asyncio.sleep(0.01)
        fake.pages |= files
        assert accessions(await runs(desk)) == [accession]
        assert await notices(desk) == []


@pytest.mark.parametrize("reply", [fakes.OUTAGE, b"<html>Down", b"<html/>"])
async def test_a_feed_that_fails_is_logged_once_and_left_to_the_poll(fake, caplog, reply):
    fake.pages[FEED] = reply
    async with serving(fake) as desk:
        accession = fake.file("ACME", "10-Q", "2031-05-01", DELAYED)
        assert accessions(await desk.watching.poll()) == [accession]
    assert caplog.text.count("filings wait for a poll") == 1


async def test_a_named_companys_results_are_heard_of_too(fake):
    async with serving(fake, Claim(id="v", text="Vexhall's capex falls")) as desk:
        text = page("Vexhall revenue rose in the quarter.")
        theirs = fake.file("VXHQ", "10-Q", "2031-05-01", text, period="2031-03-31", listed=False)
        assert accessions(await runs(desk)) == [theirs]


def test_the_real_feed_gives_each_companys_filings_and_no_persons(shared):
    body = (shared / "edgar" / "feeds" / "edgar-latest-all.atom").read_bytes()
    entries = list(from_feed(body, "https://www.sec.gov"))
    assert len(entries) == body.count(b") (Filer)</title>") + body.count(b") (Issuer)</title>")
    assert (entries[0].cik, entries[0].form, str(entries[0].filed)) == (1785530, "4", "2025-12-12")
    assert next(one for one in entries if one.form == "8-K").items == ("8.01", "9.01")
