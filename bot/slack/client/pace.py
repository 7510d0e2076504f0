"""Slack's rate limits, kept to on our side. See https://docs.slack.dev/apis/web-api/rate-limits."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

POST, EDIT, SHARE = "chat.postMessage", "chat.update", "files.completeUploadExternal"

MINUTE = 60.0
# Slack counts a call when it arrives, which is a little after we do.
_MARGIN = 1.02

# Calls a minute, and how many of them may go at once. Slack publishes no size for a burst.
CHANNEL = (60, 12)
_TIER_2, _TIER_3, _TIER_4 = (20, 20), (50, 50), (100, 100)
_WORKSPACE = {
    POST: (300, 60),  # "Several hundred."
    EDIT: (50, 20),  # Tier 3, spread out so that a rush is not followed by a minute with no edits.
    SHARE: (100, 20),
    "auth.test": _TIER_4,
    "chat.postEphemeral": _TIER_4,
    "conversations.members": _TIER_4,
    "files.getUploadURLExternal": _TIER_4,
    "files.info": _TIER_4,
    "users.info": _TIER_4,
    "users.list": _TIER_2,
    "views.open": _TIER_4,
    "views.publish": _TIER_4,
    "views.update": _TIER_4,
}
"""Any other method that Thesis calls is of tier 3."""


@dataclass
class _Allowance:
    a_minute: int
    burst: int
    promised: set[object] = field(default_factory=set)
    """The tasks that are about to use it."""
    _full_at: float = 0
    _calls: deque[float] = field(default_factory=deque)

    def wait(self, spare: float) -> float:
        now, others = time.monotonic(), self.promised - {asyncio.current_task()}
        needed = 1 + len(others) + int(spare * self.burst)
        refilled = max(self._full_at - now, 0) - (self.burst - needed) * MINUTE / self.a_minute
        excess = min(len(self._calls) + needed - self.a_minute, len(self._calls))
        forgotten = self._calls[excess - 1] + MINUTE * _MARGIN - now if excess > 0 else 0
        return max(refilled, forgotten, 0)

    def spend(self) -> None:
        now = time.monotonic()
        self.promised.discard(asyncio.current_task())
        self._full_at = max(self._full_at, now) + MINUTE / self.a_minute
        self._calls.append(now)
        if len(self._calls) > self.a_minute:
            self._calls.popleft()


class Pace:
    """Each method has an allowance for the workspace, and each channel one for new messages."""

    def __init__(self) -> None:
        self._allowances: dict[str, _Allowance] = {}
        self._paused_until: dict[tuple[str, str], float] = {}

    def wait(self, method: str, channel: str = "", spare: float = 0) -> float:
        """Seconds until a call may be made, and still leave the share `spare` of a burst."""
        shared, *own = (one.wait(spare) for one in self._drawn_on(method, channel))
        if shared and spare:  # Or all the channels that wait would wake for each free call.
            shared += random.random() * MINUTE / 60
        paused = self._paused_until.get(_scope(method, channel), 0) - time.monotonic()
        return max(shared, *own, paused)

    @contextmanager
    def promise(self, method: str, channel: str) -> Iterator[None]:
        """Keep a call for this task while it gets ready, so that no other takes it meanwhile."""
        task, allowances = asyncio.current_task(), self._drawn_on(method, channel)
        for one in allowances:
            one.promised.add(task)
        try:
            yield
        finally:
            for one in allowances:
                one.promised.discard(task)

    def spend(self, method: str, channel: str) -> None:
        for one in self._drawn_on(method, channel):
            one.spend()

    def pause(self, method: str, channel: str, seconds: float) -> None:
        """Honour a Retry-After."""
        self._paused_until[_scope(method, channel)] = time.monotonic() + seconds

    def _drawn_on(self, method: str, channel: str) -> list[_Allowance]:
        limits = {method: _WORKSPACE.get(method, _TIER_3)}
        if method in (POST, SHARE):
            limits[channel] = CHANNEL
        return [self._allowances.setdefault(name, _Allowance(*its)) for name, its in limits.items()]


def _scope(method: str, channel: str) -> tuple[str, str]:
    """A 429 holds up one channel's posts, or any other method across the workspace."""
    return method, channel if method == POST else ""
