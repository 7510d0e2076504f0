"""Looking at theses."""

from bot.slack.turn import Turn
from bot.slack.views.book import book_list
from bot.slack.views.thesis import thesis_blocks


async def list_(turn: Turn) -> None:
    page = int(turn.text) if turn.text.isdecimal() and len(turn.text) < 6 else 1
    await turn.tell(*book_list(await turn.desk.book.positions(turn.actor), page))


async def show(turn: Turn) -> None:
    words = turn.text.split()
    digits = words[-1].lower().removeprefix("v") if words[1:] else ""
    number = int(digits) if digits.isdecimal() and len(digits) < 10 else None
    holding = await turn.desk.theses.find(turn.actor, turn.name)
    version = await turn.desk.theses.version(turn.actor, holding.id, number)
    notes = await turn.desk.notes.on(turn.actor, holding.id)
    pending = await turn.desk.book.pending(turn.actor, version)
    await turn.tell(*thesis_blocks(holding, version, notes, pending))
