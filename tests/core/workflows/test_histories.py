"""Charts, forecasts and memos draw on one history, with the SEC's companyfacts in it."""

import asyncio
import threading
from datetime import date

import pytest

from core.charts import trend
from core.desk.desk import open_desk
from core.desk.filings import Upload
from core.formulas.parser import parse
from core.market import falsifiers
from core.market.request import ForecastRequest
from core.memos.analysis.findings import Analysis
from core.theses.thesis import Claim, Falsifier
from core.theses.validation import new_thesis
from core.workflows import histories
from tests.fakes.edgar import OUTAGE, FakeEdgar, Reply
from tests.support.company import report
from tests.support.facts import company_facts, filed
from tests.support.memos import PRICES, drafted
from tests.support.people import ANA, SAMPLE

GROWS = Claim(id="grows", text="Revenue grows", falsifiers=(Falsifier(text="Revenue falls"),))
REVENUE = {
    2022: (800, 810, 805),
    2023: (830, 860, 835),
    2024: (870, 900, 910),
    2025: (940, 960, 990),
}
FACTS = company_facts(
    *(
        filed(year, n + 1, Revenues=(REVENUE[year][n], REVENUE[year - 1][n]))
        for year in (2023, 2024, 2025)
        for n in range(3)
    )
)
TEN_Q = Upload(report(), "10-q.html")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine even a prompt EDGAR can take longer than a chart waits."""
    monkeypatch.setattr(histories, "PATIENCE", 60)


@pytest.fixture
def edgar():
    with FakeEdgar() as fake:
        fake.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        fake.facts("QLFX", FACTS)
        yield fake


@pytest.fixture
def seen(monkeypatch):
    """The points last drawn, and the figures from which odds were last worked out."""
    seen, draw, too_little = {}, trend.draw_trend, falsifiers._too_little

    def drawing(title, subtitle, points, checks):
        seen["chart"] = points
        return draw(title, subtitle, points, checks)

    def weighing(figures, latest):
        seen["odds"] = figures
        return too_little(figures, latest)

    monkeypatch.setattr(trend, "draw_trend", drawing)
    monkeypatch.setattr(falsifiers, "_too_little", weighing)
    return seen


async def checked(desk, ticker="QLFX", filings=(TEN_Q,)):
    await desk.theses.create(ANA, new_thesis(ticker, (GROWS,)))
    for filing in filings[:-1]:
        await desk.filings.add(ANA, filing)
    started = await desk.checks.start(ANA, ticker, filings[-1])
    return await desk.driver.settle(started.run.id)


async def agreed(desk, seen, ticker, filings, as_of):
    """The points of the card's chart, once those of a forecast and a memo are found the same."""
    run = await checked(desk, ticker, filings)
    assert await desk.history.chart(run, "grows")
    await desk.forecasts.outlook(ANA, ForecastRequest(name=ticker, as_of=as_of), PRICES.data)
    charted, odds = seen["chart"], seen["odds"]
    assert [one.figure for one in charted] == odds[-len(charted) :]

    memo = await drafted(desk, GROWS.text, tickers=[ticker], filings=filings)
    record = desk.store.blobs.get(memo.memo.records["analyse/analysis.json"])
    (finding,) = Analysis.model_validate_json(record).findings
    past = [(one.figures[0], one.citations) for one in finding.history]
    assert past == [(one.figure, one.citations) for one in charted]
    assert all(one.citations for one in charted)
    return run, charted


async def test_a_chart_a_forecast_and_a_memo_have_the_same_cited_points(edgar, seen):
    async with open_desk(edgar.settings()) as desk:
        run, points = await agreed(desk, seen, "QLFX", [TEN_Q], date(2025, 9, 1))
        assert (len(points), points[-1].figure) == (8, run.deltas[0].verdict.figure)
        assert points[-1].citations == run.deltas[0].verdict.citations
        assert (points[0].public, points[-1].public) == (date(2024, 5, 2), date(2025, 8, 1))

        await desk.history.charts(ANA, "qlfx")
        assert seen["chart"][-1].figure.period == "Q3 2025", "today, the next report is out"
    assert len(edgar.asked("companyfacts")) == 1


async def test_they_have_the_same_on_apples_reports(shared, seen):
    names = "aapl-10-k-2024-11-01.html", "aapl-10-q-2025-08-01.html"
    filings = [Upload((shared / "filings" / name).read_bytes(), name) for name in names]
    with FakeEdgar(shared / "edgar") as edgar:
        async with open_desk(edgar.settings()) as desk:
            _, points = await agreed(desk, seen, "AAPL", filings, date(2025, 9, 1))
    assert len(points) == 12
    assert [one.figure.shown for one in points[-2:]] == ["+5.1%", "+9.6%"]


async def test_a_failing_edgar_is_asked_once_and_leaves_the_filings(edgar, seen, monkeypatch):
    monkeypatch.setattr("core.services.edgar.http.PAUSES", ())
    edgar.facts("QLFX", OUTAGE)
    async with open_desk(edgar.settings()) as desk:
        run = await checked(desk)
        assert await desk.history.chart(run, "grows") and await desk.history.charts(ANA, "qlfx")
    assert len(seen["chart"]) == len(edgar.asked("companyfacts")) == 1


async def test_a_silent_edgar_is_not_waited_for_and_an_old_copy_serves(edgar, monkeypatch):
    async def revenues():
        async with open_desk(edgar.settings()) as desk:
            holding = (await desk.theses.add(ANA, SAMPLE)).holding
            return (await desk.bench.histories.of(holding, ANA.readers)).of(parse("revenue"))

    first, answer = await revenues(), threading.Event()
    monkeypatch.setattr(histories, "_FRESH_SECONDS", 0)
    monkeypatch.setattr(histories, "PATIENCE", 0.5)
    edgar.facts("QLFX", Reply(held=answer))
    try:
        assert await asyncio.wait_for(revenues(), 15) == first and len(first) == 12
    finally:
        answer.set()


async def test_the_data_of_another_company_with_the_ticker_is_not_used(edgar, seen):
    edgar.company("QLFX", 42, "Quite Another Corp.")
    edgar.facts("QLFX", FACTS)
    async with open_desk(edgar.settings()) as desk:
        await desk.history.chart(await checked(desk), "grows")
    assert len(seen["chart"]) == 1


async def test_the_tickers_that_were_asked_about_do_not_pile_up(edgar, monkeypatch):
    monkeypatch.setattr(histories, "_RETRY_SECONDS", 0)
    monkeypatch.setattr(histories, "_FAILURES_KEPT", 2)
    async with open_desk(edgar.settings()) as desk:
        kept = desk.bench.histories
        for ticker in ("AAA", "BBB", "CCC", "DDD"):
            assert "lists no company" in (await kept.of_held(ticker, [], None, 60)).missing
        assert (len(kept._refreshes), len(kept._failures)) == (1, 2)
