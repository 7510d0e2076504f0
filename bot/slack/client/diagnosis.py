"""Checks of the tokens and scopes, for start-up and for `thesis doctor`."""

import json
from collections import Counter

import aiohttp

from bot.slack import blocks
from bot.slack.client.api import TIMEOUT, InDoubt, Refused, SlackApi, SlackFailure
from bot.slack.intake.request import Identity
from core.errors import BadInput, OutsideFailure, ThesisError
from core.settings import Settings

SCOPES = {
    "commands": "/thesis",
    "chat:write": "cards and replies",
    "files:read": "uploaded filings",
    "files:write": "charts and exports",
    "channels:history": "mentions and uploads in channels",
    "groups:history": "mentions and uploads in private channels",
    "im:history": "direct messages",
    "channels:read": "who is in a channel",
    "groups:read": "who is in a private channel",
}
"""What Thesis cannot work without, and what each is needed for."""
OPTIONAL_SCOPES = {
    "users:read": "telling guests and a sister workspace's people from others",
    "app_mentions:read": "answering the mention that invites Thesis to a channel",
}
"""The rest of what manifest.yml asks for."""

_PATIENCE = 5
_REINSTALL = "Paste manifest.yml into its App Manifest, and reinstall it."
_BOT_TOKEN = "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page."
_APP_TOKEN = (
    "On the app's Basic Information page, make an app-level token (xapp-…) with connections:write."
)


def bot_token(settings: Settings) -> str:
    if settings.slack_bot_token is None:
        raise BadInput(f"SLACK_BOT_TOKEN is not set. {_BOT_TOKEN}")
    if not settings.slack_api_url.startswith(("https://", "http://")):
        raise BadInput("SLACK_API_URL is not a web address. Unset it to use Slack itself.")
    return settings.slack_bot_token.get_secret_value().strip()


def app_token(settings: Settings) -> str | None:
    """None if requests are to come over HTTP."""
    if settings.slack_app_token:
        return settings.slack_app_token.get_secret_value().strip()
    if settings.slack_signing_secret:
        return None
    raise BadInput(f"SLACK_APP_TOKEN is not set. {_APP_TOKEN} For HTTP, set SLACK_SIGNING_SECRET.")


async def identify(api: SlackApi) -> Identity:
    reply = await _try_token(api, "auth.test", "SLACK_BOT_TOKEN", _BOT_TOKEN)
    if not reply.get("user_id"):
        raise BadInput(f"SLACK_BOT_TOKEN is not a bot's token. {_BOT_TOKEN}")
    return Identity.model_validate(reply)


async def socket_address(api: SlackApi, token: str) -> str:
    as_app = SlackApi(api.session, api.client.base_url, token, api.errors)
    reply = await _try_token(as_app, "apps.connections.open", "SLACK_APP_TOKEN", _APP_TOKEN)
    return str(reply["url"])


def missing_scopes(api: SlackApi) -> str | None:
    """What to do about the needed scopes that the token lacks. None if it has them all."""
    needs = _lacking(api, SCOPES)
    return f"The app lacks {needs}. {_REINSTALL}" if needs else None


def _lacking(api: SlackApi, scopes: dict[str, str]) -> str:
    return ", ".join(f"{scope} (for {use})" for scope, use in scopes.items() if api.lacks(scope))


async def diagnose(settings: Settings) -> list[tuple[str, bool, str]]:
    """Each check's name, whether it passed, and what was found or what to do."""
    try:
        token = bot_token(settings)
    except BadInput as error:
        return [("Slack bot token", False, str(error))]
    async with aiohttp.ClientSession(timeout=TIMEOUT, trust_env=True) as session:
        api = SlackApi(session, settings.slack_api_url, token, Counter())
        return [*await _check_bot(api), await _check_delivery(api, settings)]


async def _check_bot(api: SlackApi) -> list[tuple[str, bool, str]]:
    try:
        bot = await identify(api)
    except ThesisError as error:
        return [("Slack bot token", False, str(error))]
    missing = missing_scopes(api)
    granted = "All are granted." if api.scopes else "Slack did not list them."
    if more := _lacking(api, OPTIONAL_SCOPES):
        granted = f"The app has those that it needs. A reinstall would add {more}. {_REINSTALL}"
    return [
        ("Slack bot token", True, f"Signed in to {bot.team or bot.team_id} as {bot.user_id}."),
        ("Slack scopes", not missing, missing or granted),
        ("Slack cards", *await _check_card(api)),
    ]


async def _check_card(api: SlackApi) -> tuple[bool, str]:
    """Have Slack validate a card, which posts nothing."""
    try:
        await api.ask("blocks.validate", blocks=json.dumps(_sample_card()), patience=_PATIENCE)
    except SlackFailure as failure:
        if not (isinstance(failure, Refused) and failure.code == "invalid_blocks"):
            cause = failure.code if isinstance(failure, Refused) else "no answer"
            return True, f"Not checked: Slack would not validate a sample card ({cause})."
        errors = failure.reply.get("errors") or []
        faults = "; ".join(f"{one.get('pointer')}: {one.get('message')}" for one in errors[:3])
        return False, f"Slack refuses a sample card ({faults or failure.code}). Upgrade Thesis."
    return True, "Slack accepts a sample card."


def _sample_card() -> list[blocks.Block]:
    """Each kind of block and control that a check's messages use."""
    states = [blocks.option("Supported", "supported"), blocks.option("Weakened", "weakened")]
    cancel = blocks.button("Cancel", "cancel", "sample")
    return [
        blocks.section(blocks.bold("Margins hold"), accessory=blocks.overflow("one", states)),
        blocks.section(blocks.quoted(blocks.escape("R&D was <5% of sales."))),
        blocks.context(blocks.link("https://www.sec.gov/", "10-Q")),
        blocks.actions(
            blocks.button("Approve", "approve", "sample", "primary"),
            blocks.select("Set state", "state", states),
            blocks.confirmed(cancel, "Cancel the check?", "Nothing is saved.", "Yes", "No"),
        ),
    ]


async def _check_delivery(api: SlackApi, settings: Settings) -> tuple[str, bool, str]:
    try:
        if (token := app_token(settings)) is None:
            return "Slack signing secret", True, "Set. Requests are taken at /slack/events."
        await socket_address(api, token)
    except ThesisError as error:
        return "Slack app token", False, str(error)
    return "Slack app token", True, "Socket Mode can connect."


async def _try_token(api: SlackApi, method: str, name: str, step: str) -> dict[str, object]:
    if not (api.token.isascii() and api.token.isprintable()):
        raise BadInput(f"{name} has characters that no token has. {step}")
    try:
        return await api.ask(method, patience=_PATIENCE)
    except Refused as refused:
        raise BadInput(f"Slack refused {name} ({refused.code}). {step}") from None
    except InDoubt:
        raise OutsideFailure(
            "Slack could not be reached. Check the network, and SLACK_API_URL if it is set."
        ) from None
