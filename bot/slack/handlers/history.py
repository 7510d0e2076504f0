"""A thesis over time: its versions and charts, its past, and its files."""

import asyncio
from contextlib import suppress

from bot.slack.blocks import bold, prose, section
from bot.slack.turn import Turn
from bot.slack.views.history import history_blocks, replay_blocks
from core.desk.desk import Desk
from core.errors import BadInput, OutsideFailure
from core.theses.file import write_thesis


async def history(turn: Turn) -> None:
    holding = await turn.desk.theses.find(turn.actor, turn.name)
    revisions = await turn.desk.theses.revisions(turn.actor, holding.id)
    posted = await turn.share(history_blocks(holding, revisions), holding.channel)
    for claim, png in await turn.desk.history.charts(turn.actor, holding.id):
        await turn.attach(posted, f"{claim.id}.png", claim.text, png)


async def replay(turn: Turn) -> None:
    holding = await turn.desk.theses.find(turn.actor, turn.name)
    trouble = []
    try:
        await turn.desk.history.load_past(turn.actor, holding.id)
    except (BadInput, OutsideFailure) as error:
        trouble = [section(f"⚠️ Only the filings already held were used. {prose(str(error))}")]
    backtest = await turn.desk.history.replay(turn.actor, holding.id)
    posted = await turn.share([*replay_blocks(holding, backtest), *trouble], holding.channel)
    for claim, png in await turn.desk.history.charts(turn.actor, holding.id):
        await turn.attach(posted, f"{claim.id}.png", claim.text, png)


async def export(turn: Turn) -> None:
    holding = await turn.desk.theses.find(turn.actor, turn.name)
    log = await turn.desk.history.decision_log(turn.actor, holding.id)
    said = f"{bold(holding.id)}, version {holding.head.number}: its files follow in the thread."
    posted = await turn.share([section(said)], holding.channel)
    thesis = (await asyncio.to_thread(write_thesis, holding.thesis)).encode()
    await turn.attach(posted, f"{holding.id}.yaml", "The thesis file", thesis)
    await turn.attach(posted, f"{holding.id}-decisions.csv", "The decision log", log.encode())


async def run_chart(desk: Desk, run_id: str, claim: str) -> bytes | None:
    with suppress(OutsideFailure):  # A filing that has gone missing will not come back by waiting.
        return await desk.history.chart(await desk.feed.run(run_id), claim)
    return None
