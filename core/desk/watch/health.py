"""Telling a channel when its watches fail, since silence would read as "nothing was filed"."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from core.runs.notice import Line, Notice, NoticeKind
from core.services.edgar.listing import Listing
from core.store.store import Store
from core.store.watches import Watch, WatchStore

FAILURES_TO_TELL = 3
TELL_AGAIN = timedelta(days=1)
_NAMED = 10


async def record_health(store: Store, troubles: Mapping[str, str], at: datetime) -> None:
    """Count a poll. A channel gets one notice, however many of its theses it concerns."""
    watches = WatchStore(store.db)
    failing: dict[str, list[Watch]] = defaultdict(list)
    recovered: dict[str, list[Watch]] = defaultdict(list)
    async with store.transaction():
        for watch in await watches.all():
            failures = watch.failures + 1 if watch.thesis in troubles else 0
            told_at = watch.told_at if failures else None
            due = failures >= FAILURES_TO_TELL and (not told_at or at - told_at >= TELL_AGAIN)
            if watch.channel and due:
                failing[watch.channel].append(watch)
                told_at = at
            elif watch.channel and watch.told_at and not failures:
                recovered[watch.channel].append(watch)
            if failures or watch.failures:
                await watches.set_health(watch.thesis, failures, told_at)
        for channel, group in failing.items():
            causes = list(dict.fromkeys(troubles[watch.thesis] for watch in group))[:_NAMED]
            lines = [*causes, "Thesis keeps trying, and will catch up on what it missed."]
            notice = Notice(
                key=f"trouble {channel} {at.isoformat()}",
                kind=NoticeKind.TROUBLE,
                channel=channel,
                title=f"Polling EDGAR keeps failing for {some_of(w.company.ticker for w in group)}",
                lines=tuple(Line(text=line) for line in lines),
            )
            await store.notices.add(notice)
        for channel, group in recovered.items():
            notice = Notice(
                key=f"recovered {channel} {at.isoformat()}",
                kind=NoticeKind.RECOVERED,
                channel=channel,
                title=f"Polling EDGAR works again for {some_of(w.company.ticker for w in group)}",
            )
            await store.notices.add(notice)


async def give_up(store: Store, watch: Watch, listing: Listing, cause: str) -> str:
    """Stop trying a filing, and say so in the channel. Returns what was said."""
    title = f"{watch.company.ticker}’s {listing.form} of {listing.filed} was not checked"
    retry = f"To try again: /thesis check {watch.thesis} {listing.accession}"
    async with store.transaction():
        await WatchStore(store.db).settle(watch.thesis, listing, None)
        if watch.channel:
            notice = Notice(
                key=f"skipped {watch.thesis} {listing.accession}",
                kind=NoticeKind.TROUBLE,
                channel=watch.channel,
                title=title,
                lines=(
                    Line(text=cause),
                    Line(text="Read it on EDGAR", url=listing.url),
                    Line(text=retry),
                ),
            )
            await store.notices.add(notice)
    return f"{title} ({listing.accession}). {cause}"


def some_of(names: Iterable[str]) -> str:
    ordered = sorted(set(names))
    others = len(ordered) - _NAMED
    return ", ".join(ordered[:_NAMED]) + (f" and {others} more" if others > 0 else "")
