"""The command that gives a figure's history."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.output import AsJson, emit, say, table, warn
from bot.terminal.session import at_desk, write_file

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.desk.figures import FigureHistory
    from core.theses.access import Actor

app = typer.Typer()


@app.command()
def figure(
    ticker: Annotated[str, typer.Argument(help="Any company. It needs no thesis.")],
    formula: Annotated[
        list[str], typer.Argument(help="A formula, or words such as: gross margin.")
    ],
    length: Annotated[
        str | None, typer.Option(metavar="quarter|year", help="Quarters by default.")
    ] = None,
    last: Annotated[str | None, typer.Option(metavar="N", help="Only the latest N.")] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="DATE", help="Use nothing filed after this.")
    ] = None,
    chart: Annotated[Path | None, typer.Option(metavar="PNG", help="Write a chart here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Give any figure's history, with its sources."""
    from bot import shapes
    from core.desk.figures import figure_request

    request = figure_request(ticker, " ".join(formula), length, last, as_of)

    async def work(desk: "Desk", actor: "Actor") -> "FigureHistory":
        found = await desk.figures.history(actor, request)
        if chart:
            write_file(chart, await desk.figures.chart(found))
        return found

    found = at_desk(work)
    for note in found.notes:
        warn(note)
    if as_json:
        emit([shapes.point(one) for one in found.points])
        return
    say(found.title, bold=True)
    rows = [
        [p.figure.period_label, p.period.end, p.figure.shown + " †" * p.derived, found.source(p)]
        for p in found.points
    ]
    table(["PERIOD", "ENDED", "VALUE", "SOURCE"], rows)
    if derived := [one.figure for one in found.points if one.derived]:
        example = f"{derived[-1].period_label} is {derived[-1].working}"
        say(f"† Derived from longer periods: {example}.", dim=True)
    say(f"--json quotes every source.{f' The chart is in {chart}.' if chart else ''}", dim=True)
