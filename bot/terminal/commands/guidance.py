"""The command that gives a company's record of guidance."""

from typing import Annotated

import typer

from bot.terminal.output import AsJson, emit, say, table
from bot.terminal.session import at_desk

app = typer.Typer()


@app.command()
def guidance(
    ticker: Annotated[str, typer.Argument(help="Any company. It needs no thesis.")],
    as_json: AsJson = False,
) -> None:
    """Give each guide, its revisions and the outcome."""
    from bot import shapes
    from core.guidance.wording import name_of, show_range

    found = at_desk(lambda desk, actor: desk.guidance.record(actor, ticker))
    if as_json:
        emit(shapes.guidance_record(found))
        return
    say(f"{found.ticker}: guidance", bold=True)
    rows = []
    for track in found.tracks:
        for place, given in enumerate(track.revisions):
            guide, name = given.guide, "" if place else name_of(track.last)
            guided = show_range(guide.range, guide.unit)
            rows.append([name, guided, guide.change or "", found.source(given).title])
        if result := track.result:
            rows.append(["", f"Result: {result.value.shown}", result.outcome, ""])
    table(["FOR", "GUIDE", "CHANGE", "SOURCE"], rows)
    say(found.summary)
    say("--json quotes every source.", dim=True)
