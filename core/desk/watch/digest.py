"""A day's routine filings, as one message to each channel."""

from collections import defaultdict
from datetime import UTC, datetime, time, timedelta

from core.events.items import ITEMS
from core.runs.notice import Line, Notice, NoticeKind
from core.services.edgar.listing import Listing
from core.store.store import Store
from core.store.watches import WatchStore

DIGEST_TIME = time(11, tzinfo=UTC)
"""After EDGAR has closed for the night, and before New York's day begins."""


async def post_digests(store: Store, at: datetime) -> None:
    """List the quiet runs that had ended by the latest digest time, each of them once."""
    due = datetime.combine(at.astimezone(UTC).date(), DIGEST_TIME)
    if due > at:
        due -= timedelta(days=1)
    watches = WatchStore(store.db)
    lines: dict[str, dict[str, Line]] = defaultdict(dict)
    async with store.transaction():
        for run_id, listing in await watches.undigested():
            run = await store.runs.get(run_id)
            if run.channel and run.ended_at and run.ended_at <= due:
                lines[run.channel][listing.accession] = _line(run.ticker, listing)
                await watches.digested(run_id)
        for channel, filings in lines.items():
            count = (
                "1 filing that bears" if len(filings) == 1 else f"{len(filings)} filings that bear"
            )
            notice = Notice(
                key=f"digest {channel} {at.isoformat()}",
                kind=NoticeKind.DIGEST,
                channel=channel,
                title=f"Daily digest: {count} on no claim or trigger",
                lines=tuple(filings.values()),
            )
            await store.notices.add(notice)


def _line(ticker: str, listing: Listing) -> Line:
    about = "; ".join(filter(None, (ITEMS[one].words for one in listing.items if one in ITEMS)))
    text = f"{ticker} {listing.form} of {listing.filed}"
    return Line(text=f"{text}: {about}" if about else text, url=listing.url)
