"""Asks Slack for what a payload left out: a mention's files, and the names of channels."""

import re

from bot.slack.client.api import Json, SlackApi, SlackFailure
from bot.slack.client.directory import Directory
from bot.slack.intake.request import Request, message_key, read_file

NAMELESS_CHANNEL = re.compile(r"<#(\w+)\|?>")

# A form has to open within three seconds of the command.
_PATIENCE = 1.0
_MOST_CHANNELS = 20


async def with_its_files(api: SlackApi, request: Request) -> Request | None:
    """The mention as its `message` event gives it, if its `app_mention` left out files."""
    try:
        thread = await api.ask(
            "conversations.replies",
            channel=request.channel,
            ts=request.ts,
            limit="1",
            patience=_PATIENCE,
        )
    except SlackFailure:
        return None
    said: Json = next((m for m in thread.get("messages") or [] if m.get("ts") == request.ts), {})
    if files := tuple(map(read_file, said.get("files") or [])):
        key = message_key(request.channel or "", said["ts"], len(files))
        return request.but(key=key, files=files, may_lack_files=False)
    return None


async def with_channel_names(api: SlackApi, directory: Directory, request: Request) -> str:
    """Its text, with `#name` for each `<#C123>` whose name the person may know."""
    names = {}
    for channel in list(dict.fromkeys(NAMELESS_CHANNEL.findall(request.text)))[:_MOST_CHANNELS]:
        try:
            reply = await api.ask("conversations.info", channel=channel, patience=_PATIENCE)
        except SlackFailure:
            continue
        info = reply.get("channel") or {}
        known = not info.get("is_private") or await directory.is_member(request.user, channel)
        if known and info.get("name"):
            names[channel] = f"#{info['name']}"
    return NAMELESS_CHANNEL.sub(lambda link: names.get(link[1], link[0]), request.text)
