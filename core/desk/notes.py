"""Attaching the desk's own evidence to a thesis. It makes no version and changes no state."""

import hashlib
import secrets

from core.clock import now
from core.desk.theses import Theses
from core.errors import BadInput, NotAllowed, NotFound
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.note import Note
from core.theses.plain import one_line
from core.theses.validation import MAX_TEXT
from core.workflows.noted import redraw_cards
from core.workflows.visible import readers_of


class Notes:
    def __init__(self, store: Store, theses: Theses) -> None:
        self._store = store
        self._theses = theses

    async def add(
        self,
        actor: Actor,
        name: str,
        text: str,
        line: str | None = None,
        *,
        said_by: str | None = None,
        request: str | None = None,
    ) -> Note:
        """Attach a note to a line, or to the whole thesis. The same `request` makes only one."""
        if not 0 < len(text := one_line(text)) <= MAX_TEXT:
            raise BadInput(f"Write a note of 1 to {MAX_TEXT:,} characters.")
        async with self._store.transaction():
            holding = await self._theses.find(actor, name)
            holding.must_be_live(actor.command)
            if not may_note(actor, holding):
                raise NotAllowed(f"Notes on {holding.id} are for its channel. Join it first.")
            note = Note(
                id="n" + hashlib.sha256((request or secrets.token_hex()).encode()).hexdigest()[:10],
                thesis=holding.id,
                line=_line_id(holding, line) if line else None,
                text=text,
                author=actor.name,
                said_by=None if said_by == actor.name else said_by,
                created_at=now(),
                place=actor.audience.place,
                private=actor.audience.private,
            )
            return await self._store.notes.get(note.id) or await self._save(note)

    async def on(self, actor: Actor, thesis_id: str) -> list[Note]:
        """A thesis's notes that may be shown where the actor is, oldest first."""
        holding = await self._theses.find(actor, thesis_id)
        notes = await self._store.notes.of_thesis(holding.id)
        return [one for one in notes if one.is_for(actor.readers)]

    async def move(self, actor: Actor, note_id: str, line: str) -> Note:
        """Attach a note to another line of its thesis."""
        async with self._store.transaction():
            note = await self._own(actor, note_id)
            await redraw_cards(self._store, note)
            holding = await self._theses.find(actor, note.thesis)
            return await self._save(note.but(line=_line_id(holding, line)))

    async def share(self, actor: Actor, note_id: str) -> Note:
        """Let everybody who can see its thesis read it."""
        async with self._store.transaction():
            note = await self._own(actor, note_id)
            if actor.name != note.owner:
                raise NotAllowed("Only the person whose words they are can share a note.")
            return await self._save(note.but(shared=True))

    async def reaches(self, note: Note, holding: Holding) -> bool:
        """Whether the thesis's own channel, and so its cards, may show the note."""
        return note.is_for(await readers_of(self._store, holding.channel))

    async def withdraw(self, actor: Actor, note_id: str) -> Note:
        """Delete it from the records, from messages not yet sent, and from the cards."""
        async with self._store.transaction():
            note = await self._own(actor, note_id)
            await self._store.notes.remove(note)
            await self._store.erasures.unsend_mentions_of(note.id)
            await redraw_cards(self._store, note)
        await self._store.db.compact()
        return note

    async def _save(self, note: Note) -> Note:
        await self._store.notes.save(note)
        await redraw_cards(self._store, note)
        return note

    async def _own(self, actor: Actor, note_id: str) -> Note:
        actor.must_be_ours()
        note = await self._store.notes.get(note_id.strip("` ").lower())
        if note and (actor.operator or actor.name in (note.author, note.owner)):
            return note
        raise NotFound(
            f"No note of yours has the id “{note_id[:40]}”. "
            f"`{actor.command} show` gives each note's id and who wrote it."
        )


def may_note(actor: Actor, holding: Holding) -> bool:
    return actor.reviews(holding) or actor.belongs_to(holding.channel)


def _line_id(holding: Holding, wanted: str) -> str:
    ids = [line.id for line in holding.thesis.lines]
    if found := next((one for one in ids if one.lower() == wanted.lower()), None):
        return found
    raise BadInput(
        f"{holding.id} has no claim or trigger “{wanted[:70]}”. It has {', '.join(ids)}."
    )
