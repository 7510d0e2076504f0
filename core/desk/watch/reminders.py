"""Reminding a channel of a review that has waited 1 and 3 days. Then the weekly note lists it."""

from calendar import SATURDAY
from datetime import datetime

from core.runs.notice import Line, Notice, NoticeKind
from core.runs.run import RunBrief
from core.store.store import Store
from core.workflows.visible import visible_in

WEEKLY_AFTER_DAYS = 7


async def post_reminders(store: Store, at: datetime) -> None:
    """Never at a weekend. Those that were missed then, or during downtime, come as one."""
    if at.weekday() >= SATURDAY:
        return
    async with store.transaction():
        for brief in await store.runs.briefs(only_open=True):
            days = (at - brief.created_at).days
            if brief.pending and brief.channel and 1 <= days < WEEKLY_AFTER_DAYS:
                shown = (await visible_in(store, brief.channel)).brief(brief)
                await store.notices.add(_reminder(shown, brief.channel, days))


def how_long_waiting(brief: RunBrief, days: int) -> str:
    waiting = "1 decision has" if brief.pending == 1 else f"{brief.pending} decisions have"
    subject = f"{brief.ticker} {brief.filing.title}" if brief.filing else brief.ticker
    return f"{subject}: {waiting} waited {'a day' if days == 1 else f'{days} days'}"


def _reminder(brief: RunBrief, channel: str, days: int) -> Notice:
    step = f"Nothing is saved until all are made. To drop the review: /thesis cancel {brief.id}"
    return Notice(
        key=f"reminder {brief.id} {1 if days < 3 else 2}",
        kind=NoticeKind.REMINDER,
        channel=channel,
        title=how_long_waiting(brief, days),
        lines=(Line(text=step),),
        run=brief.id,
    )
