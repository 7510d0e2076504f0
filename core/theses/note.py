"""The desk's own evidence on a thesis. It is shown to people, and never judged or counted."""

from collections.abc import Iterable
from datetime import datetime

from core.record import Record
from core.theses.audience import Audience, Readers
from core.theses.thesis import Thesis


class Note(Record):
    id: str
    thesis: str
    line: str | None = None
    """The id of its claim or trigger. None for the thesis as a whole."""
    text: str
    author: str
    """Who attached it."""
    said_by: str | None = None
    """Who wrote it, if it was made from somebody else's message."""
    created_at: datetime
    place: str | None = None
    private: bool = False
    shared: bool = False
    """Whether its owner has let everybody who can see the thesis read it."""

    @property
    def owner(self) -> str:
        """Whose words they are."""
        return self.said_by or self.author

    def is_for(self, readers: Readers) -> bool:
        """Whether it may be shown to readers who can see its thesis."""
        is_alone = self.author in readers.places  # A person's id stands for their own DM.
        return self.shared or is_alone or readers.may_see(Audience(self.place, self.private))


def notes_on(notes: Iterable[Note], thesis: Thesis, line: str | None) -> list[Note]:
    """Those on a line or, with None, on the whole thesis and on lines that it no longer has."""
    return [one for one in notes if (one.line if thesis.claim(one.line or "") else None) == line]
