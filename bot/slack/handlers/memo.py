"""`/thesis memo`, and the buttons on a memo."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.slack.blocks import actions, bold, button, command_button, escape, link, prose
from bot.slack.client.downloads import describe
from bot.slack.delivery.messages import Message
from bot.slack.intake.request import SharedFile
from bot.slack.turn import FieldError, Turn
from bot.slack.views.check import run_key
from bot.slack.views.filings import consent_blocks
from bot.slack.views.memo import changes_form, memo_form, standing
from bot.slack.views.thesis import place_name
from core.desk.desk import Desk
from core.desk.memos import Order, WhichCompany
from core.desk.sharing import NeedsConsent
from core.errors import BadInput, OutsideFailure
from core.memos.planning.cases import read_cases
from core.memos.planning.hypothesis import cleaned
from core.memos.planning.terms import read_horizon
from core.runs.delta import Decision
from core.runs.memo_review import memo_of, must_await_review
from core.runs.review import AlreadyDecided, Choice
from core.theses.ids import clean_ticker

_PRICES = (".csv", ".tsv")


async def memo(turn: Turn) -> None:
    await turn.must_be_able_to_post()
    if not turn.text.strip():
        await turn.open(memo_form(), "memo")
        return
    try:
        await _start(turn, Order(turn.text))
    except WhichCompany as error:
        name_it = button("Name the company", "memo", turn.text[:1000])
        await turn.tell(prose(str(error)), actions(name_it))


async def open_form(turn: Turn) -> None:
    await turn.open(memo_form(turn.text), None)


async def submit(turn: Turn) -> None:
    fields = turn.request.fields
    tickers, horizon = (
        fields["tickers"].replace(",", " ").split(),
        fields.get("horizon", "").strip(),
    )
    checks: dict[str, Callable[[], object]] = {
        "tickers": lambda: [clean_ticker(one) for one in tickers or [""]],
        "hypothesis": lambda: cleaned(fields["hypothesis"]),
        "horizon": lambda: horizon and read_horizon(horizon),
        "cases": lambda: read_cases([fields.get("cases", "")]),
    }
    for name, check in checks.items():
        try:
            check()
        except BadInput as error:
            raise FieldError(name, str(error)) from None
    turn.accept()
    await turn.must_be_able_to_post()
    text = f"{fields['hypothesis']} {fields.get('cases', '')}"
    await _start(turn, Order(text, tickers, horizon or None, fields["risk"]))


async def decide(turn: Turn) -> None:
    run_id, draft, decision = turn.text.split()
    run = await turn.desk.runs.get(turn.actor, run_id)
    choices = [
        Choice(claim=delta.claim.id, decision=Decision(decision), revision=int(draft))
        for delta in run.deltas
    ]
    with suppress(AlreadyDecided):
        review = await turn.desk.reviews.decide(turn.actor, run_id, choices)
        if review.made or turn.resumed:
            return
    run = await turn.desk.runs.get(turn.actor, run_id)
    await turn.tell(f"That was already decided. Your click changed nothing.\n{standing(run)}")


async def open_changes(turn: Turn) -> None:
    run_id, draft = turn.text.split()
    run = await turn.desk.reviews.reviewable(turn.actor, run_id)
    must_await_review(run, int(draft))
    await turn.open(changes_form(run), None)


async def submit_changes(turn: Turn) -> None:
    run_id, draft = turn.text.split()
    changes = memo_of(await turn.desk.runs.get(turn.actor, run_id)).changes[int(draft) - 1 :]
    if not (turn.resumed and changes and changes[0].by == turn.actor.name):
        comment = turn.request.fields["comment"]
        await turn.desk.memos.request_changes(turn.actor, run_id, comment, draft=int(draft))


async def track(turn: Turn) -> None:
    holding = await turn.desk.memos.track(turn.actor, turn.text)
    await turn.tell(
        f"{bold(holding.id)} is now a thesis, with the memo's claims and falsifiers. "
        "Its states come from its first check.",
        actions(
            command_button("Check it", f"check {holding.id}"),
            command_button("Watch it", f"watch {holding.id}"),
            command_button("Edit it", f"edit {holding.id}"),
        ),
    )


async def archive(turn: Turn) -> None:
    run = await turn.desk.runs.get(turn.actor, turn.text)
    assert run.channel
    stage = "final" if memo_of(run).outcome else f"draft-{memo_of(run).draft}"
    data = await turn.desk.memos.archive(turn.actor, run.id)
    first = Message(key=run_key(run.id), channel=run.channel, blocks=[])
    await turn.attach(first, f"{run.ticker}-memo-{stage}.zip", "The memo's records", data)
    await turn.tell("The archive follows in the thread: plan, data, figures, charts and drafts.")


async def stored(desk: Desk, digest: str) -> bytes | None:
    with suppress(OutsideFailure):  # A file that has gone missing will not come back by waiting.
        return await desk.feed.file(digest)
    return None


async def share(turn: Turn) -> None:
    """Start the memo again, with the owner's word that its files may be quoted."""
    text, tickers, horizon, risk, ids = json.loads(turn.text)
    files = [await describe(turn.workspace.api, SharedFile(id=one)) for one in ids]
    await _start_with(turn, Order(text, tickers, horizon, risk, share=True), files)


async def _start(turn: Turn, order: Order) -> None:
    files = turn.request.files
    try:
        await _start_with(turn, order, files)
    except NeedsConsent as asked:
        again = [order.text, order.tickers, order.horizon, order.risk, [one.id for one in files]]
        await turn.tell(*consent_blocks(asked, "memo_share", json.dumps(again)))


async def _start_with(turn: Turn, order: Order, files: Sequence[SharedFile]) -> None:
    prices = [file for file in files if file.name.lower().endswith(_PRICES)]
    if prices[1:]:
        raise BadInput("A memo takes one file of prices. Attach that of its first company.")
    async with turn.workspace.reading:
        order = replace(
            order,
            filings=[await turn.download(file) for file in files if file not in prices],
            prices=await turn.download(prices[0]) if prices else None,
        )
        run = await turn.desk.memos.start(turn.actor, order, request=turn.request.key)
    if run.channel != turn.request.channel or turn.request.thread or turn.request.from_home:
        name = link(await turn.address_of(run.id), f"run {run.id}")
        where = place_name(run.channel)
        await turn.tell(f"Writing the memo on {escape(run.ticker)} ({name}). It goes to {where}.")
