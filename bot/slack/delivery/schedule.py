"""Which of a lane's messages goes next, and when Slack's limits let it."""

import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from bot.slack.client.pace import EDIT, POST, SHARE, Pace
from bot.slack.delivery.clicks import Clicks
from bot.slack.delivery.lane import LAST_RETRY, Lane
from bot.slack.delivery.messages import Message, Outgoing, Rank
from core.desk.mailbox import Waiting

# The share of a burst that a call leaves unused, for what is more urgent in any channel.
AT_ONCE, SOON, LATER = 0.0, 0.15, 0.45

_SPARE = {Rank.ANSWER: AT_ONCE, Rank.CARD: AT_ONCE, Rank.WATCHED: SOON}


class Schedule:
    def __init__(self, pace: Pace, clicks: Clicks) -> None:
        self._pace = pace
        self._clicks = clicks
        self._minor: set[str] = set()

    def note(self, messages: Iterable[Outgoing]) -> None:
        """Remember which edits are minor. After a restart none is, which costs only time."""
        for one in messages:
            is_minor = isinstance(one, Message) and one.minor
            (self._minor.add if is_minor else self._minor.discard)(one.key)

    def first(self, lane: Lane, channel: str | None, waiting: list[Waiting]) -> Waiting | float:
        """The message to send now, or the seconds until there is one.

        Private replies have no `channel`, since their route is found only by trying.
        """
        now, clock, paced = time.monotonic(), time.time(), cache(self._pace.wait)

        def wait(one: Waiting) -> float:
            own = min(one.due - clock, LAST_RETRY) if one.place else lane.held_until - now
            method = self._method(one)
            limit = paced(method, channel, self._spare(one)) if method and channel else 0
            return max(own, limit, lane.retry_at.get(one.key, 0) - now)

        waits = {one: wait(one) for one in sorted(waiting, key=self._order)}
        return next((one for one, its in waits.items() if its <= 0), min(waits.values()))

    def promise(self, channel: str | None, one: Waiting) -> AbstractContextManager[None]:
        method = self._method(one)
        return self._pace.promise(method, channel) if method and channel else nullcontext()

    def _method(self, one: Waiting) -> str | None:
        """None for an edit that can go by a click's response URL."""
        if one.place:
            return None if self._clicks.can_edit(one.place) else EDIT
        return SHARE if one.rank == Rank.FILE else POST

    def _spare(self, one: Waiting) -> float:
        if not one.place:
            return _SPARE.get(Rank(one.rank), LATER)
        if self._clicks.is_awaited(one.place):
            return AT_ONCE
        return LATER if one.key in self._minor or one.rank >= Rank.EVIDENCE else SOON

    def _order(self, one: Waiting) -> tuple[bool, bool, int, float]:
        """What was clicked, then by rank. Minor edits are last, the longest overdue first."""
        is_minor = bool(one.place) and one.key in self._minor
        return not self._clicks.is_awaited(one.place), is_minor, one.rank, one.due * is_minor
