"""What the outbox can be asked for. Asking twice under one key changes it or does nothing."""

from enum import IntEnum

from pydantic import Field

from bot.slack.blocks import Block, clip, first_words, fit
from core.record import Record

SAID_ONCE = ("reply ", "working ", "notice ", "refused ")
"""How the keys begin of messages that are never edited, and so need not be remembered for long.

A run's are not among them: a reason or a withdrawal redraws it at any age, and a message that
was forgotten would be posted again.
"""


class Rank(IntEnum):
    """The order within a channel."""

    ANSWER = 0
    CARD = 1
    WATCHED = 2
    """The watcher's cards, which wait for people's."""
    EVIDENCE = 3
    FILE = 4


class Content(Record):
    blocks: list[Block]
    text: str = ""
    """Markup for notifications. By default the first block's."""

    def arguments(self) -> Block:
        text = clip(self.text, 1000) or first_words(self.blocks)
        return {"text": text, "blocks": fit(self.blocks)}


class Message(Content):
    """A message that everyone in the channel sees."""

    key: str
    channel: str
    """A channel, or a user for their direct messages."""
    parent: str | None = None
    """The key of the message in whose thread it goes."""
    thread: str | None = None
    """Or the `ts` of somebody's message."""
    after: str | None = Field(default=None, exclude=True)
    """The key of a file in that thread which it speaks of, and so has to wait for."""
    broadcast: bool = False
    """Whether a reply shows in the channel as well."""
    rank: Rank = Rank.CARD
    owner: str | None = None
    """Who to tell if Slack refuses it."""
    keep: bool = Field(default=False, exclude=True)
    """Whether to post it again if it is deleted."""
    delay: float = Field(default=0, exclude=True)
    """Seconds that an edit may wait for a later one to replace it."""
    minor: bool = Field(default=False, exclude=True)
    """Whether an edit only shows progress, and so gives way to others when Slack's limit nears."""


class Whisper(Content):
    """A reply that one person sees."""

    key: str
    user: str
    channel: str | None = None
    thread: str | None = None
    response_url: str | None = None
    fallback: str | None = None
    """A channel to show it in, if it cannot be sent as a direct message."""


class Upload(Record):
    key: str
    channel: str
    parent: str | None = None
    thread: str | None = None
    after: str | None = None
    """The key of a reply in that thread, which it should not overtake."""
    owner: str | None = None
    promised: bool = True
    """Whether its thread says that it is coming, and so has to be told if Slack refuses it."""
    name: str
    title: str
    data: bytes | None = Field(default=None, exclude=True)
    recipe: tuple[str, ...] = ()
    """In place of `data`: a name in the registry's FILES and its arguments, made when it is due."""
    keep: bool = Field(default=False, exclude=True)


Outgoing = Message | Whisper | Upload
