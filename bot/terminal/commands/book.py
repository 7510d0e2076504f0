"""Commands that show and look after theses."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.output import COLOURS, AsJson, emit, say, table
from bot.terminal.session import at_desk
from core.errors import BadInput

if TYPE_CHECKING:
    from core.desk.book import Position
    from core.desk.desk import Desk
    from core.runs.breach import Breach
    from core.theses.access import Actor
    from core.theses.holding import Holding
    from core.theses.note import Note
    from core.theses.version import Version

app = typer.Typer()

ThesisId = Annotated[str, typer.Argument(metavar="ID", help="A thesis's id or ticker.")]


@app.command("list")
def list_(
    archived: Annotated[bool, typer.Option("--archived", help="Archived ones too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the theses: pending breaches first, and then worst first."""
    from bot import shapes

    positions = at_desk(lambda desk, actor: desk.book.listing(actor, archived=archived))
    positions.sort(key=lambda one: (one.urgency, one.holding.head.worst.rank))
    if as_json:
        emit([shapes.position(one) for one in positions])
        return
    if not positions:
        say("There is no thesis yet. Add one with `thesis add FILE`, or try `thesis demo`.")
        return
    for position in positions:
        _show_pending(position.holding.id, position.pending)
    table(["ID", "TICKER", "VERSION", "STATES", "", "TITLE"], [_row(one) for one in positions])


def _show_pending(thesis: str, pending: "Sequence[Breach]") -> None:
    if not pending:
        return
    runs = ", ".join(dict.fromkeys(f"`thesis review {one.run}`" for one in pending))
    say(f"{thesis} · pending review: {runs}", bold=True)
    for one in pending:
        said = f"● {'trigger ' * one.line.is_trigger}{one.state.label}: {one.line.text}"
        say(f"{said} · {one.level}" if one.level else said, 2, fg=COLOURS.get(one.state))
    say()


def _row(position: "Position") -> list[object]:
    from bot.cards import counted_states

    holding = position.holding
    tally = [f"{said} (pending)" for _, said in counted_states(b.state for b in position.pending)]
    tally += [said for _, said in counted_states(map(holding.head.state, position.settled))]
    kept = "archived" if holding.archived else "watched" if holding.watched else ""
    states = ", ".join(tally)
    return [holding.id, holding.ticker, holding.head.number, states, kept, holding.thesis.title]


@app.command()
def show(
    thesis: ThesisId,
    version: Annotated[int | None, typer.Option(help="An earlier version.", metavar="N")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a thesis and where each line stands."""
    from bot import shapes
    from bot.terminal.views.thesis import show_thesis

    async def work(desk: "Desk", actor: "Actor") -> "tuple[Version, list[Note], Sequence[Breach]]":
        found = await desk.theses.version(actor, thesis, version)
        notes = await desk.notes.on(actor, found.thesis.id)
        return found, notes, await desk.book.pending(actor, found)

    shown, notes, pending = at_desk(work)
    if as_json:
        emit(shapes.noted_version(shown, notes))
        return
    own = shown.thesis
    say(f"{own.id} · {own.ticker} · {own.title} · version {shown.number}", bold=True)
    _show_pending(own.id, pending)
    show_thesis(shown, notes=notes)


@app.command()
def history(thesis: ThesisId, as_json: AsJson = False) -> None:
    """Show each version: what changed, who approved it, on what evidence."""
    from bot import shapes
    from bot.cards import counted_lines

    revisions = at_desk(lambda desk, actor: desk.theses.revisions(actor, thesis))
    if as_json:
        emit([shapes.revision(one) for one in revisions])
        return
    for one in revisions:
        version = one.version
        how = f"review of run {version.run}" if version.run else f"written by {version.author}"
        say(
            f"Version {version.number} · {version.created_at:%Y-%m-%d %H:%M} UTC · {how}", bold=True
        )
        for gone in one.withdrawals:
            say(f"A source was withdrawn by {gone.by}, {gone.at:%Y-%m-%d %H:%M} UTC.", 2)
        if version.number == 1:
            say(counted_lines(change.claim for change in one.changes), 2)
            continue
        for change in one.changes:
            line, trigger = change.claim, " (trigger)" * change.claim.is_trigger
            if change.standing is None:
                say(f"{change.kind.capitalize()}{trigger}: {line.text}", 2)
                continue
            before, after = map(line.state, (change.before, change.after))
            move = f"{before.label} → " if change.kind == "moved" else "still "
            say(f"{move}{after.label}{trigger}: {line.text}", 2, fg=COLOURS.get(after))
            by = f"{change.standing.filing.title} · approved by {change.standing.decided_by}"
            say(f"{change.standing.explanation}\n{by}", 4, dim=True)


@app.command()
def export(
    thesis: ThesisId,
    log: Annotated[bool, typer.Option("--log", help="The decision log, as CSV.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the thesis file, or the decision log."""
    from core.theses.file import as_data, write_thesis

    if log:
        text = at_desk(lambda desk, actor: desk.history.decision_log(actor, thesis))
        if as_json:
            emit({"csv": text})
        else:
            typer.echo(text.encode(), nl=False)
        return
    own = at_desk(lambda desk, actor: desk.theses.find(actor, thesis)).thesis
    if as_json:
        emit(as_data(own))
    else:
        typer.echo(write_thesis(own).encode(), nl=False)


@app.command()
def reviewers(
    thesis: ThesisId,
    people: Annotated[
        list[str] | None,
        typer.Argument(help="Slack user ids, or `everyone` for the channel's members."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show or set who decides on a thesis in Slack."""

    async def work(desk: "Desk", actor: "Actor") -> "Holding":
        holding = await desk.theses.find(actor, thesis)
        if not people:
            return holding
        named = [] if people == ["everyone"] else people
        if not all(re.fullmatch(r"[UW][A-Z0-9]+", one) for one in named):
            raise BadInput("Give Slack user ids, such as U012AB3CD, or the one word `everyone`.")
        return await desk.theses.set_reviewers(
            actor, holding.id, named, independent=holding.independent
        )

    holding = at_desk(work)
    who = ", ".join(holding.reviewers) or "the members of its channel"
    report(holding, as_json, f"is reviewed by {who}")


@app.command()
def archive(thesis: ThesisId, as_json: AsJson = False) -> None:
    """Take a thesis off the book. Its history stays."""
    holding = at_desk(lambda desk, actor: desk.theses.archive(actor, thesis))
    report(holding, as_json, f"is archived. `thesis restore {holding.id}` brings it back")


@app.command()
def restore(thesis: ThesisId, as_json: AsJson = False) -> None:
    """Put an archived thesis back."""
    holding = at_desk(lambda desk, actor: desk.theses.archive(actor, thesis, archived=False))
    report(holding, as_json, "is back on the book")


def report(holding: "Holding", as_json: bool, news: str) -> None:
    from bot import shapes

    if as_json:
        emit(shapes.holding(holding))
    else:
        say(f"{holding.id} {news}.")
