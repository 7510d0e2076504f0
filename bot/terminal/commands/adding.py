"""The command that brings a thesis in."""

from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.output import AsJson, emit, interactive, say, warn
from bot.terminal.session import at_desk, read_file

if TYPE_CHECKING:
    from bot.shapes import Json
    from core.desk.desk import Desk
    from core.desk.replay import Backtest
    from core.desk.theses import Saved
    from core.theses.access import Actor
    from core.theses.documents.found import Found

app = typer.Typer()

_PLACES = {"c": "claim", "t": "trigger", "n": "neither"}
_MOST_LEFT_OUT, _WIDEST_LEFT_OUT = 30, 100


@app.command()
def add(
    file: Annotated[
        Path,
        typer.Argument(help="A thesis in YAML, JSON, Markdown, text, Word, PDF, CSV or Excel."),
    ],
    ticker: Annotated[
        str | None, typer.Option(metavar="T", help="The company, if the document does not say.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it, and save nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a thesis from a file or a document, or its next version."""
    data = read_file(file)

    async def work(desk: "Desk", actor: "Actor") -> "list[tuple[Found, Saved, Backtest]]":
        import asyncio

        found = await desk.imports.read(actor, data, str(file), ticker)
        if interactive() and not as_json:
            found = [_asked_about(one) for one in found]
        saved = await desk.imports.add(actor, found, dry_run=dry_run)
        if interactive() and not (as_json or dry_run):
            saved = [await _with_its_groups(desk, actor, one) for one in saved]
        past = await asyncio.gather(*(desk.history.on_saving(actor, one) for one in saved))
        return list(zip(found, saved, past, strict=True))

    added = at_desk(work)
    for found, saved, _ in added:
        for warning in (*found.warnings, *saved.warnings):
            warn(warning)
    if as_json:
        shown = [_as_json(*one) for one in added]
        emit(shown if len(shown) > 1 else shown[0])
        return
    for found, saved, backtest in added:
        _show(saved, backtest, dry_run)
        _show_left_out(found.left_out)
        say()
    name = added[0][1].holding.id
    for _, saved, _ in () if dry_run else added:
        for group in saved.holding.head.watches.unnamed_groups:
            say(f"To say who they are: thesis group {saved.holding.id} {quote(group)} TICKER…")
    say("Nothing was saved." if dry_run else f"Next: thesis check {name} FILING")


def _asked_about(found: "Found") -> "Found":
    """With what only the person at the terminal can say."""
    from core.theses.ids import clean_ticker

    if not found.ticker and (found.lines or found.doubts):
        found = found.but(ticker=clean_ticker(typer.prompt("Which ticker is it about?")))
    for text in found.doubts:
        say(f"\n{text}")
        answer = ""
        while answer not in _PLACES:
            answer = typer.prompt("  a [c]laim, a [t]rigger, or [n]either").strip().lower()[:1]
        found = found.answered(text, _PLACES[answer])
    return found


async def _with_its_groups(desk: "Desk", actor: "Actor", saved: "Saved") -> "Saved":
    from core.errors import BadInput

    for name in saved.holding.head.watches.unnamed_groups:
        asked = f"Who is meant by “{name}”? Give their tickers, or nothing to skip"
        while tickers := typer.prompt(asked, default="", show_default=False).strip():
            try:
                saved = await desk.lines.name_group(actor, saved.holding.id, name, tickers)
                break
            except BadInput as error:
                warn(str(error))
    return saved


def _as_json(found: "Found", saved: "Saved", backtest: "Backtest") -> "Json":
    from bot import shapes

    head = saved.holding.head
    watches = {claim.id: head.watches.of(claim) for claim in head.thesis.claims}
    return shapes.added(found, saved, backtest) | {
        "read_as": {claim: [one.read_as for one in its] for claim, its in watches.items()},
        "not_read": {
            claim: [None if one.read_as else one.why for one in its]
            for claim, its in watches.items()
        },
    }


def _show(saved: "Saved", backtest: "Backtest", dry_run: bool) -> None:
    from bot.terminal.views.thesis import show_thesis

    holding = saved.holding
    state = "is unchanged, at" if not saved.changed else "would be" if dry_run else "is saved as"
    say(f"{holding.id} {state} version {holding.head.number}.", bold=True)
    show_thesis(holding.head, backtest)


def _show_left_out(texts: list[str]) -> None:
    if texts:
        say("\nLeft out:", bold=True)
    for text in texts[:_MOST_LEFT_OUT]:
        say(text[:_WIDEST_LEFT_OUT] + "…" * (len(text) > _WIDEST_LEFT_OUT), 2, dim=True)
    if len(texts) > _MOST_LEFT_OUT:
        say(f"And {len(texts) - _MOST_LEFT_OUT:,} more. --json lists them all.", 2)
