import asyncio
import hashlib
import io
import json
import re
import textwrap
import zipfile
from datetime import date
from pathlib import Path

import pytest

from core.beliefs.file import read_beliefs
from core.desk.desk import open_desk
from core.desk.filings import Upload
from core.desk.memos import Order, WhichCompany
from core.errors import BadInput, NotAllowed, NotFound
from core.memos.analysis.findings import Analysis
from core.memos.memo import Step
from core.memos.outline import Paper, Text
from core.runs.review import AlreadyDecided, Rest
from core.runs.run import RunState
from core.settings import Settings
from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.model.advice import gives_advice
from core.verdicts.model.numbers import unsourced_numbers
from core.verdicts.verdict import Reason
from core.workflows.memo import graph as workflow
from tests.fakes import model as trouble
from tests.fakes.edgar import FakeEdgar
from tests.fakes.model import FakeModel, reading
from tests.fakes.yahoo import FakeYahoo, price_csv, walk
from tests.support.company import report
from tests.support.facts import steady_earner
from tests.support.memos import OUTGROWS, PRICES, RIVAL, document, drafted, pages, text_of
from tests.support.people import (
    ANA,
    BEN,
    OTHER_DESK,
    SAMPLE,
    SECRET_DESK,
    approve,
    checked,
    decided,
)

LOYAL = "Laboratories like renewing their calibration plans"
MIX = """\
q = {r["item"]: r["value"] for r in rows if r["period"] == "Q2 2025"}
share = 100 * q["Services revenue"] / q["Revenue"]
series = [{"name": "Revenue", "values": [q["Services revenue"], q["Products revenue"]]}]
chart = {"title": "Mix", "kind": "bar", "unit": "usd", "labels": ["S", "P"], "series": series}
figure = {"label": "Services share", "value": share, "unit": "percent"}
result = {"figures": [figure], "chart": chart}
"""


@pytest.fixture
def model():
    with FakeModel(MemoCode={"code": None}, MemoSummary={"sentences": []}) as fake:
        yield fake


@pytest.fixture
async def modelled(model):
    async with open_desk(model.settings()) as desk:
        yield desk


def printed(run):
    return text_of(Path(run.memo.path).read_bytes())


def record(desk, run, name, kind):
    return kind.model_validate_json(desk.store.blobs.get(run.memo.records[name]))


async def sent_back(desk, run, comment):
    await desk.memos.request_changes(ANA, run.id, comment)
    return await desk.driver.settle(run.id)


async def test_a_draft_has_every_part_and_only_approval_takes_its_mark_off(desk):
    run = await drafted(desk, "Services will keep outgrowing hardware", prices=PRICES)
    draft = pages(Path(run.memo.path).read_bytes())
    assert (run.state, run.memo.status) == (RunState.AWAITING_REVIEW, Status.SUPPORTED)
    assert 2 <= len(draft) <= 5 and all("DRAFT" in page for page in draft)
    for words in (
        *("Verdict: supported", "342 / 300 − 1", "14.0%", "Wrong if", "“hardware” was read as"),
        "while Products revenue",
        *("What is projected", "What would prove it wrong", "one-in-20"),
        *("What comes next", "The prices end in 2024", "10-Q for the period ended June 30, 2025"),
    ):
        assert words in " ".join(draft)

    run = await decided(desk, run, rest=Rest.APPROVE, actor=BEN)
    final = printed(run)
    assert (run.state, run.memo.decided_by, run.version) == (RunState.COMMITTED, "UBEN", None)
    assert "draft" not in final.lower() and "342 / 300 − 1" in final
    assert not re.search(r"(?i)\b(buy|sell|hold)\b", final)
    with pytest.raises(AlreadyDecided):
        await decided(desk, run, rest=Rest.REJECT)


async def test_each_number_in_the_prose_is_one_of_the_analysis(desk):
    run = await drafted(desk, f"{OUTGROWS} and free cash flow will keep growing")
    analysis = record(desk, run, workflow.ANALYSIS, Analysis)
    known = [
        *re.findall(r'"(?:shown|working|period|bound|room)":"(.*?)"', analysis.model_dump_json())
    ]
    paper = record(desk, run, workflow.PAPER, Paper)
    blocks = (b for section in paper.sections for b in section.blocks if isinstance(b, Text))
    prose = " ".join(one.text for block in blocks for one in block.sentences)
    assert "14.0%" in prose
    assert (
        unsourced_numbers(prose, [*known, *analysis.gaps, "1, 2, 4 claims", "September 30, 2025"])
        == []
    )


async def test_the_belief_pathway_names_what_bears_on_the_hypothesis_and_what_follows(desk):
    beliefs = """
    principles:
      - {id: recurring, text: Services revenue outlasts products revenue., domains: [quality]}
      - {id: habit, text: Laboratories keep their habits., domains: [people]}
    links:
      - {from: recurring, to: habit, type: supports, weight: 0.9}
    """
    await desk.beliefs.add(ANA, read_beliefs(textwrap.dedent(beliefs).encode()))
    text = printed(await drafted(desk))
    assert "1 Services revenue outlasts products revenue. Matches the hypothesis" in text
    assert "2 Laboratories keep their habits. Supported by belief 1" in text


async def test_a_memo_on_nothing_is_unknown_and_says_why(desk):
    run = await drafted(desk, filings=[], prices=Upload(price_csv(column="BRMB"), "other.csv"))
    assert run.memo.status is Status.UNKNOWN and run.filing is None
    assert "other.csv gave no prices of QLFX" in printed(run)
    assert "There is no filing of QLFX" in printed(run)
    run = await decided(desk, run, rest=Rest.REJECT)
    assert run.state is RunState.UNCHANGED and "DRAFT" in printed(run)


async def test_the_company_is_never_guessed(desk):
    await desk.filings.add(ANA, Upload(report(), "10-q.html"))
    for text in (OUTGROWS, "Revenue grows faster than QLFX's"):
        with pytest.raises(WhichCompany):
            await desk.memos.start(ANA, Order(text))
    with pytest.raises(BadInput, match="not of MSFT"):
        await drafted(desk, tickers=["MSFT"])
    assert await desk.runs.briefs(ANA) == []


async def test_each_filing_goes_to_its_own_company(desk):
    theirs = Upload(report(products=(440, 400), services=(110, 100), **RIVAL), "theirs.html")
    filings = [theirs, Upload(report(), "ours.html")]
    run = await drafted(desk, "Revenue grows faster than BRMB's", filings=filings)
    assert run.memo.status is Status.POSSIBLY_INVALIDATED
    assert "QLFX revenue grew 6.7%" in run.memo.headline and "10.0%" in run.memo.headline
    with pytest.raises(BadInput, match="filings alone"):
        await desk.memos.track(ANA, run.id)


async def test_a_private_channels_memo_and_filing_stay_its_own(desk):
    run = await drafted(desk, actor=SECRET_DESK)
    for ask in (desk.memos.pdf, desk.memos.archive, desk.memos.track):
        with pytest.raises(NotFound):
            await ask(ANA, run.id)
    ours = await drafted(desk, filings=[])
    assert ours.memo.status is Status.UNKNOWN
    with pytest.raises(NotAllowed):
        await decided(desk, ours, rest=Rest.APPROVE, actor=OTHER_DESK)


async def test_a_change_is_made_from_its_step_and_outdates_the_draft_before(desk):
    first = await drafted(desk, f"{OUTGROWS}; Products shrinks", prices=PRICES)
    with pytest.raises(BadInput, match="decided whole"):
        await decided(desk, first, approve(first.deltas[0].claim.id))
    second = await sent_back(desk, first, "Use a 6 month horizon, for a low risk appetite")
    steps = [event.kind for event in await desk.store.runs.events(run_id=first.id)]
    assert steps[steps.index("changes_requested") + 1 :] == ["analyse", "write", "awaiting_review"]
    assert "DRAFT 2" in printed(second) and "one-in-100 case" in printed(second)
    with pytest.raises(BadInput, match="Draft 2 has replaced"):
        await decided(desk, first, *(approve(d.claim.id).but(revision=1) for d in first.deltas))

    third = await sent_back(desk, second, "drop claim 2")
    assert (second.memo.status, third.memo.status) == (
        Status.POSSIBLY_INVALIDATED,
        Status.SUPPORTED,
    )
    assert (third.title, len(third.deltas)) == (OUTGROWS, 1)

    zipped = zipfile.ZipFile(io.BytesIO(await desk.memos.archive(ANA, first.id)))
    hashes = json.loads(zipped.read("manifest.json"))["sha256"]
    assert all(hashlib.sha256(zipped.read(name)).hexdigest() == hashes[name] for name in hashes)
    assert {name.partition("/")[0] for name in hashes} == {*Step, "drafts", "filings", "prices"}
    assert "drafts/draft-3.pdf" in hashes


async def test_a_tracked_memo_is_a_thesis_that_the_next_filing_can_refute(desk):
    await desk.theses.create(ANA, SAMPLE)
    run = await drafted(desk, "Services will keep outgrowing hardware")
    holding = await desk.memos.track(ANA, run.id)
    assert (holding.id, holding.channel) == ("qlfx-2", "CTECH")
    assert await desk.memos.track(BEN, run.id) == holding
    later = Upload(report(2025, 3, services=(300, 300)), "q3.html")
    check = await desk.driver.settle((await desk.checks.start(ANA, "qlfx-2", later)).run.id)
    assert check.deltas[0].verdict.status is Status.POSSIBLY_INVALIDATED


async def test_a_thesis_name_alone_gives_its_update_memo_which_changes_no_version(desk):
    await decided(desk, await checked(desk), rest=Rest.APPROVE)
    await desk.filings.add(ANA, Upload(report(2025, 3, services=(300, 300)), "q3.html"))
    run = await drafted(desk, "qlfx", tickers=[], filings=[])
    assert [delta.claim for delta in run.deltas] == list(SAMPLE.claims)
    first = pages(Path(run.memo.path).read_bytes())[0]
    assert "Possibly invalidated: Services keeps growing" in first
    assert "Reviewed as supported" in first and "which nobody has reviewed yet" in first
    await decided(desk, run, rest=Rest.APPROVE)
    assert (await desk.theses.find(ANA, "qlfx")).head.number == 2


async def test_a_model_adds_marked_figures_and_only_sentences_that_trace(model, modelled):
    def summary(request):
        fact = int(re.search(r"- (\d+)\. [^\n]*14\.0%", request.user)[1])
        said = {
            "Services rose 14.0% in the quarter.": [fact],
            "Services rose 45% in the quarter.": [fact],
            "Investors should buy the stock.": [fact],
            "The hypothesis is refuted.": [fact],
            "Nothing backs this.": [999],
        }
        return {"sentences": [{"facts": facts, "text": text} for text, facts in said.items()]}

    model.script(MemoCode=[{"code": "result = row[0]"}, {"code": MIX}], MemoSummary=summary)
    run = await drafted(modelled)
    text = printed(run)
    assert run.memo.status is Status.SUPPORTED and run.model_use.calls == 3
    assert "NameError" in model.asked("MemoCode")[1].user and "342" not in model.requests[0].user
    assert "Model-computed figure Result Services share 35.6%" in text and 'q["Revenue"]' in text
    assert "Services rose 14.0% in the quarter. [1]" in text
    assert not re.search("45%|buy|refuted|Nothing backs", text)


async def test_a_memo_says_when_it_leaves_out_the_models_chart(model, modelled):
    model.script(MemoCode={"code": MIX})
    run = await drafted(modelled)
    assert "chart, “Mix”" not in printed(run)
    run = await sent_back(modelled, run, "shorter")
    assert "The model's chart, “Mix”, is left out for length." in printed(run)


async def test_code_is_tried_five_times_and_a_failing_model_is_named(model, modelled):
    model.script(MemoCode={"code": "result = 1 / 0"}, MemoSummary=trouble.BAD_KEY)
    run = await drafted(modelled)
    assert run.memo.status is Status.SUPPORTED and len(model.asked("MemoCode")) == 5
    assert "failed 5 times" in printed(run) and "written without the model" in printed(run)


@pytest.mark.parametrize(
    ("opposite", "implied", "status"),
    [
        ("weakened", "Services revenue grows", Status.SUPPORTED),
        ("supported", "Services revenue grows", Status.UNKNOWN),
        ("weakened", "Products revenue outgrows Services revenue", Status.WEAKENED),
    ],
)
async def test_a_models_reading_must_not_go_both_ways_and_its_own_claims_only_count_against(
    model, modelled, opposite, implied, status
):
    def read(request):
        state = opposite if "This is false" in request.user else "supported"
        return reading(state, [request.key_of("renewed")])

    plan = {"falsifiers": ["Renewals fall"], "implications": [implied, "Revenue grows 45%"]}
    model.script(MemoPlan=plan, Reading=read)
    run = await drafted(modelled, LOYAL)
    assert [delta.claim.text for delta in run.deltas] == [LOYAL, implied]
    assert run.memo.status is status
    assert (run.deltas[0].verdict.reason is Reason.CONFLICTING) == (opposite == "supported")


async def test_a_restart_after_any_step_fetches_and_pays_for_nothing_again(model, monkeypatch):
    model.script(
        MemoPlan={"falsifiers": [], "implications": []},
        Reading=reading("unknown"),
        MemoCode=[{"code": "result = 1"}, {"code": MIX}],
    )
    took, stopped, seen = workflow.Run.took, asyncio.Event(), set()

    def die_once(run, step, seconds):
        """When a step's work is done, and its end is about to be recorded."""
        if step not in seen:
            seen.add(step)
            stopped.set()
            raise asyncio.CancelledError
        return took(run, step, seconds)

    monkeypatch.setattr(workflow.Run, "took", die_once)
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        edgar.file("QLFX", "10-Q", "2025-08-01", report(), period="2025-06-30")
        settings = edgar.settings(thesis_model="scripted", openai_base_url=model.url)
        run = None
        for _ in Step:
            async with open_desk(settings) as desk:
                run = run or await desk.memos.start(ANA, Order(f"QLFX {OUTGROWS}; {LOYAL}"))
                desk.driver.nudge(run.id)
                await stopped.wait()
            stopped.clear()
        async with open_desk(settings) as desk:
            run = await desk.driver.settle(run.id)
    assert seen == set(Step) and run.deltas[0].verdict.status is Status.SUPPORTED
    assert len(edgar.asked("part1.htm")) == len(edgar.asked("companyfacts")) == 1
    asked = [request.user for request in model.requests]
    assert len(asked) == len(set(asked)) == run.model_use.calls
    assert len(run.memo.drafts) == 1 and "companyfacts could not be had" in printed(run)


async def test_where_the_latest_report_cannot_be_fetched_the_one_before_is_used_and_it_is_said():
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        edgar.file("QLFX", "10-Q", "2025-08-01", report(), period="2025-06-30")
        lost = edgar.file("QLFX", "10-Q", "2025-11-03", period="2025-09-30")
        del edgar.pages[f"{edgar.folder(lost)}/part1.htm"]
        async with open_desk(edgar.settings()) as desk:
            run = await drafted(desk, filings=[])
    assert run.memo.status is Status.SUPPORTED
    assert "10-Q of November 3, 2025 could not be had" in printed(run)


async def test_reports_that_are_listed_but_not_served_share_one_warning_with_no_path():
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        edgar.file("QLFX", "10-Q", "2025-08-01", report(), period="2025-06-30")
        for form, filed in (("10-K", "2025-02-03"), ("10-Q", "2025-11-03")):
            del edgar.pages[f"{edgar.folder(edgar.file('QLFX', form, filed))}/part1.htm"]
        async with open_desk(edgar.settings()) as desk:
            run = await drafted(desk, filings=[])
    (warning,) = (text for text in run.warnings if "does not serve" in text)
    assert warning.startswith("EDGAR's 10-Q of November 3, 2025 and 10-K of February 3, 2025 could")
    assert "/" not in warning


async def test_cancelling_stops_a_memo_that_waits_for_the_model(model, modelled):
    model.script(MemoCode=trouble.HANG)
    run = await modelled.memos.start(ANA, Order(OUTGROWS, filings=[Upload(report(), "10-q.html")]))
    while not model.requests:
        await asyncio.sleep(0.02)
    with pytest.raises(BadInput, match="still being made"):
        await modelled.reviews.decide(ANA, run.id, rest=Rest.APPROVE)
    await modelled.reviews.cancel(ANA, run.id)
    run = await asyncio.wait_for(modelled.driver.settle(run.id), 10)
    assert (run.state, run.memo.pdf, len(model.requests)) == (RunState.CANCELLED, None, 1)


async def test_yahoo_gives_prices_and_context_and_none_of_its_opinions():
    with FakeYahoo() as yahoo:
        yahoo.company("QLFX")
        async with open_desk(yahoo.settings()) as desk:
            text = printed(await drafted(desk))
    assert "Yahoo Finance: daily closes of QLFX" in text and "opinions are left out" in text
    assert not re.search(r"(?i)\b(buy|sell|hold)\b", text) and not gives_advice(text)


async def test_yahoos_recorded_statements_stand_in_where_there_is_no_filing(shared):
    with FakeYahoo(shared / "yahoo"):
        async with open_desk(Settings(thesis_yahoo=True)) as desk:
            run = await drafted(desk, "Revenue grows", tickers=["AAPL"], filings=[])
    assert run.deltas[0].verdict.figure.working == "391,035 / 383,285 − 1 = +2.0%"
    assert "Yahoo Finance, retrieved" in printed(run)


@pytest.mark.parametrize(
    ("hypothesis", "status"),
    [
        ("Revenue grows. Services outgrows Products next year", "unknown"),
        ("Gross margin reaches 90% by Q2 2025", "possibly_invalidated"),
        ("Gross margin stays above 40% through Q2 2025", "supported"),
    ],
)
async def test_a_tracked_claim_keeps_its_date(desk, hypothesis, status):
    run = await drafted(desk, hypothesis)
    tracked = (await desk.memos.track(ANA, run.id)).thesis.claims[-1]
    assert tracked.test is None and run.deltas[-1].verdict.status == status
    assert judge_by_arithmetic(tracked, document()).status == status


async def test_an_update_starts_from_the_reviewed_states_their_evidence_and_their_reasons(desk):
    run = await checked(desk)
    choice = approve("distributor", Status.POSSIBLY_INVALIDATED)
    await desk.reviews.decide(ANA, run.id, [choice])
    await desk.reviews.explain(ANA, run.id, "distributor", "They told us so")
    await decided(desk, run, rest=Rest.APPROVE)

    memo = await drafted(desk, "qlfx", tickers=[], filings=[])

    first, text = pages(Path(memo.memo.path).read_bytes())[0], printed(memo)
    assert memo.delta("distributor").verdict.status is Status.POSSIBLY_INVALIDATED
    for words in (
        *("The thesis", "Every instrument sold needs calibrating", "What changed, and why"),
        *("Possibly invalidated: The largest distributor", "“They told us so”", "The filing: “"),
        *("What would prove it wrong", "6.0 points", "What comes next", "Q3 FY25 results"),
    ):
        assert words in first
    assert "Needs reading" not in text and "No line has changed" not in text
    assert "Of the five claims, two are possibly invalidated" in first


async def test_better_figures_do_not_lift_a_state_that_people_set(desk):
    await decided(desk, await checked(desk, report(services=(300, 300))), rest=Rest.APPROVE)
    await desk.filings.add(ANA, Upload(report(2025, 3), "q3.html"))

    memo = await drafted(desk, "qlfx", tickers=[], filings=[])

    assert memo.delta("services").verdict.status is Status.POSSIBLY_INVALIDATED
    assert "On the later figures it is supported, which nobody has reviewed" in printed(memo)


async def test_the_users_own_cases_are_worked_out_and_can_be_changed():
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        edgar.facts("QLFX", steady_earner())
        prices = Upload(price_csv(walk(1000, last=40, end=date(2025, 11, 14))), "closes.csv")
        async with open_desk(edgar.settings()) as desk:
            asked = "Revenue stays above $500m a quarter; base: growth 10%, margin 25%, 20x"
            run = await drafted(desk, asked, filings=[], prices=prices, horizon="2y")
            first = printed(run)
            with pytest.raises(BadInput, match="Give each like"):
                await sent_back(desk, run, "Add bear, base and bull cases and a price target")
            second = printed(await sent_back(desk, run, "bear 0% growth, 10x; base multiple 10x"))

    assert run.title == "Revenue stays above $500m a quarter"
    # 4,000 × 1.1² × 25% × 20 / 400 shares, against 40 / 2.00 today.
    assert "the P/E is 20.0x" in first and "Value a share 40.00 $60.50" in first
    assert "Against today's price +51%" in first and "What the price implies" in first
    assert "Q4 FY23 Q1 FY24 Q2 FY24 Q3 FY24 Q4 FY24 Q1 FY25 Q2 FY25 Q3 FY25" in first
    assert "Value a share 40.00 $20.00 $30.25" in second and "20.0%*" in second
    assert not gives_advice(second)
