import asyncio

import pytest

from core.desk.checks import NothingNew
from core.desk.filings import AnotherCompany, Upload
from core.errors import BadInput, NotAllowed
from core.runs.review import Rest
from tests.support.company import Q1, report
from tests.support.people import (
    ANA,
    BEN,
    OPERATOR,
    OTHER_DESK,
    SAMPLE,
    checked,
    decided,
    reworded,
    upload,
)


async def test_each_claim_gets_a_verdict_and_its_evidence(desk):
    run = await checked(desk)

    assert run.state == "awaiting_review"
    assert {d.claim.id: (d.verdict.status, d.verdict.reason, d.showing) for d in run.deltas} == {
        "services": ("supported", None, "change"),
        "products-margin": ("weakened", None, "change"),
        "cash": ("possibly_invalidated", None, "change"),
        "distributor": ("unknown", "needs_reading", "reading"),
        "dividend": ("unknown", "not_disclosed", "line"),
    }
    assert "out to tender" in " ".join(p.quote for p in run.delta("distributor").passages)
    text = (await desk.bench.open(run.filing)).text
    for delta in run.deltas:
        for passage in (*delta.verdict.citations, *delta.verdict.pack):
            assert passage.quote == text[passage.start : passage.end]
            assert passage.new is None


async def test_arithmetic_is_proposed_before_any_evidence_is_sought(desk):
    run = await checked(desk)

    kinds = [event.kind for event in await desk.store.runs.events(run_id=run.id)]
    assert kinds == ["started", "measure", "proposed", "retrieve", "awaiting_review"]
    assert set(run.timings) == {"read", "measure", "retrieve"}


async def test_asking_twice_at_once_gives_one_run(desk):
    await desk.theses.create(ANA, SAMPLE)

    both = await asyncio.gather(*(desk.checks.start(who, "QLFX", upload()) for who in (ANA, BEN)))

    assert both[0].run.id == both[1].run.id
    assert sorted(one.already_open for one in both) == [False, True]


async def test_a_repeated_request_starts_nothing_even_after_its_run_has_ended(desk):
    run = await checked(desk, request="event-1")
    await decided(desk, run, rest=Rest.REJECT)

    assert (await checked(desk, request="event-1")).id == run.id
    assert (await checked(desk, request="event-2")).id != run.id


async def test_another_companys_filing_is_refused_unless_forced(desk):
    rival = report(company="Marrowgate Labs, Inc.", ticker="MRWG", cik=9900002)

    with pytest.raises(AnotherCompany, match=r"Marrowgate.*--force"):
        await checked(desk, rival)
    assert await desk.filings.held(ANA) == []

    run = await checked(desk, rival, force=True)
    assert "not of QLFX" in run.warnings[0]
    assert await desk.filings.held(ANA, "QLFX") == []


async def test_a_file_that_is_no_filing_starts_no_run(desk):
    await desk.theses.create(ANA, SAMPLE)

    with pytest.raises(BadInput, match="empty"):
        await desk.checks.start(ANA, "qlfx", Upload(b"", "blank.html"))
    assert await desk.runs.briefs(ANA) == []


async def test_a_filing_older_than_the_last_reviewed_is_flagged_and_sees_nothing_later(desk):
    await decided(desk, await checked(desk), rest=Rest.APPROVE)

    run = await checked(desk, Q1.read_bytes())

    assert "older than the last one reviewed" in run.warnings[0]
    assert run.baselines == run.earlier == ()


async def test_a_note_with_no_date_is_flagged_and_takes_the_new_version_at_once(desk):
    first = await checked(desk)
    note = b"Quillfeather (QLFX)\n\nOur view: the largest distributor will renew its contract.\n"
    started = await desk.checks.start(ANA, "qlfx", Upload(note, "note.txt"))
    await desk.driver.settle(started.run.id)
    assert "gives no date or period" in started.run.warnings[0]

    await decided(desk, first, rest=Rest.APPROVE)
    async with asyncio.timeout(5):
        while await desk.store.runs.waiting_for_a_driver():
            await asyncio.sleep(0.02)


async def test_the_previous_filing_is_the_baseline(desk):
    await desk.filings.add(ANA, upload(Q1.read_bytes()))

    run = await checked(desk)

    assert [str(one.period_end) for one in run.baselines] == ["2025-03-31"]
    tender = next(p for p in run.delta("distributor").verdict.pack if "tender" in p.quote)
    assert tender.new and "expects to renew" in tender.was
    assert ("distributor", "added") in [(risk.claim, risk.kind) for risk in run.risk_changes]


async def test_with_no_filing_named_the_newest_unreviewed_one_is_checked(desk):
    await desk.theses.create(ANA, SAMPLE)
    with pytest.raises(NothingNew):
        await desk.checks.start(ANA, None)
    await desk.filings.add(ANA, upload())
    await desk.filings.add(ANA, upload(Q1.read_bytes()))

    run = await desk.driver.settle((await desk.checks.start(ANA, None)).run.id)

    assert str(run.filing.period_end) == "2025-06-30"
    await decided(desk, run, rest=Rest.REJECT)
    with pytest.raises(NothingNew, match="later than the 10-Q for Q2 FY25"):
        await desk.checks.start(ANA, None)


async def test_a_thesis_made_at_the_terminal_belongs_to_the_first_channel_that_checks_it(desk):
    await desk.theses.add(OPERATOR, SAMPLE)
    early = await checked(desk, actor=OPERATOR)

    run = await checked(desk, actor=ANA)

    assert (run.id, run.channel) == (early.id, "CTECH")
    with pytest.raises(NotAllowed, match="Join it"):
        await checked(desk, actor=OTHER_DESK)


async def test_a_check_from_a_dm_goes_to_the_thesis_channel(desk):
    await desk.theses.create(ANA, SAMPLE)
    in_dm = ANA.but(channel=None, dm="DANA", member_of=frozenset({"CTECH"}))

    assert (await checked(desk, actor=in_dm, share=True)).channel == "CTECH"


async def test_a_routine_8k_from_the_watcher_stays_quiet(desk):
    await desk.theses.create(ANA, SAMPLE)
    notice = b"FORM 8-K\n\nItem 5.03\n\nThe bylaws now permit electronic notice of meetings.\n"
    arrival = await desk.filings.read(Upload(notice, "8-k.txt"))
    held = await desk.store.filings.add(arrival.filing.but(form="8-K", ticker="QLFX"))
    desk.bench.library.keep(notice)

    started = await desk.checks.start(OPERATOR, "qlfx", held, background=True)
    run = await desk.driver.settle(started.run.id)

    assert (run.state, run.quiet) == ("unchanged", True)
    assert not (await checked(desk, actor=OPERATOR, background=True)).quiet


async def test_a_card_to_read_says_when_the_filing_never_names_its_subject(desk):
    text = "The largest distributor, Marrowgate, stays with Quillfeather."
    await desk.theses.create(ANA, reworded(SAMPLE, "distributor", text))

    run = await checked(desk)

    assert (
        run.delta("distributor").verdict.warnings[-1].text
        == "The filing never mentions Marrowgate."
    )


async def test_an_old_passage_on_a_falsifier_is_asked_about_if_nobody_has_read_it(desk):
    run = await checked(desk, report(2025, 3), baselines=[Upload(report(), "q2.html")])
    assert not any(one.new for one in run.delta("distributor").to_read)
    assert run.delta("distributor").showing == "reading"
