"""A day's routine filings, as one message to each channel."""

from collections import defaultdict
from datetime import UTC, datetime, time, timedelta

from core.runs.notice import Line, Notice, NoticeKind
from core.services.edgar.listing import Listing
from core.store.store import Store
from core.store.watches import WatchStore

DIGEST_TIME = time(11, tzinfo=UTC)
"""After EDGAR has closed for the night, and before New York's day begins."""

# Form 8-K's items, in brief. 9.01, the list of exhibits, tells a reader nothing.
_ITEMS = {
    "1.01": "material agreement",
    "1.02": "material agreement ended",
    "1.03": "bankruptcy or receivership",
    "1.04": "mine safety",
    "1.05": "cybersecurity incident",
    "2.01": "acquisition or disposal completed",
    "2.02": "results",
    "2.03": "new debt or obligation",
    "2.04": "obligation accelerated",
    "2.05": "exit or restructuring costs",
    "2.06": "impairment",
    "3.01": "listing notice",
    "3.02": "unregistered sale of equity",
    "3.03": "holders’ rights changed",
    "4.01": "change of auditor",
    "4.02": "past statements no longer reliable",
    "5.01": "change in control",
    "5.02": "directors, officers or their pay",
    "5.03": "charter, bylaws or fiscal year",
    "5.04": "benefit plan trading suspended",
    "5.05": "code of ethics",
    "5.06": "shell status",
    "5.07": "shareholder vote",
    "5.08": "director nominations",
    "7.01": "Regulation FD disclosure",
    "8.01": "other events",
}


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
    about = "; ".join(_ITEMS[item] for item in listing.items if item in _ITEMS)
    text = f"{ticker} {listing.form} of {listing.filed}"
    return Line(text=f"{text}: {about}" if about else text, url=listing.url)
