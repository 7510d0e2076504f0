"""The Home tab."""

from bot.slack.intake.request import form_metadata
from bot.slack.turn import Turn
from bot.slack.views.home import MOST_WAITING, home_view


async def show(turn: Turn) -> None:
    positions = await turn.desk.book.positions(turn.actor)
    waiting = [brief for position in positions for brief in position.waiting]
    links = {brief.id: await turn.address_of(brief.id) for brief in waiting[:MOST_WAITING]}
    view = home_view(positions, links, int(turn.text or 1))
    view["private_metadata"] = form_metadata(turn.actor.dm, "")
    await turn.workspace.api.ask("views.publish", user_id=turn.actor.name, view=view)


async def refresh(turn: Turn) -> None:
    """Draw their Home tab again after a change, which Slack does not do by itself."""
    if turn.request.direct or turn.request.from_home:
        turn.text = ""
        await show(turn)
