"""The response URLs of recent clicks, each of which edits its message without `chat.update`."""

import time
from dataclasses import dataclass, field

from core.desk.mailbox import Place

# Slack allows five uses in thirty minutes. The other uses are left for private replies.
_USES = 3
_SECONDS = 25 * 60


@dataclass
class _Click:
    url: str = field(repr=False)
    expires: float
    uses: int = _USES
    shown: bool = False


class Clicks:
    """In memory only: the URLs are secrets, and without one an edit merely takes longer."""

    def __init__(self) -> None:
        self._latest: dict[Place, _Click] = {}

    def add(self, place: Place, url: str) -> None:
        now = time.monotonic()
        self._latest = {at: click for at, click in self._latest.items() if click.expires > now}
        self._latest[place] = _Click(url, now + _SECONDS)

    def is_awaited(self, place: Place | None) -> bool:
        """Whether somebody has clicked the message, and has yet to see it change."""
        click = self._at(place)
        return click is not None and not click.shown

    def can_edit(self, place: Place | None) -> bool:
        click = self._at(place)
        return click is not None and click.uses > 0

    def take(self, place: Place) -> str | None:
        """The URL to edit the message by, for one use."""
        click = self._at(place)
        if not (click and click.uses):
            return None
        click.uses -= 1
        return click.url

    def failed(self, place: Place, url: str) -> None:
        if (click := self._at(place)) and click.url == url:
            click.uses = 0

    def shown(self, place: Place) -> None:
        if click := self._at(place):
            click.shown = True

    def _at(self, place: Place | None) -> _Click | None:
        click = self._latest.get(place) if place else None
        return click if click and click.expires > time.monotonic() else None
