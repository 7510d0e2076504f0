"""Digests, reminders, weekly notes and word of trouble."""

from collections.abc import Iterator
from itertools import groupby

from bot.slack.blocks import bold, link, pages, prose, section, sections
from bot.slack.delivery.messages import Message, Outgoing, Rank
from bot.slack.views.check import run_key
from core.runs.notice import Notice, NoticeKind
from core.runs.run import Run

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


def undrawn(run: Run, channel: str) -> Message:
    """For a run that cannot be drawn whole, since what is missing may be what broke."""
    said = (
        f"⚠️ Thesis hit a fault of its own, and cannot show all of run `{run.id}` of "
        f"{bold(run.ticker)}. `thesis runs {run.id} --json` at the terminal has its findings."
    )
    return Message(key=run_key(run.id, "undrawn"), channel=channel, blocks=[section(said)])
