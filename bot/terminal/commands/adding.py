"""The command that brings a thesis in."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.output import AsJson, emit, say, warn
from bot.terminal.session import at_desk, thesis_file

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.desk.drafts import Reading
    from core.desk.theses import Saved
    from core.theses.access import Actor

app = typer.Typer()


@app.command()
def add(
    file: Annotated[Path, typer.Argument(help="A thesis in YAML or JSON.")],
    as_json: AsJson = False,
) -> None:
    """Add a thesis file, or its next version."""
    from bot import shapes

    thesis = thesis_file(file)

    async def work(desk: "Desk", actor: "Actor") -> "tuple[Saved, list[Reading]]":
        saved = await desk.theses.add(actor, thesis)
        return saved, await desk.drafts.readings(actor, saved.holding.thesis)

    saved, readings = at_desk(work)
    for warning in saved.warnings:
        warn(warning)
    if as_json:
        read_as = {one.claim.id: [line.read_as for line in one.lines] for one in readings}
        why = {one.claim.id: [line.why for line in one.lines] for one in readings}
        extra = {
            "changed": saved.changed,
            "warnings": saved.warnings,
            "read_as": read_as,
            "not_read": why,
        }
        emit(shapes.version(saved.holding.head) | extra)
        return
    name, number = saved.holding.id, saved.holding.head.number
    say(
        f"{name} is {'saved as' if saved.changed else 'unchanged, at'} version {number}.", bold=True
    )
    for one in readings:
        for place, (text, line) in enumerate(zip(one.claim.texts, one.lines, strict=True)):
            say(f"Wrong if: {text}" if place else f"\n{text}  [{one.claim.id}]", 2 if place else 0)
            say(f"Read as: {line.read_as or f'left to a reader. {line.why}'}", 4, dim=True)
    say(f"\nNext: thesis check {name} FILING")
