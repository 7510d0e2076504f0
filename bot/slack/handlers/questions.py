"""A question in a card's thread, a channel or a DM."""

from bot.slack.blocks import prose, section
from bot.slack.turn import Turn
from bot.slack.views.answer import answer_blocks
from bot.slack.views.check import subject_of
from bot.slack.views.thesis import claim_states
from core.desk.mailbox import Place


async def ask(turn: Turn) -> None:
    run_id, claim = await thread_subject(turn)
    reply = await turn.desk.questions.ask(turn.actor, turn.text, run_id=run_id, claim=claim)
    if reply.instead:
        note = reply.answer.note or reply.answer.text or "Thesis gives no advice."
        await turn.post([section(prose(note)), *claim_states(reply.instead)])
    else:
        await turn.post(answer_blocks(reply.answer, list(reply.filings.values())))


async def thread_subject(turn: Turn) -> tuple[str | None, str | None]:
    """The run and the claim of the card under which they are writing."""
    request = turn.request
    if not (request.channel and request.thread):
        return None, None
    key = await turn.workspace.outbox.table.key_at(Place(request.channel, request.thread))
    return subject_of(key or "")
