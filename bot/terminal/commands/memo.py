"""Commands that write a memo, track it and save its records."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.commands.book import report
from bot.terminal.commands.checking import FILING_HELP, RunId, conclude
from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk, filing_source, read_file, write_file
from core.errors import BadInput

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.runs.run import Run
    from core.theses.access import Actor

app = typer.Typer()


@app.command()
def memo(
    hypothesis: Annotated[str, typer.Argument(help="Or a thesis's id, for its update memo.")],
    ticker: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Whom it is about. Repeat for rivals.")
    ] = None,
    filing: Annotated[
        list[str] | None,
        typer.Option("--filing", metavar="FILING", help=f"{FILING_HELP} Else the newest."),
    ] = None,
    prices: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Daily closes, in place of Yahoo's.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="PDF", help="Write the memo here.")] = None,
    horizon: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 6m or 2y. Else a year.")
    ] = None,
    risk: Annotated[
        str | None,
        typer.Option(
            metavar="LEVEL", help="Appetite: low, medium or high. It sets the downside's odds."
        ),
    ] = None,
    case: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT",
            help="Yours, as “base: growth 12%, net margin 20%, 25x”. Also bear, bull.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test a hypothesis, and write a sourced PDF memo on it."""
    from core.desk.filings import Upload
    from core.desk.memos import Order

    order = Order(
        text=hypothesis,
        tickers=ticker or (),
        horizon=horizon,
        risk=risk,
        cases=case or (),
        filings=[filing_source(one) for one in filing or ()],
        prices=Upload(read_file(prices), prices.name) if prices else None,
        out=out and _writable(out),
    )

    async def work(desk: "Desk", actor: "Actor") -> "Run":
        return await desk.settle((await desk.memos.start(actor, order)).id)

    conclude(at_desk(work), as_json)


@app.command()
def track(run: RunId, as_json: AsJson = False) -> None:
    """Make a thesis of a memo's claims."""
    holding = at_desk(lambda desk, actor: desk.memos.track(actor, run))
    steps = f"`thesis check {holding.id}` tests it, and `thesis watch {holding.id}` follows it"
    report(holding, as_json, f"is a thesis. {steps}")


@app.command()
def records(
    run: RunId,
    out: Annotated[Path | None, typer.Option(metavar="ZIP", help="By default, RUN.zip.")] = None,
    as_json: AsJson = False,
) -> None:
    """Save a memo's archive: its plan, data, figures, charts and drafts."""
    data = at_desk(lambda desk, actor: desk.memos.archive(actor, run))
    path = (out or Path(f"{run.strip().lower()}.zip")).expanduser().absolute()
    write_file(path, data)
    if as_json:
        return emit({"run": run.strip().lower(), "archive": str(path)})
    return say(f"The archive is in {path}.")


def _writable(path: Path) -> Path:
    path = Path(os.path.realpath(os.path.expanduser(path)))
    folder = next(one for one in path.parents if os.path.exists(one))
    is_odd = os.path.exists(path) and not os.path.isfile(path)
    if is_odd or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise BadInput(f"{path} cannot be written. Give --out a file's name, in a folder of yours.")
    return path
