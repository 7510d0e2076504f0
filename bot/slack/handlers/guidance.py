"""`/thesis guidance`: a company's guides, their revisions and the outcomes."""

from bot.slack.handlers import questions
from bot.slack.intake.request import Kind
from bot.slack.turn import Turn
from bot.slack.views.guidance import guidance_blocks
from core.errors import BadInput


async def guidance(turn: Turn) -> None:
    words = turn.text.split()
    if turn.request.kind is Kind.MESSAGE and len(words) > 1:  # "Guidance for next year?"
        await questions.ask(turn)
        return
    if len(words) != 1:
        raise BadInput("Name one company, as in `/thesis guidance NVDA`.")
    await turn.must_be_able_to_post()
    await turn.post(guidance_blocks(await turn.desk.guidance.record(turn.actor, words[0])))
