"""Whatever a thesis or a filing says, every message fits Slack's limits and pings nobody."""

import html
import re
from datetime import date
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.slack.blocks import clip, escape, link, pages
from bot.slack.delivery.messages import Content, Message
from bot.slack.views import forms
from bot.slack.views.answer import answer_blocks
from bot.slack.views.book import book_list
from bot.slack.views.check import draw_check
from bot.slack.views.history import history_blocks
from bot.slack.views.home import home_view
from bot.slack.views.thesis import claim_states, saved_blocks, thesis_blocks
from core.clock import now
from core.desk.book import Position
from core.desk.questions import Reply
from core.desk.replay import Backtest
from core.errors import BadInput
from core.evidence.evidence import RiskChange
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.runs.delta import Decision, Delta
from core.runs.review import next_version
from core.runs.run import Run, RunState
from core.theses.changes import revision
from core.theses.holding import Holding
from core.theses.thesis import Claim, Falsifier, Status, Thesis
from core.theses.version import first_version
from core.theses.watch import LineKind, Watch, Watches
from core.verdicts.answer import Answer
from core.verdicts.verdict import Judge, Reason, Verdict
from tests.fakes.slack.limits import check_message, check_view, pings, walk

NASTY = [
    "<!channel>",
    "<@UVICTIM>",
    "@here ",
    "<https://x.test|y>",
    "&",
    "*",
    "\n",
    '"',
    "界",
    "🙂",
]
pieces = st.lists(st.sampled_from(NASTY) | st.text(max_size=5), max_size=4).map("".join)
texts = st.builds(lambda piece, times: piece * times, pieces, st.sampled_from([1, 30, 900]))


@st.composite
def runs(draw):
    words = draw(st.lists(texts, min_size=3, max_size=3))
    pick = draw(st.randoms(use_true_random=True)).choice

    def text():
        return pick(words)

    filing = Filing(
        digest="d", name=text(), form=pick([None, text()]), url="https://x.test/" + text()
    )
    citation = Citation(
        quote=text(), start=0, end=1, section=text(), context=text(), filing="d", new=True
    ).but(was=pick([None, text()[:500]]))
    named = {name: text() for name in ("period", "formula", "shown", "working")}
    figure = Figure(value=Decimal(1), unit="usd", period_end=date(2025, 6, 30), **named)
    deltas = []
    for number in range(pick([1, 2, 9])):
        falsifiers = (Falsifier(text=text()[:2000]),) * pick([0, 1, 20])
        claim = Claim(id=f"{number}".ljust(64, "é"), text=text()[:2000], falsifiers=falsifiers)
        said = {name: text() for name in ("test", "read_as", "bound", "room")}
        checks = tuple(
            Check(falsifier=place, figure=figure, holds=False, nearness=0.1, **said)
            for place in [None, *range(len(falsifiers))]
        )
        status = pick([*Status, Status.SUPPORTED, Status.SUPPORTED])
        verdict = Verdict(
            status=status,
            reason=pick(list(Reason)) if status is Status.UNKNOWN else None,
            falsifier=pick([None, text()]),
            by=pick(list(Judge)),
            explanation=text(),
            warnings=(text(),) * pick([0, 5]),
            checks=pick([(), checks]),
            citations=(citation,) * pick([1, 6]),
            pack=(citation.but(start=5, end=9),) * pick([0, 30]),
        )
        delta = Delta(claim=claim, before=Status.SUPPORTED, verdict=verdict, retrieved=True)
        decided = {"decided_by": text() or "U1", "decided_at": now(), "note": text()}
        delta = delta.proposed()
        deltas.append(pick([delta, delta.but(decision=Decision.APPROVED, **decided)]))
    first = deltas[0].claim.id
    return Run(
        state=pick([*RunState, *[RunState.AWAITING_REVIEW] * 6]),
        thesis="acme",
        ticker="ACME",
        title=text()[:2000],
        base_version=1,
        filing=filing,
        deltas=tuple(deltas),
        warnings=(text(),),
        risk_changes=(RiskChange(claim=first, kind="added", title=text(), citation=citation),) * 20,
        no_longer_reported={first: text()},
        error=text(),
        requested_by=text(),
    )


def assert_harmless(content):
    assert pings(content) == []
    marked = [part["text"] for part in walk(content["blocks"]) if part.get("type") == "mrkdwn"]
    for text in [*marked, content.get("text", "")]:
        assert "<@UVICTIM>" not in text and "<https://x.test|y>" not in text


def assert_fits(blocks, text=""):
    content = Content(blocks=blocks, text=text).arguments()
    check_message(content, update=True)
    assert_harmless(content)
    return content


@settings(max_examples=25)
@given(runs())
def test_a_runs_messages_fit_and_keep_their_buttons(run):
    for message in draw_check(run, "C1"):
        if isinstance(message, Message):
            sent = assert_fits(message.blocks, message.text)
            assert all(b in sent["blocks"] for b in message.blocks if b["type"] == "actions")


@settings(max_examples=15)
@given(runs())
def test_everything_shown_of_a_thesis_fits(run):
    claims = tuple(delta.claim for delta in run.deltas)
    first = first_version(Thesis(id="acme", ticker="ACME", title=run.title, claims=claims), "U1")
    head = next_version(first, run) if run.approved else first
    lines = {c.id: (Watch(kind=LineKind.READING, why=run.title),) * len(c.texts) for c in claims}
    head = head.but(watches=Watches(lines=lines, filing=run.filing, is_current=True))
    holding = Holding(head=head, name="acme", author="U1", channel="C1")
    positions = [Position(holding, (), run.filing)] * 30
    verdict = run.deltas[0].verdict
    figures = tuple(check.figure for check in verdict.checks)
    answer = Answer(text=run.error, citations=verdict.citations, figures=figures)
    for blocks in (
        thesis_blocks(holding, head),
        saved_blocks(holding, run.warnings, Backtest(note=run.error)),
        claim_states(holding),
        history_blocks(holding, [revision(None, first), revision(first, head)]),
        book_list(positions, 1),
        answer_blocks(Reply(answer, {run.filing.digest: run.filing})),
    ):
        for page in pages(blocks):
            assert_fits(page)
    views = [
        home_view(positions, {}, 1),
        forms.upload_form(holding, run.error),
        forms.correction_form(run, run.deltas[0], []),
        forms.reason_form(run, run.deltas[:8]),
        forms.reviewers_form(holding),
    ]
    try:
        views.append(forms.thesis_form(head.thesis, version=1))
    except BadInput as error:
        assert "too long for a form" in str(error)
    for view in views:
        check_view(view)
        assert_harmless(view)


@given(st.text(alphabet="ab <>&#|:.\n", max_size=200))
def test_escaped_text_reads_as_it_was_written(text):
    assert html.unescape(escape(text)) == text


@given(texts, st.integers(2, 400))
def test_clipping_never_leaves_half_a_link_or_an_entity(text, limit):
    clipped = clip(escape(text, 100) + link("https://x.test/" + text[:50], text) * 5, limit)
    assert len(clipped) <= limit
    assert not re.search(r"<[^>]*$|&(?!amp;|lt;|gt;)", clipped)


def test_a_filings_own_asterisks_and_tildes_do_not_format():
    assert escape("a *big* ~drop~ in _net_ `cash`") == "a ∗big∗ ∼drop∼ in ˍnetˍ ˋcashˋ"
    assert escape("~5% to ~7% of gross_margin * 2") == "~5% to ~7% of gross_margin * 2"
