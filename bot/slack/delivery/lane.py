"""When each of a channel's messages may next be tried: its failures and refusals."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field

from bot.slack.delivery.refusals import CLOSED, WHOLE_CHANNEL

FIRST_RETRY, LAST_RETRY = 0.5, 60.0
# A refusal takes a person to mend it.
FIRST_REFUSED_RETRY, LAST_REFUSED_RETRY = 30.0, 900.0
# After so many failures in a row, a message lets the others in its lane go by.
_HOLDS_ITS_PLACE = 3


@dataclass
class Lane:
    task: asyncio.Task[None] | None = None
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    held_until: float = 0
    """For new messages, which keep their order. Edits go by."""
    retry_at: dict[str, float] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """Slack's error for each message that is set aside."""
    _failures: Counter[str] = field(default_factory=Counter)
    _refusals_due: float = 0
    _rounds: int = 0

    def back_off(self, key: str, *, is_edit: bool) -> None:
        """Wait after a failure that should pass by itself."""
        until = _after(self._failures[key], FIRST_RETRY, LAST_RETRY)
        self._failures[key] += 1
        if self._failures[key] <= _HOLDS_ITS_PLACE and not is_edit:
            self.held_until = until
        else:
            self.retry_at[key] = until

    def set_aside(self, key: str, code: str) -> None:
        """Let the others go by. All that were refused fall due together, so keep their order."""
        if self._refusals_due <= time.monotonic():
            self._refusals_due = _after(self._rounds, FIRST_REFUSED_RETRY, LAST_REFUSED_RETRY)
            self._rounds += 1
        self.refused[key] = code
        alike = [one for one, its in self.refused.items() if its == code]
        for one in alike if code in WHOLE_CHANNEL else [key]:
            self.retry_at[one] = self._refusals_due

    def closed(self) -> str | None:
        """The refusal that a new post would get, until those before it are tried again."""
        now = time.monotonic()
        waiting = (code for key, code in self.refused.items() if self.retry_at.get(key, 0) > now)
        return next((code for code in waiting if code in CLOSED), None)

    def retry_refused(self) -> None:
        for key in self.refused:
            self.retry_at.pop(key, None)

    def done(self, key: str) -> None:
        for record in (self._failures, self.retry_at, self.refused):
            record.pop(key, None)
        if not self.refused:
            self._refusals_due = self._rounds = 0


def _after(failures: int, first: float, longest: float) -> float:
    return time.monotonic() + min(first * 2.0 ** min(failures, 20), longest)
