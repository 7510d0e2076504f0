"""`/thesis guidance`: a company's guides, their revisions and the outcomes."""

from bot.slack.turn import Turn
from bot.slack.views.guidance import guidance_blocks
from core.errors import BadInput


async def guidance(turn: Turn) -> None:
    words = turn.text.split()
    if len(words) != 1:
        raise BadInput("Name one company, as in `/thesis guidance NVDA`.")
    await turn.must_be_able_to_post()
    await turn.post(guidance_blocks(await turn.desk.guidance.record(turn.actor, words[0])))
