"""Digests, reminders, weekly notes and word of trouble."""

from collections.abc import Iterator
from itertools import groupby

from bot.slack.blocks import bold, link, pages, prose, section, sections
from bot.slack.delivery.messages import Message, Outgoing, Rank
from bot.slack.views.check import run_key
from core.runs.notice import Notice, NoticeKind

_MARK = {
    NoticeKind.BELIEFS: "🧭",
    NoticeKind.DIGEST: "🗂️",
    NoticeKind.LEVEL: "📍",
    NoticeKind.REMINDER: "⏰",
    NoticeKind.WEEKLY: "🗓️",
    NoticeKind.TROUBLE: "⚠️",
    NoticeKind.RECOVERED: "✅",
}


def draw_notice(notice: Notice) -> Iterator[Outgoing]:
    bullet = "• " if len(notice.lines) > 1 else ""
    title = f"{_MARK.get(notice.kind, '')} {bold(notice.title, 500)}"
    body = [section(title)]
    for heading, lines in groupby(notice.lines, lambda line: line.heading):
        texts = [bullet + (link(n.url, n.text) if n.url else prose(n.text)) for n in lines]
        body += sections([bold(heading), *texts] if heading else texts)
    for number, blocks in enumerate(pages(body)):
        yield Message(
            key=f"notice {notice.key} {number}",
            channel=notice.channel,
            parent=notice.run and run_key(notice.run),
            broadcast=notice.kind is NoticeKind.REMINDER,
            rank=Rank.WATCHED,
            blocks=blocks,
        )
