"""The command that gives the odds."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.terminal.output import AsJson, emit, say, table, warn
from bot.terminal.session import at_desk, read_file, write_file

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.desk.forecasts import Outlook
    from core.theses.access import Actor

app = typer.Typer()

_RACES = 6


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


@app.command()
def forecast(
    ticker: Annotated[str, typer.Argument(help="A ticker, or a thesis.")],
    prices: Annotated[
        Path | None, _option("CSV", "Daily closes, in place of Yahoo Finance's.")
    ] = None,
    as_of: Annotated[str | None, _option("DATE", "Use no price or filing after this.")] = None,
    days: Annotated[str | None, _option("N", "Trading days ahead; 252 by default.")] = None,
    level: Annotated[
        list[str] | None,
        _option("PRICE", "A price of yours, such as 180 or stop=150. By default the thesis's."),
    ] = None,
    drift: Annotated[
        str | None, _option("PERCENT", "Assumed growth in a year; 6% by default.")
    ] = None,
    shock: Annotated[
        str | None, _option("PERCENT", "An assumed move on the first day, such as -15%.")
    ] = None,
    required_return: Annotated[
        str | None, _option("PERCENT", "Yours, a year. Gives the entry price that meets it.")
    ] = None,
    odds: Annotated[
        str | None, _option("PERCENT", "The odds of meeting that return; 70% by default.")
    ] = None,
    scenario: Annotated[
        str | None, _option("QUESTION", "Show the team's beliefs on it beside the odds.")
    ] = None,
    seed: Annotated[str | None, _option("N", "The same seed gives the same result.")] = None,
    chart: Annotated[Path | None, _option("PNG", "Write the fan chart here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Give the odds of a price, of your levels and of the thesis's falsifiers."""
    from core.market.request import read_request

    request = read_request(
        {"ticker": ticker, "as_of": as_of, "scenario": scenario, "days": days, "seed": seed}
        | {"drift": drift, "shock": shock, "required_return": required_return, "odds": odds}
        | {"levels": "; ".join(level or ())}
    )
    price_file = read_file(prices) if prices else None

    async def work(desk: "Desk", actor: "Actor") -> "Outlook":
        outlook = await desk.forecasts.outlook(
            actor, request, price_file, prices.name if prices else ""
        )
        if chart:
            write_file(chart, await desk.forecasts.chart(outlook.forecast))
        return outlook

    outlook = at_desk(work)
    if as_json:
        from bot.outlooks import outlook_data

        emit(outlook_data(outlook))
        return
    for note in outlook.forecast.notes:
        warn(note)
    _show(outlook)
    if chart:
        say(f"The chart is in {chart}.", dim=True)


def _show(outlook: "Outlook") -> None:
    from core.market import wording

    made = outlook.forecast
    say(wording.title(made), bold=True)
    say(f"{wording.band(made)}\n")
    table(
        ["PERCENTILE", *(f"{percentile}th" for percentile in made.quantiles)],
        [
            ["Price", *map(wording.price, made.quantiles.values())],
            ["Change", *(wording.change(p, made.last_price) for p in made.quantiles.values())],
        ],
    )
    say(f"\n{wording.assumed(made)} Set them with --drift and --shock.")
    if outlook.base:
        say(wording.against(outlook.base))
    _list("Your levels", [wording.touch(one, made) for one in made.levels])
    _list("Which comes first", [wording.race(one) for one in made.races[:_RACES]])
    if entry := wording.entry(made):
        _list("Entry price", [entry])
    lines: list[str | tuple[str, str]]
    lines = [(wording.quoted(one), wording.falsifier(one)) for one in outlook.falsifiers]
    if outlook.holding and any(one.lacks_history for one in outlook.falsifiers):
        lines.append(f"For more history: `thesis filings {made.ticker} --add FILING`.")
    _list(wording.FALSIFIERS, lines)
    if pathway := outlook.pathway:
        lines = [*(pathway.in_brief or [wording.NO_BELIEFS]), wording.NO_NUMBERS]
        _list(f"Scenario: {pathway.question}", lines)
    say(f"\n{wording.basis(made)}\n{wording.CAVEAT}", dim=True)


def _list(heading: str, items: Sequence[str | tuple[str, str]]) -> None:
    """Each item is a line, or a line and the detail that goes under it."""
    if items:
        say(f"\n{heading}", bold=True)
    for item in items:
        first, more = (item, "") if isinstance(item, str) else item
        say(first, 2)
        if more:
            say(more, 4)
