"""Digests, reminders and word of trouble."""

from collections.abc import Iterator

from bot.slack.blocks import bold, link, pages, prose, section, sections
from bot.slack.delivery.messages import Message, Outgoing, Rank
from bot.slack.views.check import run_key
from core.runs.notice import Notice, NoticeKind

_MARK = {
    NoticeKind.BELIEFS: "🧭",
    NoticeKind.DIGEST: "🗂️",
    NoticeKind.LEVEL: "📍",
    NoticeKind.REMINDER: "⏰",
    NoticeKind.TROUBLE: "⚠️",
    NoticeKind.RECOVERED: "✅",
}


def draw_notice(notice: Notice) -> Iterator[Outgoing]:
    bullet = "• " if len(notice.lines) > 1 else ""
    lines = [bullet + (link(n.url, n.text) if n.url else prose(n.text)) for n in notice.lines]
    title = f"{_MARK.get(notice.kind, '')} {bold(notice.title, 500)}"
    for number, blocks in enumerate(pages([section(title), *sections(lines)])):
        yield Message(
            key=f"notice {notice.key} {number}",
            channel=notice.channel,
            parent=notice.run and run_key(notice.run),
            broadcast=notice.kind is NoticeKind.REMINDER,
            rank=Rank.WATCHED,
            blocks=blocks,
        )
