"""A line over several periods is judged from the first check, with no earlier upload."""

import asyncio

import pytest

from core.desk.desk import open_desk
from core.desk.figures import figure_request
from core.desk.filings import Upload
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from tests.fakes.edgar import FakeEdgar
from tests.support.company import report
from tests.support.facts import company_facts, filed
from tests.support.people import ANA

THIRD = Upload(report(2025, 3), "10-q.html")


@pytest.fixture
def edgar():
    with FakeEdgar() as fake:
        fake.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        fake.facts("QLFX", company_facts(*(filed(2025, n, Revenues=(960, 900)) for n in (1, 2, 3))))
        for n, day in ((1, "03-31"), (2, "06-30")):
            filed_on = f"2025-{3 * n + 2:02}-01"
            fake.file("QLFX", "10-Q", filed_on, report(2025, n), period=f"2025-{day}")
        yield fake


async def saved(desk, text):
    await desk.theses.create(ANA, new_thesis("QLFX", (Claim(id="c", text=text),)))


async def verdict_on(desk, text):
    await saved(desk, text)
    started = await desk.checks.start(ANA, "qlfx", THIRD)
    return (await desk.settle(started.run.id)).delta("c").verdict


async def test_a_standard_measure_needs_only_the_secs_data(edgar):
    async with open_desk(edgar.settings()) as desk:
        verdict = await verdict_on(desk, "Revenue grows more than 5% three quarters in a row")
        assert verdict.status == "supported"
        assert any(one.section.startswith("SEC companyfacts") for one in verdict.citations)
        assert len(await desk.filings.held(ANA, "QLFX")) == 2  # The upload, and the one on saving.


async def test_a_segment_is_read_from_reports_that_are_fetched_for_it(edgar):
    async with open_desk(edgar.settings()) as desk:
        verdict = await verdict_on(desk, "Services revenue grows over 10% three quarters in a row")
        assert verdict.status == "supported"
        assert len({one.filing for one in verdict.citations}) == 3


async def test_a_server_fetches_them_when_the_thesis_is_saved(edgar):
    async with open_desk(edgar.settings()) as desk, asyncio.timeout(30):
        keeping = asyncio.create_task(desk.backfill.keep())
        await saved(desk, "Services revenue grows over 10%")
        while len(await desk.filings.held(ANA, "QLFX")) < 2:
            await asyncio.sleep(0.02)
        keeping.cancel()
        assert {one.period for one in await desk.filings.held(ANA)} == {"Q1 2025", "Q2 2025"}


async def test_a_segments_history_needs_no_thesis(edgar):
    async with open_desk(edgar.settings()) as desk:
        found = await desk.figures.history(ANA, figure_request("QLFX", "Services revenue"))
        assert [one.figure.period for one in found.points][-2:] == ["Q1 2025", "Q2 2025"]


async def test_with_edgar_off_it_says_what_is_missing(desk):
    verdict = await verdict_on(desk, "Revenue grows more than 5% three quarters in a row")
    assert verdict.status == "unknown"
    assert "Q2 FY25" in verdict.explanation and "SEC_USER_AGENT" in verdict.explanation
