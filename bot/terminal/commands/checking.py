"""Commands that start, review and list runs."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.commands.book import ThesisId, report
from bot.terminal.output import AsJson, emit, interactive, say, table, warn
from bot.terminal.session import at_desk, filing_source, is_file, read_file
from core.errors import BadInput, OutsideFailure, VersionConflict

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.runs.review import Rest
    from core.runs.run import Run
    from core.theses.access import Actor
    from core.theses.holding import Holding

app = typer.Typer()

RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id.")]
_PATH = re.compile(r"(?i)[/\\].{3}|\.(ya?ml|json|md|txt|docx|pdf|csv|xlsx)$")
FILING_HELP = "A path, an accession number or an EDGAR address."


def _claims(help_text: str, *names: str, metavar: str = "CLAIM") -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(*names, help=help_text, metavar=metavar)
    return option


@app.command()
def check(
    thesis: Annotated[
        str, typer.Argument(help="An id, or a thesis file or document to add first.")
    ],
    filing: Annotated[str | None, typer.Argument(help=f"{FILING_HELP} Else the newest.")] = None,
    baseline: Annotated[
        list[str] | None, typer.Option(metavar="FILING", help="Compare with this filing.")
    ] = None,
    prices: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Daily closes, in place of Yahoo's.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Take another company's filing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check a thesis against a filing."""
    is_path = is_file(thesis) or _PATH.search(thesis)
    written = read_file(Path(thesis)) if is_path else None
    source = filing_source(filing) if filing is not None else None
    baselines = [filing_source(one) for one in baseline or ()]
    closes = read_file(prices) if prices else None

    async def work(desk: "Desk", actor: "Actor") -> "Run":
        from bot.terminal.progress import progress, settled
        from core.desk.filings import Upload

        file = Upload(closes, prices.name) if prices and closes is not None else None
        name = thesis
        if written is not None:
            name = await _added(desk, actor, written, thesis)
        with progress() as show:
            show("Reading the filing")
            started = await desk.checks.start(
                actor, name, source, baselines=baselines, prices=file, force=force
            )
        if started.already_open:
            run = started.run.id
            warn(f"Run {run} is already open on this filing. To start afresh: thesis cancel {run}")
        return await settled(desk, actor, started.run)

    conclude(at_desk(work), as_json)


async def _added(desk: "Desk", actor: "Actor", data: bytes, name: str) -> str:
    """Add the file's one thesis, and return its id."""
    found, *others = await desk.imports.read(actor, data, name)
    if others or not found.ticker:
        trouble = "is about several companies" if others else "names no company"
        raise BadInput(f"{name} {trouble}. Run `thesis add` on it, and check the thesis by its id.")
    (saved,) = await desk.imports.add(actor, [found], keep_edits=True)
    for warning in (*found.warnings, *(saved.warnings if saved.changed else ())):
        warn(warning)
    return saved.holding.id


@app.command()
def review(
    run: RunId,
    approve: Annotated[list[str] | None, _claims("Approve its verdict.")] = None,
    reject: Annotated[list[str] | None, _claims("Reject its verdict.")] = None,
    set_: Annotated[
        list[str] | None,
        _claims("Set its state; a trigger's to met or not_met.", "--set", metavar="CLAIM=STATE"),
    ] = None,
    skip: Annotated[list[str] | None, _claims("Leave it as it is.")] = None,
    approve_all: Annotated[
        bool, typer.Option("--approve-all", help="Approve the open verdicts; skip the unknown.")
    ] = False,
    approve_rest: Annotated[
        bool,
        typer.Option(
            "--approve-rest", help="The same, but leave open new evidence on a falsifier."
        ),
    ] = False,
    reject_all: Annotated[
        bool, typer.Option("--reject-all", help="Reject the open verdicts; skip the unknown.")
    ] = False,
    reason: Annotated[
        list[str] | None, _claims("Say why it was decided so.", metavar="CLAIM=TEXT")
    ] = None,
    request_changes: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Send a memo back for a new draft.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Decide a run's cards. With no option, asks about each."""
    from bot.terminal.prompting import ask_for_choices
    from core.runs.review import choices_of
    from core.theses.thesis import read_state

    rest = _rest(approve_all, approve_rest, reject_all)
    states = [(claim, read_state(state)) for claim, state in _pairs(set_, "--set", "STATE")]
    choices = choices_of(approve or (), reject or (), skip or (), states)
    reasons = _pairs(reason, "--reason", "TEXT")
    if request_changes is not None and (choices or rest or reasons):
        raise BadInput("--request-changes makes a new draft, so it goes alone. Decide on that one.")
    if not (choices or rest or reasons) and request_changes is None:
        waiting = at_desk(lambda desk, actor: desk.runs.get(actor, run))
        if as_json or waiting.memo or not (interactive() and waiting.pending):
            print_run(waiting, as_json)
            return
        choices = ask_for_choices(waiting)

    async def work(desk: "Desk", actor: "Actor") -> "Run":
        found = await desk.settle((await desk.runs.get(actor, run)).id)
        if request_changes is not None:
            await desk.memos.request_changes(actor, found.id, request_changes)
            return await desk.settle(found.id)
        return await desk.reviews.review(
            actor, found.id, choices, rest, dict(reasons), keep_news=approve_rest
        )

    conclude(at_desk(work), as_json, cards=False)


def _rest(approve_all: bool, approve_rest: bool, reject_all: bool) -> "Rest | None":
    from core.runs.review import Rest

    flags = {
        "--approve-all": approve_all,
        "--approve-rest": approve_rest,
        "--reject-all": reject_all,
    }
    given = [flag for flag, is_given in flags.items() if is_given]
    if len(given) > 1:
        raise BadInput(f"{' and '.join(given)} contradict each other. Give one.")
    return Rest.REJECT if reject_all else Rest.APPROVE if given else None


@app.command()
def recheck(run: RunId, as_json: AsJson = False) -> None:
    """Take up a run that conflicted or failed, keeping its decisions."""

    async def work(desk: "Desk", actor: "Actor") -> "Run":
        return await desk.settle((await desk.checks.recheck(actor, run)).run.id)

    conclude(at_desk(work), as_json)


@app.command()
def runs(
    run: Annotated[str | None, typer.Argument(help="Show this one whole.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the runs, newest first, or show one."""
    from bot import shapes

    if run is not None:
        print_run(at_desk(lambda desk, actor: desk.runs.get(actor, run)), as_json)
        return
    briefs = at_desk(lambda desk, actor: desk.runs.briefs(actor))
    if as_json:
        emit([shapes.brief(one) for one in briefs])
        return
    if not briefs:
        say("There is no run yet. Start one with `thesis check THESIS FILING`.")
        return
    table(
        ["RUN", "STARTED (UTC)", "THESIS", "OF", "STATE", "OPEN CARDS"],
        [
            [
                one.id,
                f"{one.created_at:%Y-%m-%d %H:%M}",
                one.thesis or one.ticker,
                one.filing.title if one.filing and one.kind == "check" else one.kind,
                one.state.label,
                one.pending or "",
            ]
            for one in briefs
        ],
    )


@app.command()
def cancel(run: RunId, as_json: AsJson = False) -> None:
    """End a run without saving anything."""
    cancelled = at_desk(lambda desk, actor: desk.reviews.cancel(actor, run, wait=True))
    print_run(cancelled, as_json, cards=False)


@app.command()
def watch(thesis: ThesisId, as_json: AsJson = False) -> None:
    """Follow a thesis's company on EDGAR, and its price at each close, from now on."""

    async def work(desk: "Desk", actor: "Actor") -> "tuple[Holding, str]":
        holding = await desk.watching.watch(actor, thesis)
        return holding, await desk.watching.what_is_checked(holding)

    holding, what = at_desk(work)
    report(holding, as_json, f"is watched. `thesis serve` or `thesis poll` checks {what}")


@app.command()
def unwatch(thesis: ThesisId, as_json: AsJson = False) -> None:
    """Stop following a thesis's company."""
    holding = at_desk(lambda desk, actor: desk.watching.unwatch(actor, thesis))
    report(holding, as_json, "is no longer watched")


@app.command()
def poll(as_json: AsJson = False) -> None:
    """Look at EDGAR and the last closes once, and check whatever is new."""
    from bot import shapes

    async def work(desk: "Desk", actor: "Actor") -> "list[Run]":
        started = await desk.watching.poll(warn)
        for one in started:
            await desk.settle(one.id)
        return [await desk.runs.get(actor, one.id) for one in started]

    found = at_desk(work)
    if as_json:
        emit([shapes.run(one) for one in found])
        return
    for one in found:
        print_run(one, as_json)
        say()
    if not found:
        say("Nothing new.")


def print_run(run: "Run", as_json: bool, *, cards: bool = True) -> None:
    from bot import shapes
    from bot.terminal.views.check import show_decisions, show_run
    from bot.terminal.views.memo import show_memo

    if as_json:
        emit(shapes.run(run))
    elif run.memo:
        show_memo(run, run.memo, cards=cards)
    elif cards:
        show_run(run)
    else:
        show_decisions(run)


def conclude(run: "Run", as_json: bool, *, cards: bool = True) -> None:
    """Print a run that this command has moved, and end with the status that it calls for."""
    from core.runs.run import RunState

    print_run(run, as_json, cards=cards)
    if run.state is RunState.VERSION_CONFLICT:
        step = (
            f"Its decisions went to run {run.replaced_by}; decide there."
            if run.replaced_by
            else f"`thesis recheck {run.id}` keeps the decisions that still apply."
        )
        raise VersionConflict(f"{run.thesis} has changed since version {run.base_version}. {step}")
    if run.state is RunState.FAILED:
        raise OutsideFailure(f"Run {run.id} failed. {run.error}")


def _pairs(given: list[str] | None, option: str, value: str) -> list[tuple[str, str]]:
    pairs = [one.partition("=") for one in given or ()]
    if not all(claim.strip() and text.strip() for claim, _, text in pairs):
        raise BadInput(f"{option} needs a claim and a value. Write {option} CLAIM={value}.")
    return [(claim.strip(), text.strip()) for claim, _, text in pairs]
