"""A watched company changes its CIK or its ticker, or loses the ticker to another."""

from datetime import timedelta
from pathlib import Path
from shutil import copytree

import pytest

from core.clock import now
from core.desk.desk import open_desk
from core.desk.filings import AnotherCompany, Upload
from core.desk.memos import Order
from core.desk.watch import registrants
from core.errors import BadInput, NotAllowed
from core.services.edgar import client as edgar_client
from core.theses.validation import new_thesis
from tests.core.desk.test_watching import (  # noqa: F401
    ANA,
    BEN,
    CLAIM,
    accessions,
    desk,
    embeddings,
    fails,
    fake,
    notices,
    poll,
    report,
    settings,
)
from tests.fakes.edgar import DATA, OUTAGE, WWW

# ruff: noqa: F811


@pytest.fixture(autouse=True)
def the_list_of_tickers_is_never_kept(monkeypatch):
    monkeypatch.setattr(edgar_client, "TICKERS_KEPT", 0)


@pytest.fixture
async def annual(desk, fake):
    """The last report before the watch began."""
    accession = report(fake, "2031-02-01", "10-K")
    await desk.watching.watch(ANA, "acme")
    return accession


async def titles(desk):
    return [notice.title for notice in await notices(desk)]


async def test_a_reorganised_company_is_followed_to_its_new_cik(desk, fake, annual):
    last = report(fake, "2031-05-01", ticker=42)
    fake.company("ACME", 77, "ACME HOLDINGS, INC. /DE/")
    report(fake, "2031-01-15", ticker=77)  # From when it was an empty shell.
    first = report(fake, "2031-08-01", ticker=77)
    runs = await poll(desk)
    assert accessions(runs) == [last, first]
    assert accessions_of(runs[1].baselines) == [last, annual]
    assert not runs[1].warnings
    report(fake, "2031-08-02", ticker=42)  # As a subsidiary.
    assert await poll(desk) == []
    assert await titles(desk) == ["ACME now files as ACME HOLDINGS, INC. /DE/ (CIK 77)."]
    assert accessions_of(await desk.history.load_past(ANA, "acme"))[0] == first
    assert (await desk.checks.start(ANA, "acme", annual)).run.filing.cik == 42


def accessions_of(filings):
    return [filing.accession for filing in filings]


async def test_what_both_ciks_list_is_checked_once(desk, fake, annual):
    joint = report(fake, "2031-05-01")
    assert accessions(await poll(desk)) == [joint]
    fake.company("ACME", 77, "Acme Inc")
    lists = f"{DATA}/submissions/CIK00000000%d.json"
    fake.pages[lists % 77] = fake.pages[lists % 42]
    assert await poll(desk) == []


async def test_a_check_by_hand_follows_before_any_poll_and_is_not_repeated(desk, fake, annual):
    fake.company("ACME", 77, "Acme Inc")
    assert (await desk.checks.start(ANA, "acme")).run.filing.accession == annual
    first = report(fake, "2031-05-01")
    assert (await desk.checks.start(ANA, "acme")).run.filing.accession == first
    assert await poll(desk) == []
    assert len(await notices(desk)) == 1


async def test_a_server_with_an_old_list_does_not_undo_a_move(
    desk, fake, annual, settings, monkeypatch
):
    monkeypatch.setattr(edgar_client, "TICKERS_KEPT", 3600)
    await poll(desk)
    fake.company("ACME", 77, "Acme Inc")
    async with open_desk(settings) as command:
        await poll(command)
    await poll(desk)
    assert await titles(desk) == ["ACME now files as Acme Inc (CIK 77)."]


async def test_a_watch_stored_in_format_4_follows_too(fake, settings):
    copytree(Path(__file__).parents[2] / "formats" / "format-4", settings.thesis_home)
    fake.company("QLFX", 77, "Quillfeather Instruments Holdings Corp")
    first = report(fake, "2099-05-01", ticker="QLFX")
    async with open_desk(settings) as released:
        assert accessions(await poll(released)) == [first]


async def test_a_like_name_is_followed_once_it_says_that_it_is_a_successor(desk, fake, annual):
    fake.company("ACME", 77, "Acme Enterprises Inc.")
    await fails(desk, "Is that still acme’s company")
    notice = fake.file("ACME", "8-K12B", "2031-03-01")
    assert accessions(await poll(desk)) == [notice]


@pytest.mark.parametrize("name", ["Bullion Direct Inc", "Acme Corp"])
async def test_another_companys_filings_are_never_checked(desk, fake, annual, monkeypatch, name):
    fake.company("ACME", 77, name)
    fake.company("AC", 42, "Acme Mining")
    theirs, ours = report(fake, "2031-05-02", ticker=77), report(fake, "2031-05-01", ticker=42)
    assert accessions(await poll(desk)) == [ours]
    await fails(desk, f"ACME now belongs to {name}(?s:.*)listed as AC")
    (asked,) = await notices(desk)
    assert asked.lines[-1].text.endswith("/thesis unwatch acme")
    monkeypatch.setattr(registrants, "now", lambda: now() + timedelta(days=1))
    await fails(desk, "thesis watch acme")
    assert len(await notices(desk)) == 2

    assert (await desk.checks.start(ANA, "acme")).run.filing.accession == ours
    upload = Upload(fake.pages[f"{fake.folder(theirs)}/{theirs}.txt"], "theirs.txt")
    for source in (theirs, upload):
        with pytest.raises(AnotherCompany):
            await desk.checks.start(ANA, "acme", source)
    with pytest.raises(BadInput, match="Is that still"):
        await desk.memos.start(ANA, Order("acme"))


async def test_two_holders_of_a_ticker_are_not_each_others_baselines(desk, fake, annual):
    await desk.history.load_past(ANA, "acme")
    fake.company("ACME", 77, "Bullion Direct Inc")
    await desk.theses.create(BEN, new_thesis("ACME", (CLAIM,)))
    await desk.watching.watch(BEN, "acme")
    theirs, ours = report(fake, "2031-05-01", ticker=77), report(fake, "2031-08-01", ticker=42)
    runs = {run.filing.accession: run for run in await poll(desk)}
    assert (runs[theirs].channel, runs[theirs].baselines) == ("COTHER", ())
    assert accessions_of(runs[ours].baselines) == [annual]


async def test_charts_answers_drafts_and_memos_keep_a_tickers_holders_apart(desk, fake, annual):
    (old,) = await desk.history.load_past(ANA, "acme")
    fake.company("ACME", 77, "Bullion Direct Inc")
    report(fake, "2030-11-01", ticker=77)
    (new,) = await desk.filings.load_reports("ACME", 1)
    assert len(await desk.filings.held(ANA, "ACME")) == 2

    history = await desk.bench.histories.of(await desk.theses.find(ANA, "acme"), ANA.readers)
    assert [document.digest for document in history] == [old.digest]
    assert list((await desk.questions.ask(ANA, "How is ACME's revenue?")).filings) == [old.digest]
    assert await desk.drafts._latest(ANA, "ACME") == (new, None)
    memo = await desk.memos.start(ANA, Order("ACME revenue grows"))
    assert (await desk.settle(memo.id)).sources == (new,)


async def test_watching_again_says_yes_and_what_waited_is_checked(desk, fake, annual):
    fake.company("ACME", 77, "Grupo Nuevo S.A.")
    waited = report(fake, "2031-05-01", ticker=77)
    report(fake, "2031-06-01", ticker=42)
    await poll(desk)
    with pytest.raises(NotAllowed):
        await desk.watching.watch(BEN, "acme")
    await desk.watching.watch(ANA, "acme")
    (run,) = await poll(desk)
    assert (run.filing.accession, accessions_of(run.baselines)) == (waited, [annual])
    assert (await titles(desk))[-1] == "ACME now files as Grupo Nuevo S.A. (CIK 77)."


async def test_watching_answers_only_a_question_that_stands_asked(desk, fake, annual):
    fake.company("ACME", 77, "Bullion Direct Inc")
    for _ in range(2):
        with pytest.raises(BadInput, match="Is that still acme’s company"):
            await desk.watching.watch(ANA, "acme")
        await desk.watching.unwatch(ANA, "acme")
        assert await poll(desk) == []


async def test_a_new_ticker_is_told_once_and_followed_through_a_later_move(desk, fake, annual):
    fake.delist("ACME")
    fake.company("PUMP", 42, "Pump Corp")
    first = report(fake, "2031-05-01", ticker="PUMP")
    assert accessions(await poll(desk)) == [first]
    assert (await desk.checks.start(ANA, "acme", first)).already_open
    fake.company("PUMP", 77, "Pump Inc")
    second = report(fake, "2031-08-01", ticker="PUMP")
    assert accessions(await poll(desk)) == [second]
    assert await titles(desk) == [
        "The SEC lists Pump Corp as PUMP, and no longer as ACME.",
        "PUMP now files as Pump Inc (CIK 77).",
    ]
    fake.company("ACME", 99, "Bullion Direct Inc")
    await fails(desk, "ACME now belongs to Bullion")


async def test_a_ticker_that_leaves_the_list_is_told_once_and_its_cik_followed(desk, fake, annual):
    fake.delist("ACME")
    last = report(fake, "2031-05-01", ticker=42)
    assert accessions(await poll(desk)) == [last]
    await poll(desk)
    fake.company("ACME", 42, "Acme Corp")
    await poll(desk)
    left, back = await titles(desk)
    assert "ACME has left the SEC’s list" in left
    assert back == "The SEC lists Acme Corp as ACME again."


async def test_without_the_list_of_tickers_the_cik_is_still_polled(desk, fake, annual):
    fake.pages[f"{WWW}/files/company_tickers.json"] = OUTAGE
    new = report(fake, "2031-05-01")
    assert accessions(await poll(desk)) == [new]
    await fails(desk, "503")


def test_the_terminal_hears_the_question_and_answers_it(thesis, fake, monkeypatch, tmp_path):
    for name, value in fake.env.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "acme.yaml").write_text("ticker: ACME\nclaims:\n  - claim: Revenue grows 5%\n")
    thesis("add", "acme.yaml")
    thesis("watch", "acme")
    fake.delist("ACME")
    assert "ACME has left" in thesis("poll", "--json").err
    fake.company("ACME", 77, "Grupo Nuevo S.A.")
    asked = thesis("poll")
    assert asked.status and "thesis watch acme" in asked.err
    assert thesis("watch", "acme").status == 0
    assert thesis("poll", "--json").json == []
