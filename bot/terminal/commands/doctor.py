"""Checks that Thesis is set up to run, and says what to do where it is not."""

import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import typer

from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk
from core.errors import BadInput, NotFound, OutsideFailure, ThesisError

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.theses.access import Actor

app = typer.Typer()

_LOW_DISK_BYTES = 200 * 1024**2
# Any listed company would do: the answer shows that EDGAR accepts our User-Agent.
_A_TICKER = "IBM"


class Finding(NamedTuple):
    name: str
    ok: bool
    message: str


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the settings, tokens, scopes, model and data folder."""
    findings, unset = at_desk(_examine)
    problems = [finding for finding in findings if not finding.ok]
    if as_json:
        emit({"ok": not problems, "checks": [finding._asdict() for finding in findings]})
    else:
        for name, ok, message in findings:
            say(f"{'ok  ' if ok else 'FAIL'}  {name}: {message}", fg=None if ok else "red")
    if problems:
        kind = BadInput if unset else OutsideFailure
        raise kind(f"{problems[0].name}: {problems[0].message}")


async def _examine(desk: "Desk", actor: "Actor") -> tuple[list[Finding], bool]:
    """The findings, and whether a setting is mistyped or there is nothing to serve."""
    from bot.slack.client.diagnosis import diagnose
    from core.logs import redact

    settings = desk.settings
    mistakes = [Finding("Settings", not one.fatal, one.message) for one in settings.mistakes()]
    if not all(one.ok for one in mistakes):
        return mistakes, True  # The services would only refuse them, and not say why.
    findings = [*mistakes, await _tried("Data folder", _data_folder, desk)]
    if settings.wants_slack or not settings.serves_without_slack:
        findings += [Finding(*one) for one in await diagnose(settings)]
    else:
        findings.append(Finding("Slack", True, "Off. SLACK_BOT_TOKEN is not set."))
    for name, examine in (("Model", _model), ("Search", _search), ("EDGAR", _edgar)):
        findings.append(await _tried(name, examine, desk))
    cleaned = [one._replace(message=redact(one.message, settings.secrets())) for one in findings]
    return cleaned, not (settings.slack_bot_token or settings.serves_without_slack)


async def _tried(name: str, examine: "Callable[[Desk], Awaitable[str]]", desk: "Desk") -> Finding:
    try:
        return Finding(name, True, await examine(desk))
    except ThesisError as error:
        return Finding(name, False, str(error))


async def _data_folder(desk: "Desk") -> str:
    await desk.db.must_be_sound()
    home = desk.store.home
    free = shutil.disk_usage(home).free
    if free < _LOW_DISK_BYTES:
        raise OutsideFailure(f"The disk of {home} has {free >> 20} MB free. Make room on it.")
    return f"{home}, with {free / 1024**3:,.0f} GB free."


async def _model(desk: "Desk") -> str:
    if desk.bench.model is None:
        return "Off, so qualitative claims go to a person. THESIS_MODEL turns it on."
    await desk.bench.model.ping()
    return f"{desk.bench.model.name} answers in a schema."


async def _search(desk: "Desk") -> str:
    embedder = desk.bench.embedder
    try:
        await desk.bench.workers.run(lambda: embedder.embed(["gross margin"]))
    except OutsideFailure as failure:
        if embedder.remote:
            raise
        return f"By keyword alone. {failure}"
    return f"By keyword and by {embedder.name}."


async def _edgar(desk: "Desk") -> str:
    if desk.bench.edgar is None:
        return "Off, so filings have to be uploaded. SEC_USER_AGENT turns it on."
    with suppress(NotFound):
        await desk.bench.edgar.company(_A_TICKER)
    return "It answers."
