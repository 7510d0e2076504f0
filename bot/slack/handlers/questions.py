"""A question in a card's thread, a channel or a DM."""

from contextlib import suppress
from typing import TYPE_CHECKING

from bot.slack.blocks import prose, section
from bot.slack.client.api import Json, SlackFailure
from bot.slack.intake.request import said_in
from bot.slack.turn import Turn
from bot.slack.views.answer import answer_blocks
from bot.slack.views.check import subject_of
from bot.slack.views.thesis import claim_states
from core.desk.mailbox import Place

if TYPE_CHECKING:
    from core.desk.questions import Said

_DM_SECONDS = 3600


async def ask(turn: Turn) -> None:
    run_id, claim = await thread_subject(turn)
    reply = await turn.desk.questions.ask(
        turn.actor, turn.text, run_id=run_id, claim=claim, thread=await _said_before(turn)
    )
    if reply.instead:
        note = reply.answer.note or reply.answer.text or "Thesis gives no advice."
        await turn.post([section(prose(note)), *claim_states(reply.instead)])
    else:
        await turn.post(answer_blocks(reply))


async def _said_before(turn: Turn) -> list["Said"]:
    """The thread's earlier questions and answers. Slack keeps them, so they outlast a restart.

    In a DM, where nobody uses threads, they are the last hour's messages.
    """
    from core.desk.questions import Said

    request, workspace = turn.request, turn.workspace
    if not (request.ts and (request.thread or request.direct)):
        return []
    where: Json
    method, where = (
        ("conversations.replies", {"ts": request.thread})
        if request.thread
        else ("conversations.history", {"oldest": f"{float(request.ts) - _DM_SECONDS:.6f}"})
    )
    messages: list[Json] = []
    with suppress(SlackFailure):  # The question may well stand alone.
        pages = workspace.api.paged(method, "messages", channel=request.channel, **where)
        messages = [message async for page in pages for message in page]
    said = []
    for message in sorted(messages, key=lambda one: float(one["ts"])):
        text, is_addressed = said_in(message, workspace.bot)
        if float(message["ts"]) >= float(request.ts) or not text:
            continue
        if message.get("user") == workspace.bot.user_id:
            said.append(Said(text, is_question=False))
        elif is_addressed or request.direct:
            said.append(Said(text))
    return said


async def thread_subject(turn: Turn) -> tuple[str | None, str | None]:
    """The run and the claim of the card under which they are writing."""
    request = turn.request
    if not (request.channel and request.thread):
        return None, None
    key = await turn.workspace.outbox.table.key_at(Place(request.channel, request.thread))
    return subject_of(key or "")
