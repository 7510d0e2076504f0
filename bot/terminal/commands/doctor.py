"""Checks that Thesis is set up to run, and says what to do where it is not."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

import typer

from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk
from core.errors import BadInput, OutsideFailure, ThesisError

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.theses.access import Actor

app = typer.Typer()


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

    settings, upkeep = desk.settings, desk.upkeep
    mistakes = [Finding("Settings", not one.fatal, one.message) for one in settings.mistakes()]
    if not all(one.ok for one in mistakes):
        return mistakes, True  # The services would only refuse them, and not say why.
    findings = [*mistakes, await _tried("Data folder", upkeep.examine_data_folder)]
    if settings.wants_slack or not settings.serves_without_slack:
        findings += [Finding(*one) for one in await diagnose(settings)]
    else:
        findings.append(Finding("Slack", True, "Off. SLACK_BOT_TOKEN is not set."))
    findings += [
        await _tried("Model", upkeep.examine_model),
        await _tried("Search", upkeep.examine_search),
        await _tried("EDGAR", upkeep.examine_edgar),
    ]
    cleaned = [one._replace(message=redact(one.message, settings.secrets())) for one in findings]
    return cleaned, not (settings.slack_bot_token or settings.serves_without_slack)


async def _tried(name: str, examine: Callable[[], Awaitable[str]]) -> Finding:
    try:
        return Finding(name, True, await examine())
    except ThesisError as error:
        return Finding(name, False, str(error))
