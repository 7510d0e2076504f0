"""The real desk, testing a watched thesis on a fake Yahoo's closes with EDGAR off."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from core.clock import now
from core.desk.desk import open_desk
from core.desk.filings import Upload
from core.runs.notice import NoticeKind
from core.text.periods import day_label
from core.theses.access import Actor
from core.theses.file import read_thesis
from core.theses.thesis import Status
from tests.fakes.yahoo import FakeYahoo, price_csv, walk
from tests.support.company import Q2

ANA = Actor(name="UANA", channel="CDESK")
THESIS = read_thesis(b"""\
ticker: QLFX
levels: {stop: 90}
triggers:
  - {id: stop, text: Closes below $100}
  - {id: floor, text: Gross margin under 45%}
""")
DAYS = [now().date() - timedelta(days=back) for back in range(8, 0, -1)]


@pytest.fixture
def yahoo(monkeypatch):
    monkeypatch.setattr("core.services.yahoo.client._FRESH_SECONDS", 0)
    with FakeYahoo() as fake:
        yield fake


@pytest.fixture
async def watched(yahoo, monkeypatch):
    async with open_desk(yahoo.settings()) as desk:
        with monkeypatch.context() as past:
            written = now() - timedelta(days=30)
            past.setattr("core.clock.datetime", SimpleNamespace(now=lambda _: written))
            await desk.theses.create(ANA, THESIS)
        await desk.watching.watch(ANA, "qlfx")
        yield desk


async def poll(desk, yahoo, *closes, **events):
    yahoo.company("QLFX", dict(zip(DAYS, closes, strict=False)), **events)
    return [await desk.settle(run.id) for run in await desk.watching.poll()]


async def notices(desk):
    return [notice for _, notice in await desk.store.notices.after(0)]


async def test_a_crossing_gets_one_card_and_another_only_after_crossing_back(watched, yahoo):
    start = (110, 110, 110, 110)
    assert await poll(watched, yahoo, *start) == []

    (run,) = await poll(watched, yahoo, *start, 89)
    assert [(d.claim.id, d.verdict.status.met, d.pending) for d in run.deltas] == [
        ("stop", True, True)
    ]
    await watched.reviews.cancel(ANA, run.id, wait=True)
    assert await poll(watched, yahoo, *start, 89, 88) == []
    assert len(await poll(watched, yahoo, *start, 89, 88, 101, 95)) == 1

    assert [notice.title for notice in await notices(watched)] == [
        f"QLFX closed at $89.00 on {day_label(DAYS[4])}, at or below your stop level of $90.00"
    ]
    assert await watched.filings.held(ANA) == []


async def test_a_split_is_no_crossing_and_stale_prices_are_told_once(watched, yahoo):
    for _ in range(2):
        assert await poll(watched, yahoo, 110) == []
    for _ in range(2):
        assert await poll(watched, yahoo, *[55] * 8, splits={DAYS[6]: 2}) == []

    stale, split = await notices(watched)
    assert stale.kind is NoticeKind.TROUBLE and "stale" in stale.lines[0].text
    assert "2-for-1" in split.title


async def test_a_check_uses_yahoo_or_a_file_in_its_place(watched, yahoo):
    yahoo.company("QLFX", dict.fromkeys(DAYS, 99))
    started = await watched.checks.start(ANA, "qlfx", Upload(Q2.read_bytes(), Q2.name))
    run = await watched.settle(started.run.id)
    assert [d.verdict.status for d in run.deltas] == [Status.POSSIBLY_INVALIDATED, Status.SUPPORTED]

    file = Upload(price_csv(walk(5, last=120)), "closes.csv")
    run = await watched.settle((await watched.checks.start(ANA, "qlfx", prices=file)).run.id)
    (stop,) = run.deltas
    assert (stop.verdict.status.met, stop.verdict.figure.period) == (False, "2024-06-28")
    assert "days ago" in stop.verdict.warnings[0].text
    said = "QLFX closed at $120.00 on 28 Jun 2024, above your stop level of $90.00."
    assert run.levels[said] is False and said not in run.warnings
