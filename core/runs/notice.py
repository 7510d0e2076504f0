"""Something to tell a channel that is not part of a run's own messages."""

from enum import StrEnum

from core.record import Record


class NoticeKind(StrEnum):
    DIGEST = "digest"
    REMINDER = "reminder"
    WEEKLY = "weekly"
    TROUBLE = "trouble"
    RECOVERED = "recovered"
    BELIEFS = "beliefs"
    LEVEL = "level"


class Line(Record):
    text: str
    """Plain text, not markup."""
    url: str | None = None
    heading: str | None = None
    """What it and its neighbours are listed under."""


class Notice(Record):
    key: str
    """Names what it is about, so that it is told once however often it is raised."""
    kind: NoticeKind
    channel: str
    title: str
    lines: tuple[Line, ...] = ()
    run: str | None = None
    """The run under whose summary it belongs."""
    drawn_from: tuple[str, ...] = ()
    """The runs whose figures it may repeat. Its lines go if a source of one is withdrawn."""
