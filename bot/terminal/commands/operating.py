"""Commands for whoever runs the server."""

from pathlib import Path
from typing import Annotated

import typer

from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk
from core.text.wording import count

app = typer.Typer()


@app.command()
def serve() -> None:
    """Run the Slack bot, the watcher and the HTTP routes."""
    from bot.server import serve
    from core.settings import load_settings

    serve(load_settings())


@app.command()
def backup(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    as_json: AsJson = False,
) -> None:
    """Copy the data folder, even while serving."""
    folder = folder.expanduser().absolute()
    files = at_desk(lambda desk, _: desk.upkeep.back_up(folder))
    if as_json:
        emit({"folder": str(folder), "files": files})
        return
    say(f"Copied the records and {count(files, 'file')} to {folder}.")
    say("To restore, point THESIS_HOME at that folder or at a copy of it.")
