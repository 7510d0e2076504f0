"""A memo in its channel: progress, then the draft and its buttons, with the PDFs in its thread."""

from collections.abc import Iterator

from bot.cards import state_of
from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    capped,
    command_button,
    context,
    dotted,
    escape,
    field,
    is_user,
    modal,
    option,
    person,
    prose,
    quoted,
    section,
    text_input,
)
from bot.slack.delivery.messages import Content, Message, Outgoing, Rank, Upload
from bot.slack.views.check import PROGRESS_SECONDS, run_key
from bot.slack.views.states import MARK, named
from core.memos.memo import Appetite, Change, Memo, Outcome, Step
from core.memos.planning.cases import EXAMPLE
from core.runs.memo_review import can_be_tracked, memo_of
from core.runs.run import Run, RunState
from core.text import wording

_MOST_CLAIMS, _MOST_GAPS = 10, 4
_STEPS = {
    Step.PLAN: "Plan",
    Step.COLLECT: "Collect",
    Step.ANALYSE: "Analyse",
    Step.WRITE: "Write",
    Step.RENDER: "Render",
}
_CHANGES = (
    "Such as “use a 2 year horizon”, “low risk appetite”, “also test that gross margin expands”, "
    "“drop claim 2”, “bear: growth 0%, margin 12%, 14x”, “refresh the data” or “shorter”."
)


def draw_memo(run: Run, channel: str) -> Iterator[Outgoing]:
    memo, first = memo_of(run), run_key(run.id)
    owner = run.requested_by if is_user(run.requested_by) else None

    def reply(name: str, *blocks: Block) -> Message:
        key = run_key(run.id, name)
        message = Message(key=key, channel=channel, parent=first, blocks=[*blocks])
        return message.but(rank=Rank.EVIDENCE, owner=owner)

    def pdf(name: str, digest: str, keep: bool) -> Upload:
        return Upload(
            key=run_key(run.id, "pdf", name),
            channel=channel,
            parent=first,
            owner=owner,
            name=f"{run.ticker}-memo-{name}.pdf",
            title=f"{run.ticker} memo, {name.replace('-', ' ')}: {run.title}",
            recipe=("stored", digest),
            keep=keep,
        )

    yield Message(
        key=first,
        channel=channel,
        owner=owner,
        keep=run.open,
        delay=PROGRESS_SECONDS if run.state is RunState.RUNNING else 0,
        minor=run.state is RunState.RUNNING,
        **dict(_card(run, memo)),
    )
    for number, change in enumerate(memo.changes, 2):
        yield reply(f"change-{number}", *_asked(change, number))
    for number, digest in enumerate(memo.drafts, 1):
        yield pdf(f"draft-{number}", digest, bool(run.pending) and number == memo.draft)
    if run.state is RunState.COMMITTED and memo.pdf:
        news = f"✅ The {escape(run.ticker)} memo is approved. Its PDF is in this thread."
        yield (final := pdf("approved", memo.pdf, False))
        yield reply("approved", section(news)).but(broadcast=True, after=final.key)


def standing(run: Run) -> str:
    """Where the memo stands, in a line."""
    memo = memo_of(run)
    by = person(memo.decided_by or run.ended_by or "")
    match run.state:
        case RunState.RUNNING:
            return _progress(run, memo)
        case RunState.AWAITING_REVIEW if memo.outcome is None:
            return f"*Draft {memo.draft}* waits for approval. Its PDF follows in the thread."
        case RunState.CANCELLED:
            return f"*Cancelled* by {by}."
        case RunState.FAILED:
            return f"❌ *The memo failed.* {prose(run.error or '')}"
    if memo.outcome is Outcome.APPROVED:
        return f"✅ *Approved* by {by}. The final PDF follows in the thread."
    return f"*Rejected* by {by}. It was not delivered."


def changes_form(run: Run) -> Block:
    comment = text_input(multiline=True)
    blocks = [
        section(bold(run.title, 300)),
        field("comment", "What should change?", comment, hint=_CHANGES),
    ]
    form = modal("Request changes", blocks, "memo_changes", "Request")
    return form | {"private_metadata": f"{run.id} {memo_of(run).draft}"}


def memo_form(hypothesis: str = "") -> Block:
    appetites = [
        option(f"{one.capitalize()}: the one-in-{100 // one.percentile} case", one)
        for one in Appetite
    ]
    risk = {"type": "static_select", "options": appetites, "initial_option": appetites[1]}
    example = "Services will keep outgrowing hardware"
    blocks = [
        field("tickers", "Ticker", text_input(), hint="For a comparison, several: NVDA, AMD."),
        field("hypothesis", "Hypothesis", text_input(hypothesis, example, multiline=True)),
        field("horizon", "Horizon", text_input(placeholder="12 months"), optional=True),
        field("risk", "Risk appetite", risk, hint="It sets the odds of the downside shown."),
        field(
            "cases",
            "Your bear, base and bull cases",
            text_input(placeholder=EXAMPLE, multiline=True),
            optional=True,
        ),
        field(
            "files",
            "Filings and prices",
            {"type": "file_input", "max_files": 10},
            hint="Reports, and a CSV of daily closes. Else what is held or can be fetched.",
            optional=True,
        ),
    ]
    return modal("New memo", blocks, "memo", "Write")


def _card(run: Run, memo: Memo) -> Content:
    request = memo.request
    tickers = ", ".join(company.ticker for company in request.companies)
    title = dotted(bold(tickers), "Update memo" if run.thesis else "Memo")
    blocks = [section(title, bold(run.title, 400))]
    if memo.drafts and run.state is not RunState.RUNNING:
        verdict = f"{MARK[memo.status]} *{memo.status.label.capitalize()}.*"
        blocks.append(section(f"{verdict} {escape(memo.headline, 700)}"))
        blocks += [section(*lines) for lines in (_claims(run), _caveats(run)) if lines]
    elif run.lacks_its_source:
        blocks.append(section(*_caveats(run)))
    blocks += [section(standing(run)), *_controls(run, memo)]
    terms = f"{wording.horizon(request.months)}, {request.appetite} risk appetite"
    blocks.append(context(dotted(f"Run `{run.id}`", f"asked by {person(run.requested_by)}", terms)))
    return Content(blocks=blocks, text=f"{title}: {escape(run.title, 200)}\n{standing(run)}")


def _progress(run: Run, memo: Memo) -> str:
    left = Step(run.step).onward
    steps = [
        f"⏳ *{name}*" if step is left[0] else name if step in left else f"✓ {name}"
        for step, name in _STEPS.items()
    ]
    return dotted(f"Draft {memo.draft}" if memo.changes else None, *steps)


def _claims(run: Run) -> list[str]:
    lines = [
        f"{MARK[state_of(d)]} {f'{number}. ' * (not d.claim.is_trigger)}"
        f"{escape(d.claim.text, 160)}: {named(state_of(d))}"
        for number, d in enumerate(run.deltas, 1)
    ]
    return capped(lines, _MOST_CLAIMS) if lines[1:] else []


def _caveats(run: Run) -> list[str]:
    assumed = dict.fromkeys(one.text for delta in run.deltas for one in delta.verdict.warnings)
    lines = [f"⚠️ {prose(text)}" for text in (*list(assumed)[:2], *run.warnings[:_MOST_GAPS])]
    if run.filing is None and run.open:
        lines.append(f"To give it filings, attach them to `@Thesis memo {escape(run.ticker)} …`.")
    return lines


def _controls(run: Run, memo: Memo) -> Iterator[Block]:
    if run.state is RunState.RUNNING:
        yield actions(button("Cancel", "cancel", run.id))
    if run.pending:
        about = f"{run.id} {memo.draft}"
        yield actions(
            button("Approve", "memo_decide:approve", f"{about} approved", "primary"),
            button("Reject", "memo_decide:reject", f"{about} rejected", "danger"),
            button("Request changes", "memo_changes", about),
        )
    if memo.tracked:
        yield context(f"Tracked as the thesis {bold(memo.tracked)}.")
    if run.pending or memo.outcome:
        yield actions(
            button("Track as thesis", "memo_track", run.id) if can_be_tracked(run) else None,
            command_button("Check it", f"check {memo.tracked}") if memo.tracked else None,
            command_button("Watch it", f"watch {memo.tracked}") if memo.tracked else None,
            button("Download the archive", "memo_archive", run.id),
        )


def _asked(change: Change, draft: int) -> list[Block]:
    effect = change.effect or "with no model set, it is only noted in the memo"
    return [
        section(f"{person(change.by)} asked for changes:", quoted(escape(change.comment))),
        context(f"Draft {draft} starts from *{_STEPS[change.step]}*: {escape(effect)}."),
    ]
