"""The whole job on a fictional company, in a scratch folder."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.output import interactive, say
from bot.terminal.session import at_desk, filing_source
from core.errors import OutsideFailure

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.runs.run import Run
    from core.settings import Settings
    from core.theses.access import Actor

app = typer.Typer()

SAMPLE = Path(__file__).parent.parent / "sample" / "demo"


@app.command()
def demo(
    yes: Annotated[bool, typer.Option("--yes", help="Approve every verdict unasked.")] = False,
) -> None:
    """Try Thesis on a fictional company, with no key."""
    from core.settings import Settings

    say("Quillfeather Instruments is a fictional company, and its filings are made up.", dim=True)
    say("The first check downloads a 23 MB embedding model, if it can.\n", dim=True)
    with tempfile.TemporaryDirectory(prefix="thesis-demo-") as scratch:
        # Defaults alone: none of the user's keys, models or data.
        _demonstrate(Settings.model_construct(thesis_home=Path(scratch)), yes)
    say("\nThe scratch folder is gone. To go on, copy the sample thesis and make it your own:")
    say(f"{SAMPLE / 'thesis.yaml'}\nthesis check my-thesis.yaml FILING", 2)


def _demonstrate(settings: "Settings", yes: bool) -> None:
    from bot.terminal.prompting import ask_for_choices
    from bot.terminal.views.check import show_decisions, show_findings
    from core.runs.review import Rest

    async def check(desk: "Desk", actor: "Actor") -> "Run":
        found = await desk.imports.read(actor, (SAMPLE / "thesis.yaml").read_bytes(), "thesis.yaml")
        (saved,) = await desk.imports.add(actor, found)
        await desk.filings.add(actor, filing_source(str(SAMPLE / "release-q1.html")))
        filing = filing_source(str(SAMPLE / "release-q2.html"))
        started = await desk.checks.start(actor, saved.holding.id, filing)
        return await desk.settle(started.run.id)

    run = at_desk(check, settings)
    if run.error:
        raise OutsideFailure(run.error)
    asking = interactive() and not yes
    choices = ask_for_choices(run) if asking else []
    if not asking:
        show_findings(run)
    if not (asking or yes):
        say("\nThere is no terminal to ask on. `thesis demo --yes` approves the verdicts.")
        return

    async def review(desk: "Desk", actor: "Actor") -> "Run":
        await desk.reviews.decide(actor, run.id, choices, Rest.APPROVE if yes else Rest.REJECT)
        return await desk.settle(run.id)

    say()
    show_decisions(at_desk(review, settings))
