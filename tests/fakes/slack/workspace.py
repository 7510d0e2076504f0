"""What a Slack workspace holds: channels, messages, files and views."""

import asyncio
import html
import itertools
import time
from contextlib import suppress
from dataclasses import dataclass, field

from tests.fakes.slack.limits import walk

TEAM, APP, BOT, BOT_USER = "T0FUND", "A0THESIS", "B0THESIS", "U0THESIS"
ENTERPRISE, SISTER = "E0GROUP", "T0SISTER"
"""An Enterprise Grid organisation, and its other workspace."""
BOT_TOKEN, APP_TOKEN = "xoxb-fake-bot-token", "xapp-fake-app-token"
SIGNING_SECRET, VERIFICATION_TOKEN = "fake-signing-secret", "fake-verification-token"


class Surface:
    """Something drawn with blocks."""

    content: dict

    @property
    def blocks(self):
        return self.content.get("blocks") or []

    @property
    def text(self):
        """What a reader sees, without what is inside closed menus and dialogs."""
        parts = list(walk(self.blocks))
        dialogs = [part["confirm"] for part in parts if "action_id" in part and "confirm" in part]
        hidden = {
            id(option["text"])
            for part in parts
            if part.get("type") in ("static_select", "overflow")
            for option in part["options"]
        } | {id(part) for part in walk(dialogs)}
        shown = [p["text"] for p in parts if isinstance(p.get("text"), str) and id(p) not in hidden]
        text = "\n".join(shown) or self.content.get("text") or ""
        return html.unescape(text).replace("\xa0", " ")

    @property
    def controls(self):
        """The label, block and element of each button and menu."""
        found = []
        for block in self.blocks:
            elements = block["elements"] if block["type"] == "actions" else [block.get("accessory")]
            for element in filter(None, elements):
                label = element.get("text") or element.get("placeholder") or {"text": "⋯"}
                found.append((label["text"], block, element))
        return found

    @property
    def buttons(self):
        return [label for label, _, _ in self.controls]

    def __repr__(self):
        return f"<{self.text!r}>"


@dataclass(repr=False, eq=False)
class Message(Surface):
    channel: str
    ts: str
    user: str
    content: dict
    thread_ts: str | None = None
    only_for: str | None = None
    """The one person who sees it, if it is ephemeral."""
    files: list = field(default_factory=list)
    edits: int = 0

    @property
    def key(self):
        """The key in its metadata, by which a doubled message can be told."""
        return (self.content.get("metadata") or {}).get("event_payload", {}).get("key")


@dataclass(repr=False, eq=False)
class View(Surface):
    id: str
    user: str
    content: dict
    open: bool = True
    typed: dict = field(default_factory=dict)
    """By block id. Slack keeps it while the block's id stays the same."""
    errors: dict = field(default_factory=dict)

    @property
    def inputs(self):
        return {block["label"]["text"]: block for block in self.blocks if block["type"] == "input"}

    def value(self, label):
        block = self.inputs[label]
        return self.typed.get(block["block_id"], block["element"].get("initial_value"))


@dataclass
class Account:
    id: str
    team: str = TEAM
    guest: str | None = None
    """A guest of a "single" channel, or of "several"."""


@dataclass
class Channel:
    id: str
    members: set
    private: bool = False
    shared: bool = False
    """With another organisation, by Slack Connect."""
    archived: bool = False
    refusal: str | None = None
    """The error that the app's posts and files get, such as a read-only channel's."""
    messages: list = field(default_factory=list)

    @property
    def kind(self):
        return "im" if self.id.startswith("D") else "group" if self.private else "channel"


@dataclass
class File:
    id: str
    name: str
    data: bytes
    user: str | None = None
    sign_in: bool = False
    """Downloading it ends at the sign-in page, as with a token that lacks files:read."""
    stub: bool = False
    """Events name it only by id, as in a channel shared with another organisation."""
    external: bool = False
    cut_short: bool = False
    gate: asyncio.Event | None = None
    """Its download waits until this is set."""
    shared: bool = False


class Workspace:
    def __init__(self):
        self.url = ""
        self.patience = 60
        """Seconds after which waiting for the app fails the test."""
        self.enterprise = None
        """Set it to ENTERPRISE, before the app starts, for a workspace of an organisation."""
        self.accounts = {}
        self.channels = {}
        self.files = {}
        self.file_refusal = None
        """The error that sharing a file gets, such as `file_uploads_disabled`."""
        self.views = {}
        self.homes = {}
        self.ephemerals = []
        self.triggers = {}
        self.response_urls = {}
        self.violations = []
        """Whatever the app did that Slack would refuse, or that would ping a channel."""
        self._numbers = itertools.count(1)
        self._last_ts = 0
        self._changed = asyncio.Event()

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):07d}"

    def new_ts(self):
        self._last_ts = max(self._last_ts + 1, int(time.time() * 1e6))
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06d}"

    def changed(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait_for(self, condition, timeout=None):
        """The first true value of `condition()`."""
        deadline = time.monotonic() + (timeout or self.patience)
        while not (value := condition()):
            if self.violations or time.monotonic() > deadline:
                said = [m for channel in self.channels.values() for m in channel.messages]
                shown = "\n".join(f"{m!r:.400}" for m in [*said[-20:], *self.ephemerals[-5:]])
                raise AssertionError(f"{self.violations or 'Waited in vain'}. Slack has:\n{shown}")
            with suppress(TimeoutError):
                async with asyncio.timeout(0.05):
                    await self._changed.wait()
        return value

    def account(self, user):
        return self.accounts.get(user) or Account(user)

    def is_ours(self, team):
        return team == TEAM or (team == SISTER and bool(self.enterprise))

    def dm(self, user):
        name, shared = "D" + user[1:], not self.is_ours(self.account(user).team)
        return self.channels.setdefault(name, Channel(name, {user, BOT_USER}, True, shared))

    def add_file(self, name, data, **traits):
        file = File(self.new_id("F"), name, data, **traits)
        self.files[file.id] = file
        return file

    def describe(self, file):
        address = f"{self.url}/files-pri/{file.id}"
        return {
            "id": file.id,
            "name": file.name,
            "title": file.name,
            "user": file.user,
            "size": len(file.data),
            "mimetype": "text/plain",
            "filetype": file.name.rpartition(".")[2],
            "is_external": file.external,
            "url_private": address,
            "url_private_download": address,
            "permalink": f"{self.url}/files/{file.id}",
        }

    def find(self, channel, ts):
        return next((m for m in reversed(self.channels[channel].messages) if m.ts == ts), None)

    def posted(self, channel):
        """The app's messages at the top level of a channel."""
        messages = self.channels[channel].messages
        return [m for m in messages if m.user == BOT_USER and m.thread_ts is None]

    def thread(self, parent):
        """The app's replies to a message."""
        messages = self.channels[parent.channel].messages
        return [m for m in messages if m.user == BOT_USER and m.thread_ts == parent.ts]

    def delete(self, message):
        self.channels[message.channel].messages.remove(message)

    async def message(self, channel, *words, button=None, timeout=None):
        """Wait for the app's latest top-level message that has all the words, and the button."""

        def fits(message):
            text = message.text
            return all(w in text for w in words) and button in (None, *message.buttons)

        def latest():
            return next(filter(fits, reversed(self.posted(channel))), None)

        return await self.wait_for(latest, timeout)

    async def reply(self, parent, *words):
        """Wait for the app's reply that has all the words."""
        return await self.wait_for(
            lambda: next((m for m in self.thread(parent) if all(w in m.text for w in words)), None)
        )

    def doubled(self):
        """The keys of messages that are in Slack more than once."""
        keys = [m.key for channel in self.channels.values() for m in channel.messages if m.key]
        seen = set()
        return [key for key in keys if key in seen or seen.add(key)]
