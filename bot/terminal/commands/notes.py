"""The command that attaches the desk's own evidence to a thesis."""

from typing import Annotated

import typer

from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk
from core.errors import BadInput

app = typer.Typer()


@app.command()
def note(
    thesis: Annotated[
        str | None, typer.Argument(metavar="ID", help="A thesis's id or ticker.")
    ] = None,
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT")] = None,
    claim: Annotated[str | None, typer.Option(help="The id of a claim or a trigger.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="NOTE", help="Withdraw this note.")] = None,
    as_json: AsJson = False,
) -> None:
    """Attach the desk's own evidence to a thesis. It changes no state."""
    from bot import shapes

    if remove and not (words or claim):
        found = at_desk(lambda desk, actor: desk.notes.withdraw(actor, remove))
        shape, news = shapes.withdrawn_note(found), "is withdrawn"
    elif thesis and words and not remove:
        found = at_desk(lambda desk, actor: desk.notes.add(actor, thesis, " ".join(words), claim))
        shape, news = (
            shapes.note(found),
            f"is on {found.thesis}: {found.line or 'the whole thesis'}",
        )
    else:
        raise BadInput("Write `thesis note ID TEXT`, or `thesis note --remove NOTE`.")
    if as_json:
        emit(shape)
    else:
        say(f"Note {found.id} {news}.")
