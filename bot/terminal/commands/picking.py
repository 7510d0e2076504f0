"""Commands that change one line of a thesis, or one group."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.commands.book import ThesisId
from bot.terminal.output import AsJson, emit, say, table
from bot.terminal.session import at_desk
from core.errors import BadInput

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.desk.replay import Backtest
    from core.desk.theses import Saved
    from core.theses.access import Actor

app = typer.Typer()

_Edit = Callable[["Desk", "Actor"], Awaitable["Saved"]]
Threshold = Annotated[str | None, typer.Option(metavar="N", help="Such as 6% or $1.2bn.")]


@app.command()
def pick(
    thesis: ThesisId,
    line: Annotated[str, typer.Argument(help="A claim's or a trigger's id.")],
    measure: Annotated[str | None, typer.Argument(help="Leave it out to list them.")] = None,
    falsifier: Annotated[int, typer.Option(metavar="N", min=0, help="The claim's Nth.")] = 0,
    growth: Annotated[bool, typer.Option("--growth", help="Its change on the year.")] = False,
    below: Threshold = None,
    at_most: Threshold = None,
    at_least: Threshold = None,
    above: Threshold = None,
    period: Annotated[str, typer.Option(help="latest, quarter, year or trailing_year.")] = "latest",
    in_a_row: Annotated[int, typer.Option(metavar="N", help="So many periods running.")] = 1,
    manual: Annotated[bool, typer.Option("--manual", help="You will judge this one.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give a test to a line that was not read, or take it on yourself."""
    from bot import shapes
    from bot.terminal.views.thesis import show_watches
    from core.theses.pick import Period, Pick, Side

    bounds = zip(Side, (below, at_most, at_least, above), strict=True)
    sides = [(side, number) for side, number in bounds if number is not None]
    if not (measure or sides or manual):
        _list_measures(thesis, line, falsifier, as_json)
        return
    picked = None
    if measure or sides:
        if manual or not measure or len(sides) != 1:
            raise BadInput(
                "Give a measure and one of --below, --at-most, --at-least and --above, "
                "or else --manual alone."
            )
        if period not in list(Period):
            raise BadInput(f"“{period[:40]}” is no period. Use {', '.join(Period)}.")
        picked = Pick(
            measure=measure,
            growth=growth,
            side=sides[0][0],
            threshold=sides[0][1],
            period=Period(period),
            in_a_row=in_a_row,
        )

    saved, backtest = _saved(
        lambda desk, actor: desk.lines.pick(actor, thesis, line, falsifier, picked)
    )
    head = saved.holding.head
    if as_json:
        emit(shapes.saved(saved, backtest))
        return
    state = "is saved as" if saved.changed else "is unchanged, at"
    say(f"{saved.holding.id} {state} version {head.number}.", bold=True)
    for claim in head.thesis.lines:
        if claim.id.lower() == line.lower():
            say(claim.text)
            show_watches(head, claim, backtest)
    if backtest.note:
        say(backtest.note, dim=True)


@app.command()
def group(
    thesis: ThesisId,
    name: Annotated[str, typer.Argument(help="As its lines call it, such as hyperscalers.")],
    tickers: Annotated[list[str], typer.Argument(help="Its members.")],
    as_json: AsJson = False,
) -> None:
    """Say which companies a group is, so that their filings settle the lines about it."""
    _save(
        lambda desk, actor: desk.lines.name_group(actor, thesis, name, " ".join(tickers)), as_json
    )


@app.command()
def append(
    thesis: ThesisId,
    words: Annotated[list[str], typer.Argument(metavar="TEXT")],
    trigger: Annotated[bool, typer.Option("--trigger", help="It is a trigger.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add one claim or trigger to a thesis, as its next version."""
    text = " ".join(words)
    _save(
        lambda desk, actor: desk.proposals.add_line(actor, thesis, text, is_trigger=trigger),
        as_json,
    )


def _saved(change: _Edit) -> "tuple[Saved, Backtest]":
    async def work(desk: "Desk", actor: "Actor") -> "tuple[Saved, Backtest]":
        saved = await change(desk, actor)
        return saved, await desk.history.on_saving(actor, saved)

    return at_desk(work)


def _save(change: _Edit, as_json: bool) -> None:
    from bot import shapes
    from bot.terminal.views.thesis import show_thesis

    saved, backtest = _saved(change)
    if as_json:
        emit(shapes.saved(saved, backtest))
    else:
        show_thesis(saved.holding.head, backtest)


def _list_measures(thesis: str, line: str, falsifier: int, as_json: bool) -> None:
    from bot import shapes

    offers = at_desk(lambda desk, actor: desk.lines.picking(actor, thesis, line, falsifier)).offers
    if as_json:
        emit([shapes.offer(one) for one in offers])
        return
    rows = [[o.formula, o.today and f"{o.today.shown} in {o.today.period_label}"] for o in offers]
    table(["MEASURE", "TODAY"], rows)
    say(f"\nNext: thesis pick {thesis} {line} MEASURE --below N, or --manual")
