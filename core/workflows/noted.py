"""The desk's notes beside a run's cards. They are added to show it, and never stored in it."""

from core.runs.run import Run, RunKind
from core.store.store import Store
from core.theses.audience import Readers
from core.theses.note import Note


async def with_notes(store: Store, run: Run, readers: Readers) -> Run:
    """A copy in which each line has the notes that these readers may see."""
    notes = [one for one in await store.notes.of_thesis(run.thesis or "") if one.is_for(readers)]
    if not (notes := [one for one in notes if _belongs(one, run)]):
        return run
    return run.with_deltas(
        delta.but(desk_notes=tuple(one for one in notes if one.line == delta.claim.id))
        for delta in run.deltas
    )


async def redraw_cards(store: Store, note: Note) -> None:
    """Have the cards that show a note, or showed it, drawn afresh."""
    for run in await store.runs.of_thesis(note.thesis):
        if _belongs(note, run):
            await store.runs.save(run, "noted")


def _belongs(note: Note, run: Run) -> bool:
    """Whether the run checks the note's line, and had not ended when the note was made."""
    in_time = run.ended_at is None or note.created_at <= run.ended_at
    is_on_it = any(delta.claim.id == note.line for delta in run.deltas)
    return run.kind is RunKind.CHECK and in_time and is_on_it
