"""The real desk, following a fictional company on a fake EDGAR."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from core.clock import now
from core.desk.desk import open_desk
from core.desk.watch import poll as watch_poll
from core.desk.watch.digest import post_digests
from core.desk.watch.health import record_health
from core.desk.watch.reminders import post_reminders
from core.errors import BadInput, NotAllowed, NotFound, OutsideFailure
from core.runs.notice import NoticeKind
from core.runs.run import Run, RunState
from core.services.edgar import foreign
from core.services.edgar import http as edgar_http
from core.store.watches import WatchStore
from core.theses.access import Actor
from core.theses.thesis import Claim, Falsifier
from core.theses.validation import new_thesis
from tests.fakes import edgar as fakes
from tests.fakes.edgar import DATA, FakeEdgar, Reply
from tests.fakes.embeddings import FakeEmbeddings

ANA = Actor(name="UANA", channel="CDESK")
BEN = Actor(name="UBEN", channel="COTHER")
CLAIM = Claim(
    id="plant",
    text="The Tulsa pump plant opens on schedule.",
    falsifiers=(Falsifier(text="The Tulsa pump plant is delayed"),),
)
VOTE = "Holders elected nine directors at their yearly meeting, and ratified auditors."


def page(text):
    return f"<html><body><p>{text}</p></body></html>"


def report(fake, filed, form="10-Q", ticker="ACME"):
    period = str(datetime.fromisoformat(filed).date() - timedelta(days=30))
    text = f"{ticker} delayed the opening of the Tulsa pump plant again ({form}, {filed})."
    return fake.file(ticker, form, filed, page(text), period=period)


def release(fake, filed, text):
    exhibits = {"EX-99.1": page(text)}
    return fake.file("ACME", "8-K", filed, page("See exhibit."), items="2.02", exhibits=exhibits)


def accessions(runs):
    return [run.filing.accession for run in runs]


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr(edgar_http, "GAP", 0)
    monkeypatch.setattr(edgar_http, "PAUSES", ())
    with FakeEdgar(page_size=4) as fake:
        fake.company("ACME", 42, "Acme Corp")
        yield fake


@pytest.fixture(scope="module")
def embeddings():
    with FakeEmbeddings(dimensions=512) as embeddings:
        yield {name.lower(): value for name, value in embeddings.env.items()}


@pytest.fixture
def settings(fake, embeddings):
    return fake.settings(thesis_poll_seconds=0.05, **embeddings)


@pytest.fixture
async def desk(settings):
    async with open_desk(settings) as desk:
        await desk.theses.create(ANA, new_thesis("ACME", (CLAIM,)))
        yield desk


async def poll(desk):
    return [await desk.driver.settle(run.id) for run in await desk.watching.poll()]


async def fails(desk, cause):
    with pytest.raises(OutsideFailure, match=cause):
        await desk.watching.poll()


async def notices(desk):
    return [notice for _, notice in await desk.store.notices.after(0)]


async def also_watch(desk, fake, *tickers):
    for cik, ticker in enumerate(tickers, 100):
        fake.company(ticker, cik, ticker.title())
        await desk.theses.create(ANA, new_thesis(ticker, (CLAIM,)))
        await desk.watching.watch(ANA, ticker)


async def test_a_new_filing_starts_one_run_with_the_reports_before_it_as_baselines(desk, fake):
    report(fake, "2030-11-01")
    annual, first = report(fake, "2031-02-01", "10-K"), report(fake, "2031-05-01")
    assert (await desk.watching.watch(ANA, "acme")).watched
    assert await poll(desk) == []
    second = report(fake, "2031-08-01")
    fake.file("ACME", "4", "2031-08-02")
    await desk.watching.watch(ANA, "acme")
    (run,) = await poll(desk)
    assert (run.filing.accession, run.channel) == (second, "CDESK")
    assert (run.state, run.quiet) == (RunState.AWAITING_REVIEW, False)
    assert [baseline.accession for baseline in run.baselines] == [first, annual]
    await desk.reviews.cancel(ANA, run.id)
    assert await poll(desk) == []


async def test_downtime_is_caught_up_on_in_order_across_pages(desk, fake):
    report(fake, "2031-02-01", "10-K")
    await desk.watching.watch(ANA, "acme")
    missed = [report(fake, "2031-05-01"), report(fake, "2031-05-01", "10-K/A")]
    for day in range(1, 7):
        fake.file("ACME", "4", f"2031-06-0{day}")
    missed.append(report(fake, "2031-08-01"))
    assert accessions(await poll(desk)) == missed


async def test_a_heavy_filers_baselines_are_found_on_older_pages(desk, fake):
    annual = report(fake, "2031-02-01", "10-K")
    for day in range(1, 10):
        fake.file("ACME", "424B2", f"2031-03-0{day}")
    await desk.watching.watch(ANA, "acme")
    report(fake, "2031-05-01")
    (run,) = await poll(desk)
    assert [baseline.accession for baseline in run.baselines] == [annual]


def six_k(fake, filed, html, **more):
    return fake.file("ACME", "6-K", filed, page("See exhibit."), exhibits={"EX-99.1": html}, **more)


def figures(headline, heading, year, *labels):
    rows = "".join(f"<tr><td>{label}</td><td>1,200</td><td>1,100</td></tr>" for label in labels)
    return (
        f"<p>{headline}</p><p>(in millions of euros)</p><table>"
        f"<tr><td></td><td>{heading}, {year}</td><td>{heading}, {year - 1}</td></tr>{rows}</table>"
    )


async def test_a_later_6k_with_results_beats_the_last_20f(desk, fake, monkeypatch):
    async def newest():
        return (await desk.checks.start(ANA, "acme")).run.filing.accession

    lines = ("Revenue", "Profit for the period")
    annual = fake.file("ACME", "20-F", "2031-03-01", page("Pumps."), period="2030-12-31")
    six_k(fake, "2031-03-02", figures("Annual report", "Year ended December 31", 2030, *lines))
    six_k(fake, "2031-04-01", page(f"Results of the meeting. {VOTE}"))
    assert await newest() == annual
    half = figures("Acme in the first half", "Six months ended June 30", 2031, *lines)
    results = six_k(fake, "2031-08-01", half)
    six_k(fake, "2031-09-10", figures("August", "Eight months ended August 31", 2031, "Revenue"))
    assert await newest() == results

    monkeypatch.setattr(foreign, "MOST_READ", 3)
    for day in range(11, 20):
        six_k(fake, f"2031-09-{day}", page(f"Acme bought back {day},000 shares."))
    fake.requests.clear()
    assert await newest() == results
    assert len(fake.asked(".txt")) <= 3


async def test_a_release_is_read_with_its_exhibit_and_compared_with_the_last_one(desk, fake):
    last = release(fake, "2031-04-20", "The Tulsa pump plant opens in June.")
    report(fake, "2031-05-01")
    await desk.watching.watch(ANA, "acme")
    release(fake, "2031-07-20", "The Tulsa pump plant opens in December.")
    (run,) = await poll(desk)
    assert not run.quiet
    assert "December" in run.deltas[0].passages[0].quote
    assert run.baselines[0].accession == last


async def test_two_desks_share_the_requests_and_two_pollers_share_the_runs(desk, fake, settings):
    await desk.theses.create(BEN, new_thesis("ACME", (CLAIM,)))
    report(fake, "2031-02-01", "10-K")
    for actor in (ANA, BEN):
        await desk.watching.watch(actor, "acme")
    report(fake, "2031-05-01")
    async with open_desk(settings) as other:
        await asyncio.gather(poll(desk), poll(other))
    assert sorted(brief.channel for brief in await desk.store.runs.briefs()) == ["CDESK", "COTHER"]
    fake.requests.clear()
    await poll(desk)
    assert len(fake.requests) == 1


async def test_a_crash_after_the_run_was_stored_does_not_repeat_it(desk, fake, monkeypatch):
    await desk.watching.watch(ANA, "acme")
    report(fake, "2031-05-01")

    async def die(*_):
        raise asyncio.CancelledError

    with monkeypatch.context() as patched, pytest.raises(asyncio.CancelledError):
        patched.setattr(WatchStore, "settle", die)
        await desk.watching.poll()
    await poll(desk)
    assert len(await desk.store.runs.briefs()) == 1
    assert await WatchStore(desk.db).waiting("acme") == []


async def test_a_filing_that_somebody_has_checked_is_not_checked_again(desk, fake):
    await desk.watching.watch(ANA, "acme")
    started = await desk.checks.start(ANA, "acme", report(fake, "2031-05-01"))
    await desk.reviews.cancel(ANA, started.run.id)
    assert await poll(desk) == []


async def test_a_filing_not_yet_served_waits_and_holds_up_no_other(desk, fake):
    await desk.watching.watch(ANA, "acme")
    late, prompt = report(fake, "2031-05-01"), report(fake, "2031-08-01")
    address = f"{fake.folder(late)}/part1.htm"
    document = fake.pages.pop(address)
    (run,) = await poll(desk)
    assert (run.filing.accession, run.baselines) == (prompt, ())
    await fails(desk, "Polling failed for acme. EDGAR lists the 10-Q of May 1, 2031")
    fake.pages[address] = document
    assert accessions(await poll(desk)) == [late]


@pytest.mark.parametrize("reply", [fakes.NOT_FOUND, Reply(body=b"%PDF-1.7 cut short")])
async def test_the_channel_hears_once_of_a_filing_that_is_given_up_on(
    desk, fake, monkeypatch, reply
):
    monkeypatch.setattr(watch_poll, "PATIENCE", timedelta(0))
    monkeypatch.setattr(watch_poll, "ATTEMPTS", 1)
    await desk.watching.watch(ANA, "acme")
    accession = report(fake, "2031-05-01")
    fake.pages[f"{fake.folder(accession)}/part1.htm"] = reply
    await fails(desk, "10-Q of 2031-05-01 was not checked")
    assert await poll(desk) == []
    (notice,) = await notices(desk)
    assert (notice.kind, notice.channel) == (NoticeKind.TROUBLE, "CDESK")
    assert f"/thesis check acme {accession}" in notice.lines[-1].text


async def test_a_channel_hears_once_that_polling_keeps_failing_and_once_that_it_works(desk, fake):
    await also_watch(desk, fake, "BORE", "CALD")
    fake.trouble = fakes.OUTAGE
    for told in (0, 0, 1, 1):
        await fails(desk, "bore, cald")
        assert len(await notices(desk)) == told
    fake.trouble = None
    await poll(desk)
    await poll(desk)
    trouble, recovered = await notices(desk)
    assert trouble.title == "Polling EDGAR keeps failing for BORE, CALD"
    assert "503" in trouble.lines[0].text
    assert recovered.kind is NoticeKind.RECOVERED


async def test_a_failure_that_lasts_is_told_again_each_day(desk):
    await desk.watching.watch(ANA, "acme")
    for hours in (0, 0, 0, 23, 25, 26):
        await record_health(desk.store, {"acme": "Down."}, now() + timedelta(hours=hours))
    assert len(await notices(desk)) == 2


@pytest.mark.parametrize(("trouble", "asked"), [(fakes.RATE_LIMIT, 1), (fakes.OUTAGE, 3)])
async def test_a_poll_stops_asking_when_edgar_is_blocked_or_down(desk, fake, trouble, asked):
    await also_watch(desk, fake, "B", "C", "D", "E", "F")
    fake.requests.clear()
    fake.trouble = trouble
    await fails(desk, "b, c, d, e, f")
    assert len(fake.requests) == asked


async def test_companies_that_keep_failing_do_not_hide_the_rest(desk, fake):
    await also_watch(desk, fake, "B", "C", "D", "E")
    for cik in (100, 101, 102):
        fake.pages[f"{DATA}/submissions/CIK{cik:010d}.json"] = fakes.OUTAGE
    fake.requests.clear()
    for _ in range(15):
        await fails(desk, "b, c, d")
    assert fake.asked("CIK0000000103")


async def test_what_is_filed_while_unwatched_or_archived_starts_nothing(desk, fake):
    await desk.watching.watch(ANA, "acme")
    assert not (await desk.watching.unwatch(ANA, "acme")).watched
    report(fake, "2031-05-01")
    assert await poll(desk) == []
    await desk.watching.watch(ANA, "acme")
    assert await poll(desk) == []
    await desk.theses.archive(ANA, "acme")
    report(fake, "2031-08-01")
    assert await poll(desk) == []


async def test_watching_takes_a_reviewer_a_listed_ticker_and_a_user_agent(desk, fake, settings):
    with pytest.raises(NotAllowed):
        await desk.watching.watch(BEN, "acme")
    await desk.theses.create(ANA, new_thesis("NONE", (CLAIM,)))
    with pytest.raises(NotFound, match="ticker NONE"):
        await desk.watching.watch(ANA, "none")
    async with open_desk(settings.model_copy(update={"sec_user_agent": None})) as offline:
        with pytest.raises(BadInput, match="SEC_USER_AGENT"):
            await offline.watching.watch(ANA, "acme")
    assert not any(holding.watched for holding in await desk.theses.visible(ANA))


async def test_a_server_polls_by_itself_and_outlives_an_outage(desk, fake):
    await desk.watching.watch(ANA, "acme")
    accession = report(fake, "2031-05-01")
    address = f"{DATA}/submissions/CIK0000000042.json"
    fake.pages[address] = [fakes.OUTAGE, fake.pages[address]]
    keeping = asyncio.create_task(desk.watching.keep())
    async with asyncio.timeout(60):
        while not (briefs := await desk.store.runs.briefs()):
            await asyncio.sleep(0.02)
    keeping.cancel()
    await asyncio.wait([keeping])
    assert accessions(briefs) == [accession]


async def test_a_routine_filing_is_one_line_in_the_next_digest(desk, fake):
    await desk.watching.watch(ANA, "acme")
    fake.file("ACME", "8-K", "2031-05-20", page(VOTE), items="5.07,9.01")
    (run,) = await poll(desk)
    assert (run.quiet, run.state) == (True, RunState.UNCHANGED)
    await post_digests(desk.store, run.ended_at)
    assert await notices(desk) == []
    for days in (1, 1, 2):
        await post_digests(desk.store, now() + timedelta(days=days))
    (digest,) = await notices(desk)
    assert (digest.kind, digest.channel) == (NoticeKind.DIGEST, "CDESK")
    assert [(line.text, line.url) for line in digest.lines] == [
        ("ACME 8-K of 2031-05-20: shareholder vote", run.filing.url)
    ]


async def test_reminders_back_off_keep_to_weekdays_and_end_with_the_review(desk, fake):
    await desk.watching.watch(ANA, "acme")
    report(fake, "2031-05-01")
    (real,) = await poll(desk)
    await desk.reviews.cancel(ANA, real.id)
    friday = datetime(2031, 5, 2, 21, tzinfo=UTC)
    run = Run(**dict(real) | {"id": "rfriday", "created_at": friday})
    await desk.store.runs.create(run)
    reminded = []
    for day in range(40):
        if day == 20:
            await desk.store.runs.end(run, RunState.CANCELLED, ANA.name)
        await post_reminders(desk.store, friday + timedelta(days=day))
        if len(await notices(desk)) > len(reminded):
            reminded.append(day)
    assert reminded == [3]
    first = (await notices(desk))[0]
    assert first.title == "ACME 10-Q for 2031-04-01: 1 decision has waited 3 days"
    assert (first.run, first.channel) == (run.id, "CDESK")


@pytest.mark.parametrize("fault", [KeyError("ours"), OutsideFailure("A rival's report is late.")])
async def test_one_thesiss_fault_hides_no_filing_and_is_told(desk, fake, monkeypatch, fault):
    async def follow(_, watch):
        if watch.thesis == "acme":
            raise fault
        return []

    await desk.watching.watch(ANA, "acme")
    second = (await desk.theses.create(BEN, new_thesis("ACME", (CLAIM,)))).holding.id
    await desk.watching.watch(BEN, second)
    monkeypatch.setattr(watch_poll.OtherCompanies, "follow", follow)
    report(fake, "2031-08-01")

    assert {run.thesis for run in await poll(desk)} == {"acme", second}
    for _ in range(2):
        await fails(desk, "Polling failed for acme")
    assert ("CDESK", NoticeKind.TROUBLE) in {(n.channel, n.kind) for n in await notices(desk)}
