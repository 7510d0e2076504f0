"""`/thesis filings`: what is held, and withdrawing one."""

from bot.slack.turn import Turn
from bot.slack.views.filings import filing_list, withdrawn_blocks
from core.errors import BadInput

_REMOVE = ("--remove", "—remove", "remove")  # A phone turns two hyphens into a dash.


async def filings(turn: Turn) -> None:
    words = turn.text.replace("`", "").split()
    if not (words and words[0].lower() in _REMOVE):
        held = await turn.desk.filings.held(turn.actor, next(iter(words), None))
        await turn.tell(*filing_list(held, await turn.desk.withdrawals.removable(turn.actor)))
    elif len(words) == 2:
        turn.text = words[1]
        await remove(turn)
    else:
        raise BadInput("Write `/thesis filings --remove ID`. `/thesis filings` lists the ids.")


async def remove(turn: Turn) -> None:
    await turn.tell(*withdrawn_blocks(await turn.desk.withdrawals.withdraw(turn.actor, turn.text)))
