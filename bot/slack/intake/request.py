"""Slack's many payloads, reduced to one record that holds only what handling it needs."""

import hashlib
import json
import re
from enum import StrEnum
from typing import Any

from pydantic import Field

from bot.slack.client.api import Json
from core.record import Record

_LINK = re.compile(r"<((?:https?://|mailto:)([^|>]*))(?:\|([^>]*))?>")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_WRITTEN_BY_PEOPLE = (None, "file_share", "thread_broadcast")
_CONVERSIONS = ("channel_convert_to_private", "channel_convert_to_public")


class Kind(StrEnum):
    COMMAND = "command"
    MESSAGE = "message"
    CLICK = "click"
    FORM = "form"
    HOME = "home"
    DELETION = "deletion"
    CHANNEL = "channel"
    """Somebody, perhaps the bot, has joined or left it, or it has changed."""


class Identity(Record):
    """The bot, as `auth.test` gives it."""

    user_id: str
    url: str = ""
    """The workspace's address."""
    team_id: str | None = None
    team: str | None = None
    enterprise_id: str | None = None


class SharedFile(Record):
    id: str
    name: str = "the file"
    size: int | None = None
    url: str | None = None
    """None where Slack sent a stub, as it does in shared channels."""
    permalink: str | None = None
    external: bool = False


class Request(Record):
    key: str
    """The same for every delivery of it."""
    kind: Kind
    user: str = ""
    outsider: bool = False
    """Whether the payload fails to show that they are ours. `Actors` has the last word."""
    team: str | None = None
    """Their workspace, where the payload says."""
    shared: bool = False
    """Whether the payload says that another organisation is in the conversation."""
    channel: str | None = None
    channel_private: bool | None = None
    """Where the payload says."""
    name: str = ""
    """Of the action or the form."""
    text: str = ""
    """What was typed, the value of what was clicked, or what a form was opened about."""
    ts: str | None = None
    thread: str | None = None
    addressed: bool = True
    """False for a file that was shared with no word to the bot."""
    files: tuple[SharedFile, ...] = ()
    fields: dict[str, str] = Field(default_factory=dict)
    """By block id. Several choices are joined with spaces."""
    view: str | None = None
    from_home: bool = False
    response_url: str | None = None
    trigger: str | None = Field(default=None, exclude=True)
    """Lasts three seconds, so it is never stored."""

    @property
    def direct(self) -> bool:
        return bool(self.channel and is_direct(self.channel))


def read_request(body: Json, bot: Identity) -> Request | None:
    """The request in a payload. None if it has none, as when people talk to each other."""
    body = json.loads(_SURROGATE.sub("\ufffd", json.dumps(body, ensure_ascii=False)))
    if "event" in body:
        return _event(body, bot)
    # No id is given, but each has a trigger of its own, so only a repeat has the same digest.
    key = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]
    request = Request(key=key, kind=Kind.COMMAND, trigger=body.get("trigger_id"))
    request = request.but(response_url=body.get("response_url"))
    if "command" in body:
        ours = bot.enterprise_id and body.get("enterprise_id") == bot.enterprise_id
        return request.but(
            user=body["user_id"],
            outsider=not ours and _foreign(body.get("team_id"), bot),
            team=body.get("team_id"),
            channel=body.get("channel_id"),
            channel_private=body.get("channel_name") == "privategroup" or None,
            text=_typed(body.get("text") or ""),
        )
    if body.get("type") == "block_actions" and body.get("actions"):
        return _click(_by(request, body, bot), body)
    if body.get("type") == "view_submission":
        return _form(_by(request, body, bot), body["view"])
    return None


def is_direct(channel: str) -> bool:
    """A direct conversation, by its id or by that of the person whom it is with."""
    return channel.startswith(("D", "U", "W"))


def read_file(file: Json) -> SharedFile:
    return SharedFile(
        id=file["id"],
        name=file.get("name") or file.get("title") or "the file",
        size=file.get("size"),
        url=file.get("url_private_download") or file.get("url_private"),
        permalink=file.get("permalink"),
        external=bool(file.get("is_external")),
    )


def form_metadata(channel: str | None, about: str) -> str:
    """A form's `private_metadata`, since a submission does not say where the form was opened."""
    return json.dumps([channel, about])


def _by(request: Request, body: Json, bot: Identity) -> Request:
    # In a shared channel `team` may be the other organisation even when the person is ours.
    user = body["user"]
    team = user.get("team_id") or (body.get("team") or {}).get("id")
    return request.but(user=user["id"], team=team, outsider=_foreign(team, bot))


def _click(request: Request, body: Json) -> Request:
    action, view = body["actions"][0], body.get("view") or {}
    container, message = body.get("container") or {}, body.get("message") or {}
    channel = (body.get("channel") or {}).get("id") or container.get("channel_id")
    return request.but(
        kind=Kind.CLICK,
        name=action.get("action_id", "").partition(":")[0],
        text=_value(action),
        channel=channel or _opened(view)[0],
        thread=_thread(message),
        view=view.get("id"),
        from_home=view.get("type") == "home",
    )


def _thread(message: Json) -> str | None:
    """The thread that a message is a reply in. A thread's first message names itself."""
    return None if message.get("thread_ts") == message.get("ts") else message.get("thread_ts")


def _form(request: Request, view: Json) -> Request:
    values = (view.get("state") or {}).get("values") or {}
    states = {name: state for name, block in values.items() for state in block.values()}
    channel, about = _opened(view)
    return request.but(
        kind=Kind.FORM,
        name=view.get("callback_id", ""),
        text=about,
        channel=channel,
        view=view.get("id"),
        fields={name: _value(state) for name, state in states.items()},
        files=tuple(read_file(f) for state in states.values() for f in state.get("files") or []),
    )


def _opened(view: Json) -> tuple[str | None, str]:
    channel, about = json.loads(view.get("private_metadata") or '[null, ""]')
    return channel, about


def _value(state: Json) -> str:
    chosen: list[Any] = state.get("selected_options") or [state.get("selected_option")]
    values = state.get("selected_users") or [option["value"] for option in chosen if option]
    return " ".join(values) or state.get("selected_conversation") or state.get("value") or ""


def _event(body: Json, bot: Identity) -> Request | None:
    event = body["event"]
    key = body.get("event_id") or json.dumps(event, sort_keys=True)
    channel, subtype = event.get("channel"), event.get("subtype")
    match event.get("type"):
        case "app_home_opened" if event.get("tab", "home") == "home":
            return Request(
                key=key, kind=Kind.HOME, user=event["user"], channel=channel, from_home=True
            )
        case "member_joined_channel" | "member_left_channel" | "channel_unarchive":
            return Request(key=key, kind=Kind.CHANNEL, channel=channel)
        case "message" if subtype in _CONVERSIONS:
            return Request(key=key, kind=Kind.CHANNEL, channel=channel)
        case "message" | "app_mention" if subtype in _WRITTEN_BY_PEOPLE:
            return _message(body, bot)
        case "message" if subtype == "message_deleted":
            return Request(key=key, kind=Kind.DELETION, channel=channel, ts=event["deleted_ts"])
        # A deleted message that has replies is not removed, but changed into this.
        case "message" if (event.get("message") or {}).get("subtype") == "tombstone":
            return Request(key=key, kind=Kind.DELETION, channel=channel, ts=event["message"]["ts"])
    return None


def _message(body: Json, bot: Identity) -> Request | None:
    event = body["event"]
    if event.get("bot_id") or event.get("user") in (None, bot.user_id):
        return None
    mention = rf"<@{re.escape(bot.user_id)}(?:\|[^>]*)?>[:,]?"
    text, mentions = re.subn(mention, " ", event.get("text") or "")
    files, kind = event.get("files") or [], event.get("channel_type")
    direct = kind == "im" or is_direct(event["channel"])
    addressed = bool(mentions) or direct or event["type"] == "app_mention"
    if not (addressed or files):
        return None
    team = event.get("user_team") or event.get("team") or (files and files[0].get("user_team"))
    shared = bool(body.get("is_ext_shared_channel"))
    return Request(
        # A mention can come as both kinds of event, of which only one may carry the files.
        key=f"{event['channel']}:{event['ts']}:{len(files)}",
        kind=Kind.MESSAGE,
        user=event["user"],
        outsider=_foreign(team, bot) if team else shared,
        team=team or None,
        shared=shared,
        channel=event["channel"],
        channel_private=None if kind is None else kind != "channel",
        text=_typed(text) if addressed else "",
        ts=event["ts"],
        thread=event.get("thread_ts"),
        addressed=addressed,
        files=tuple(map(read_file, files)),
    )


def _foreign(team: str | None, bot: Identity) -> bool:
    return bool(team and bot.team_id) and team not in (bot.team_id, bot.enterprise_id)


def _typed(text: str) -> str:
    """What the person typed, before Slack made links of it (BRK.B looks like a domain)."""
    text = _LINK.sub(lambda link: link[3] if link[3] == link[2] else link[1], text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()
