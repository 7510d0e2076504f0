"""Commands that write the team's beliefs, and ask them why."""

import secrets
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.terminal.output import COLOURS, AsJson, emit, say, table, warn
from bot.terminal.session import at_desk, read_file, write_file
from core.text.wording import count

if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.beliefs.exposure import Exposure
    from core.beliefs.graph import Beliefs
    from core.beliefs.pathway import Pathway, Reading
    from core.beliefs.proposal import Suggestion
    from core.desk.beliefs import Added
    from core.desk.desk import Desk
    from core.theses.access import Actor

app = typer.Typer()
beliefs = typer.Typer(help="Write the team's principles and the links between its beliefs.")
app.add_typer(beliefs, name="beliefs")

Name = Annotated[str, typer.Argument(metavar="ID", help="A principle's id, or THESIS/CLAIM.")]
Earlier = Annotated[int | None, typer.Option("--version", help="An earlier version.", metavar="N")]


@app.command()
def why(
    query: Annotated[list[str], typer.Argument(help="A question, a ticker or a belief's id.")],
    hard: Annotated[bool, typer.Option("--hard", help="Never keep two that contradict.")] = False,
    top: Annotated[
        int | None, typer.Option(help="Up to N beliefs, however faint. Else 8.", metavar="N")
    ] = None,
    ticker: Annotated[str | None, typer.Option(help="Whose figures to show.", metavar="T")] = None,
    chart: Annotated[Path | None, typer.Option(help="Draw it here.", metavar="PNG")] = None,
    as_json: AsJson = False,
) -> None:
    """Answer with a chain of the team's beliefs, and what was cancelled."""
    from core.beliefs.pathway import TOP
    from core.beliefs.shapes import pathway_data
    from core.theses.ids import clean_ticker

    question, company = " ".join(query), clean_ticker(ticker) if ticker else None
    found = at_desk(
        lambda desk, actor: desk.beliefs.why(
            actor, question, ticker=company, hard=hard, top=TOP if top is None else top
        )
    )
    shown = found if top else found.in_short()
    if chart:
        from core.beliefs.picture import picture

        write_file(chart, picture(shown))
    return emit(pathway_data(found)) if as_json else _print_pathway(shown)


@beliefs.command()
def add(
    file: Annotated[Path, typer.Argument(help="Principles and links, in YAML or JSON.")],
    as_json: AsJson = False,
) -> None:
    """Add a beliefs file. It adds and rewords, and removes nothing."""
    from core.beliefs.file import read_beliefs

    _add(read_beliefs(read_file(file), str(file)), as_json)


@beliefs.command()
def believe(
    text: Annotated[list[str], typer.Argument(help="One sentence.")],
    domain: Annotated[list[str] | None, typer.Option(help="Such as value or macro.")] = None,
    anchor: Annotated[bool, typer.Option("--anchor", help="Weigh it in every question.")] = False,
    measure: Annotated[str | None, typer.Option(help="A figure to show beside it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add one principle."""
    from core.beliefs.file import new_principle
    from core.beliefs.graph import Beliefs

    principle = new_principle(" ".join(text), domain or (), anchor=anchor, measure=measure)
    _add(Beliefs(principles=(principle,)), as_json)


@beliefs.command()
def starter(as_json: AsJson = False) -> None:
    """Load the starter set of principles, with their contradictions."""
    _report(at_desk(lambda desk, actor: desk.beliefs.load_starter(actor)), as_json)


@beliefs.command()
def link(
    source: Name,
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="Such as supports or contradicts.")],
    target: Name,
    weight: Annotated[float, typer.Option(help="Above 0, and at most 1.")] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Link two beliefs."""
    from core.beliefs.file import new_link
    from core.beliefs.graph import Beliefs

    _add(Beliefs(links=(new_link(source, kind, target, weight),)), as_json)


@beliefs.command()
def remove(
    name: Name,
    other: Annotated[str | None, typer.Argument(help="Remove only the link to this.")] = None,
    as_json: AsJson = False,
) -> None:
    """Remove a principle, or the link between two beliefs. Earlier versions keep it."""
    _report(at_desk(lambda desk, actor: desk.beliefs.remove(actor, name, other)), as_json)


@beliefs.command("list")
def list_(version: Earlier = None, as_json: AsJson = False) -> None:
    """List the principles."""
    from core.beliefs.file import as_data

    view = at_desk(lambda desk, actor: desk.beliefs.view(actor, version))
    held = view.visible
    if as_json:
        return emit({"version": view.version} | as_data(held))
    if not held.principles and not held.links:
        return say("There are no principles yet. `thesis beliefs starter` loads a set.")
    totals = f"{count(len(held.principles), 'principle')} · {count(len(held.links), 'link')}"
    say(f"Version {view.version} · {totals}", bold=True)
    return table(
        ["ID", "DOMAINS", "LINKS", "TEXT"],
        [
            [
                one.id + " (anchor)" * one.anchor,
                ", ".join(one.domains),
                len(view.graph.around(one.id)),
                one.text,
            ]
            for one in held.principles
        ],
    )


@beliefs.command()
def export(version: Earlier = None, as_json: AsJson = False) -> None:
    """Print the beliefs file."""
    from core.beliefs.file import as_data, write_beliefs

    held = at_desk(lambda desk, actor: desk.beliefs.view(actor, version)).visible
    return emit(as_data(held)) if as_json else typer.echo(write_beliefs(held).encode(), nl=False)


@beliefs.command()
def history(as_json: AsJson = False) -> None:
    """List the versions."""
    revisions = at_desk(lambda desk, actor: desk.beliefs.revisions(actor))
    if as_json:
        return emit([one.model_dump(mode="json") for one in revisions])
    rows = [[r.number, f"{r.at:%Y-%m-%d %H:%M} UTC", r.author, r.summary] for r in revisions]
    return table(["VERSION", "WHEN", "WHO", "WHAT"], rows) if rows else say("Nothing is saved yet.")


@beliefs.command()
def links(
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Suggest links for a belief or a thesis.")
    ] = None,
    accept: Annotated[
        list[str] | None, typer.Option(help="Make this link.", metavar="N[=TYPE]")
    ] = None,
    dismiss: Annotated[list[str] | None, typer.Option(help="Drop this one.", metavar="N")] = None,
    as_json: AsJson = False,
) -> None:
    """List or decide the suggested links. None counts until it is accepted."""
    from core.beliefs.graph import link_type
    from core.beliefs.shapes import suggestion_data
    from core.desk.beliefs_links import LinkChoice

    chosen = [one.partition("=") for one in accept or ()]
    choices = [
        LinkChoice(number, True, link_type(kind) if kind else None) for number, _, kind in chosen
    ]
    choices += [LinkChoice(number, False) for number in dismiss or ()]

    async def work(desk: "Desk", actor: "Actor") -> "list[Suggestion]":
        await desk.links.decide_all(actor, choices)
        if name:
            proposal = await desk.links.suggest(actor, [name], secrets.token_hex(8))
            return list(proposal.suggestions) if proposal else []
        return await desk.links.undecided(actor)

    waiting = at_desk(work)
    if as_json:
        return emit([suggestion_data(one) for one in waiting])
    if choices:
        say(f"{len(chosen)} linked, {len(choices) - len(chosen)} dismissed.", bold=True)
    return _print_suggestions(waiting) if waiting else say("No suggested link is waiting.")


def _add(given: "Beliefs", as_json: bool) -> None:
    async def work(desk: "Desk", actor: "Actor") -> "tuple[Added, Sequence[Suggestion]]":
        added = await desk.beliefs.add(actor, given)
        proposal = await desk.links.suggest_for_principles(actor, added, f"version {added.version}")
        return added, proposal.suggestions if proposal else ()

    added, suggestions = at_desk(work)
    _report(added, as_json, suggestions)


def _report(added: "Added", as_json: bool, suggestions: "Sequence[Suggestion]" = ()) -> None:
    from core.beliefs.shapes import suggestion_data

    if as_json:
        shape: dict[str, Any] = added.model_dump(include={"version", "changed", "summary"})
        shape["principles"] = [one.id for one in added.principles]
        return emit(shape | {"suggestions": [suggestion_data(one) for one in suggestions]})
    if not added.changed:
        return say(f"Nothing changed. The beliefs stay at version {added.version}.")
    named = f" ({added.saved[0]})" if len(added.saved) == 1 else ""
    say(f"Beliefs version {added.version}: {added.summary}{named}.", bold=True)
    return _print_suggestions(suggestions) if suggestions else None


def _print_suggestions(suggestions: "Sequence[Suggestion]") -> None:
    say("\nSuggested links. None counts until you accept it.")
    for one in suggestions:
        say(f"\n{one.id}. {one.source.id} {one.type.label if one.type else '…?'} {one.target.id}")
        say(f"{one.source.line}\n{one.target.line}", 3, dim=True)
        if one.shared:
            say(f"Both rest on {one.shared}.", 3)
    first = suggestions[0]
    example = first.id if first.type else f"{first.id}=supports"
    say(f"\nNext: thesis beliefs links --accept {example}, or --dismiss {first.id}")


def _print_pathway(found: "Pathway") -> None:
    if found.is_empty:
        say("\n".join(found.notes))
        return
    say(found.question, bold=True)
    say(" ".join(filter(None, [found.understood, found.gist])), dim=True)
    for depth, step in found.without_repeats().outline():
        node, margin = step.node, 3 * min(depth, 5)
        state = f" · {node.status.label}" if node.status else ""
        lead = "↳ " if depth else "\n● "
        say(lead + node.line, margin, fg=COLOURS.get(node.status or ""))
        say(
            f"{node.id} · {step.origin} · activation {step.activation:.2f}{state}",
            margin + 2,
            dim=True,
        )
        _print_readings(step.readings, margin + 2)
    if found.cancelled:
        say("\nCancelled", bold=True)
    for one in found.cancelled:
        say(f"✗ {one.node.line}", fg="red")
        say(f"{one.node.id} · {one.reason}", 2, dim=True)
        _print_readings(one.readings, 2)
    for clash in found.tensions:
        say(f"\nBoth stand, though {clash.source} contradicts {clash.target}.", fg="yellow")
    if found.set_aside:
        ids = ", ".join(node.id for node in found.set_aside)
        say(f"\nLeft out, as about the opposite move: {ids}", dim=True)
    _print_exposure(found.exposure)
    for note in (*found.notes, *found.exposure.notes):
        warn(note)


def _print_exposure(exposure: "Exposure") -> None:
    if exposure.lines:
        say("\nExposed", bold=True)
    for one in exposure.lines:
        colour = {"trips": "red", "against": "yellow", "for": "green"}.get(one.effect)
        say(f"{one.ticker} {one.kind}: {one.text}", fg=colour)
        say(f"{one.verdict}. {one.standing}", 2)
    if exposure.assumptions:
        say(f"\nAssumed: {' '.join(exposure.assumptions)}", dim=True)


def _print_readings(readings: "Sequence[Reading]", margin: int) -> None:
    for source, group in groupby(readings, lambda one: one.source):
        say("\n".join(map(str, group)), margin, fg="cyan")
        say(source, margin, dim=True)
