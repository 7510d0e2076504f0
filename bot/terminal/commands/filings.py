"""Commands that store filings and look inside them."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.commands.checking import FILING_HELP
from bot.terminal.output import AsJson, emit, say, table, warn
from bot.terminal.session import at_desk, filing_source
from core.errors import BadInput
from core.text.wording import count

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.filings.filing import Filing
    from core.theses.access import Actor

app = typer.Typer()

FilingName = Annotated[str, typer.Argument(help=FILING_HELP)]

_QUOTE_CHARACTERS = 1200


@app.command()
def filings(
    ticker: Annotated[str | None, typer.Argument(help="Only this company's.")] = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="FILING", help="Store this one, without a run.")
    ] = None,
    remove: Annotated[
        str | None,
        typer.Option(metavar="FILING_ID", help="Withdraw this one: its text and quotes go."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the filings held, store some, or withdraw one."""
    from bot import shapes

    if remove is not None:
        if add or ticker:
            raise BadInput("--remove takes a filing's id, and no ticker or --add. Give it alone.")
        _remove(remove, as_json)
        return
    sources = [filing_source(one) for one in add or ()]

    async def work(desk: "Desk", actor: "Actor") -> "list[Filing]":
        for source in sources:
            await desk.filings.add(actor, source, ticker)
        return await desk.filings.held(actor, ticker)

    held = at_desk(work)
    if as_json:
        emit([shapes.filing(one) for one in held])
        return
    if not held:
        say("No filing is held. Store one with `thesis filings --add FILING`.")
        return
    table(
        ["TICKER", "FORM", "PERIOD END", "COMPANY", "FILE", "ID"],
        [[f.ticker, f.form, f.period_end, f.company, f.name, f.short_id] for f in held],
    )


def _remove(filing_id: str, as_json: bool) -> None:
    from bot import shapes

    done = at_desk(lambda desk, actor: desk.withdrawals.withdraw(actor, filing_id))
    if as_json:
        emit(shapes.withdrawn(done))
        return
    say(f"{done.filing.name} is withdrawn. Its text and quotes are deleted.")
    if done.ended:
        say(f"It ended {count(len(done.ended), 'open run')}: {', '.join(done.ended)}.")
    if done.theses:
        say(f"The states decided in {', '.join(done.theses)} stay.")
    say("Backups, and files already exported or posted in Slack, are not recalled.", dim=True)


@app.command()
def read(
    filing: FilingName,
    text: Annotated[bool, typer.Option("--text", help="Print its whole text.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a filing as Thesis understands it."""
    from bot import shapes

    source = filing_source(filing)
    arrival = at_desk(lambda desk, _: desk.filings.read(source))
    document = arrival.document
    if as_json:
        emit(shapes.document(document))
        return
    if text:
        say(document.text)
        return
    whose = [document.company or "Company not stated", document.ticker, arrival.filing.title]
    say(" · ".join(filter(None, whose)), bold=True)
    for warning in document.warnings:
        say(f"Warning: {warning}")
    origins = Counter(fact.origin for fact in document.facts)
    sources = ", ".join(f"{number:,} from {origin}" for origin, number in origins.items())
    say(f"{count(len(document.text), 'character')}, {count(len(document.tables), 'table')}")
    say(f"{count(len(document.facts), 'fact')}{f': {sources}' if sources else ''}\n")
    table(["OFFSET", "KIND", "SECTION"], [[s.start, s.kind, s.title] for s in document.sections])
    say("\n--text prints the text, and --json every fact as well.", dim=True)


@app.command()
def search(
    filing: FilingName,
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Quote each one.")],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Passages for each query.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Find a filing's best passages for each query."""
    from bot import shapes
    from bot.terminal.views.check import show_passage

    source = filing_source(filing)
    found, degraded = at_desk(lambda desk, _: desk.filings.search(source, queries, top))
    if degraded:
        warn(degraded)
    if as_json:
        emit([{"query": q, "passages": [*map(shapes.passage, ps)]} for q, ps in found])
        return
    for query, passages in found:
        say(query, bold=True)
        for passage in passages:
            show_passage(passage, _QUOTE_CHARACTERS)
            say()
        if not passages:
            say("Nothing matches. Try the filing's own words.\n", 2)
