"""Slack's many payloads, reduced to one record that holds only what handling it needs."""

import hashlib
import json
import re
from enum import StrEnum
from typing import Any

from pydantic import Field

from bot.slack.client.api import Json
from core.record import Record

_LINK = re.compile(r"<((?:https?://|mailto:|tel:)([^|>]*))(?:\|([^>]*))?>")
# Slack makes a link of #macro if there is a channel of that name.
_CHANNEL = re.compile(r"<#\w+\|([^>]+)>")
_CHECK = re.compile(r"\W*(?:\w+\W+){0,3}?check\b", re.IGNORECASE)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_WRITTEN_BY_PEOPLE = (None, "file_share", "thread_broadcast")
# Each is the type of an event, or the subtype of a message.
_CHANNEL_CHANGES = {
    "member_joined_channel",
    "member_left_channel",
    "channel_unarchive",
    "group_unarchive",
    "channel_convert_to_private",
    "channel_convert_to_public",
    "channel_posting_permissions",
}


class Kind(StrEnum):
    COMMAND = "command"
    MESSAGE = "message"
    CLICK = "click"
    FORM = "form"
    SHORTCUT = "shortcut"
    """Chosen from a message's menu."""
    HOME = "home"
    DELETION = "deletion"
    CHANNEL = "channel"
    """Somebody, perhaps the bot, has joined or left it, or it has changed."""
    INVITATION = "invitation"
    """The bot has joined the channel."""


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
    user: str | None = None
    """Who uploaded it."""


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
    said_by: str | None = None
    """Who wrote the message that a shortcut was used on. `text` is that message's."""
    ts: str | None = None
    thread: str | None = None
    addressed: bool = True
    """False for a file that was shared with no word to the bot."""
    files: tuple[SharedFile, ...] = ()
    may_lack_files: bool = False
    """An `app_mention` can come without the files of its message."""
    fields: dict[str, str] = Field(default_factory=dict)
    """By block id. Several choices are joined with spaces."""
    clicked: str | None = None
    """The `ts` of the message whose button it was."""
    view: str | None = None
    from_home: bool = False
    response_url: str | None = None
    trigger: str | None = Field(default=None, exclude=True)
    """Lasts three seconds, so it is never stored."""

    @property
    def direct(self) -> bool:
        return bool(self.channel and is_direct(self.channel))

    @property
    def works_anywhere(self) -> bool:
        """Whether it can come from a conversation that the bot is not in."""
        return self.kind in (Kind.COMMAND, Kind.SHORTCUT)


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
    if body.get("type") == "message_action":
        return _shortcut(_by(request, body, bot), body)
    return None


def is_direct(channel: str) -> bool:
    """A direct conversation, by its id or by that of the person whom it is with."""
    return channel.startswith(("D", "U", "W"))


def message_key(channel: str, ts: str, files: int) -> str:
    """A mention can come as two kinds of event, of which only one may carry the files."""
    return f"{channel}:{ts}:{files}"


def read_file(file: Json) -> SharedFile:
    return SharedFile(
        id=file["id"],
        name=file.get("name") or file.get("title") or "the file",
        size=file.get("size"),
        url=file.get("url_private_download") or file.get("url_private"),
        permalink=file.get("permalink"),
        external=bool(file.get("is_external")),
        user=file.get("user"),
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
        clicked=container.get("message_ts"),
        view=view.get("id"),
        from_home=view.get("type") == "home",
    )


def _shortcut(request: Request, body: Json) -> Request:
    message = body.get("message") or {}
    return request.but(
        kind=Kind.SHORTCUT,
        name=body.get("callback_id", ""),
        text=_typed(message.get("text") or ""),
        said_by=message.get("user"),
        channel=(body.get("channel") or {}).get("id"),
        thread=_thread(message),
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
    kind = event.get("type")
    if kind == "member_joined_channel" and event.get("user") == bot.user_id:
        inviter = event.get("inviter") or ""
        return Request(key=key, kind=Kind.INVITATION, channel=channel, user=inviter)
    if _CHANNEL_CHANGES & {kind, subtype}:
        return Request(key=key, kind=Kind.CHANNEL, channel=channel)
    if kind == "app_home_opened" and event.get("tab", "home") == "home":
        return Request(key=key, kind=Kind.HOME, user=event["user"], channel=channel, from_home=True)
    if deleted := _deleted(event):
        return Request(key=key, kind=Kind.DELETION, channel=channel, ts=deleted)
    said = _newly_said(event, bot)
    return _message(said, bool(body.get("is_ext_shared_channel")), bot) if said else None


def _deleted(event: Json) -> str | None:
    """The `ts` of a deleted message. One that has replies is changed into a tombstone."""
    changed = event.get("message") or {}
    return changed["ts"] if changed.get("subtype") == "tombstone" else event.get("deleted_ts")


def _newly_said(event: Json, bot: Identity) -> Json | None:
    """The message that a person has just written, or has edited so that it mentions the bot."""
    if event.get("subtype") == "message_changed":
        before, after = (event.get(name) or {} for name in ("previous_message", "message"))
        if _without_mention(before, bot)[1] or not _without_mention(after, bot)[1]:
            return None
        event = after | {"type": "message", "channel": event["channel"]}
        if is_direct(event["channel"]):  # It was answered without the mention.
            return None
    elif event.get("edited") or event.get("type") not in ("message", "app_mention"):
        return None  # An edit's `app_mention` does not say whether the mention is new.
    by_a_person = not event.get("bot_id") and event.get("user") not in (None, bot.user_id)
    return event if by_a_person and event.get("subtype") in _WRITTEN_BY_PEOPLE else None


def said_in(message: Json, bot: Identity) -> tuple[str, bool]:
    """What was typed in a message of a channel's history, and whether it mentions the bot."""
    text, mentions = _without_mention(message, bot)
    return _typed(text), bool(mentions)


def _without_mention(message: Json, bot: Identity) -> tuple[str, int]:
    """Its text without mentions of the bot, and how many it had."""
    return re.subn(rf"<@{re.escape(bot.user_id)}(?:\|[^>]*)?>[:,]?", " ", message.get("text") or "")


def _message(event: Json, shared: bool, bot: Identity) -> Request | None:
    text, mentions = _without_mention(event, bot)
    files, kind = event.get("files") or [], event.get("channel_type")
    mention = event["type"] == "app_mention"
    addressed = any((mentions, mention, kind == "im", is_direct(event["channel"])))
    if not (addressed or files):
        return None
    team, key = _team(event), message_key(event["channel"], event["ts"], len(files))
    return Request(
        key=key if addressed else f"{key} unaddressed",  # An edit may yet add the mention.
        kind=Kind.MESSAGE,
        user=event["user"],
        outsider=_foreign(team, bot) if team else shared,
        team=team,
        shared=shared,
        channel=event["channel"],
        channel_private=None if kind is None else kind != "channel",
        text=_typed(text) if addressed else "",
        ts=event["ts"],
        thread=_thread(event),
        addressed=addressed,
        files=tuple(map(read_file, files)),
        may_lack_files=mention and not files,
    )


def _team(message: Json) -> str | None:
    """The writer's workspace. An upload may give it only on the file."""
    file: Json = next(iter(message.get("files") or []), {})
    return message.get("user_team") or message.get("team") or file.get("user_team")


def _foreign(team: str | None, bot: Identity) -> bool:
    return bool(team and bot.team_id) and team not in (bot.team_id, bot.enterprise_id)


def _typed(text: str) -> str:
    """What the person typed, before Slack made links of it (BRK.B looks like a domain).

    Words that carry a link stay words, except after `check`, which needs the address.
    """
    wants_address = _CHECK.match(text)

    def unlinked(link: re.Match[str]) -> str:
        address, bare, words = link.groups()
        if not address.startswith("http"):
            return words or bare
        return address if not words or (wants_address and words != bare) else words

    text = _CHANNEL.sub(r"#\1", _LINK.sub(unlinked, text))
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()
