"""The only tables that Slack may write: the requests it has taken, and the messages it owes."""

from collections.abc import Sequence

from core.store.inbox import InboxStore
from core.store.outbox import OutboxStore, Place, Unsent, Waiting, Wanted
from core.store.store import Store

__all__ = ["InboxStore", "Mailbox", "OutboxStore", "Place", "Unsent", "Waiting", "Wanted"]

# Slack gives up on an event within a day, so no repeat comes later than this.
_REMEMBER_SECONDS = 3 * 24 * 3600


class Mailbox:
    def __init__(self, store: Store) -> None:
        self.inbox = InboxStore(store.db)
        self.outbox = OutboxStore(store.db)

    async def depth(self) -> int:
        """How many requests are not yet handled, and messages not yet sent."""
        return await self.inbox.depth() + await self.outbox.depth()

    async def tidy(self, said_once: Sequence[str]) -> None:
        """Forget what is finished and too old to come again. See `OutboxStore.forget`."""
        await self.inbox.forget(_REMEMBER_SECONDS)
        await self.outbox.forget(_REMEMBER_SECONDS, said_once)
