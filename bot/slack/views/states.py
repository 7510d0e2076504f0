"""How a claim's state is shown. A colour never stands without its word."""

from collections import Counter
from collections.abc import Iterable

from bot.slack.blocks import unbroken
from core.theses.thesis import Status

MARK = {
    Status.POSSIBLY_INVALIDATED: "🔴",
    Status.WEAKENED: "🟠",
    Status.UNKNOWN: "⚪",
    Status.SUPPORTED: "🟢",
}


def tally(states: Iterable[Status]) -> str:
    """Such as "🔴 1 possibly invalidated   🟢 3 supported", worst first."""
    counts = Counter(states)
    return "   ".join(unbroken(f"{MARK[s]} {counts[s]} {s.label}") for s in Status if counts[s])


def move(before: Status, after: Status) -> str:
    return f"still *{after.label}*" if before is after else f"{before.label} → *{after.label}*"
