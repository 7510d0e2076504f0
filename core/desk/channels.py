"""Following who can read each channel. Only Slack knows, so its front tells the desk."""

from core.store.store import Store
from core.workflows.noted import redraw_cards


class Channels:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def in_use(self) -> set[str]:
        """The channels that hold a thesis, a run, an upload or a note."""
        return await self._store.channels.in_use()

    async def has_guests(self, channel: str) -> bool:
        return await self._store.channels.has_guests(channel)

    async def set_guests(self, channel: str, guests: bool) -> None:
        """Record whether a guest, or another organisation, can read a channel or a DM."""
        if guests != await self.has_guests(channel):
            await self._store.channels.set_guests(channel, guests)

    async def set_private(self, channel: str, private: bool) -> None:
        """Follow a channel that has been made private, or public. No upload or note is opened."""
        store = self._store
        if not (
            any(one.private != private for one in await store.theses.in_channel(channel))
            or await store.runs.in_channel(channel, private=not private)
            or (private and await store.channels.has_open_uploads(channel))
            or (private and await store.notes.open_in(channel))
        ):
            return
        async with store.transaction():
            for holding in await store.theses.in_channel(channel):
                await store.theses.configure(holding.but(private=private))
            for run in await store.runs.in_channel(channel, private=not private):
                await store.runs.write(run.but(private=private))
            for note in await store.notes.open_in(channel) if private else ():
                await store.notes.save(note.but(private=True))
                await redraw_cards(store, note)
            for digest in await store.channels.close_uploads(channel) if private else ():
                for run in await store.runs.mentioning(digest):
                    await store.runs.save(run, "unshared")  # Its cards are drawn afresh.
