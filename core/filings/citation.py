"""An exact slice of a filing, with what a reader needs to place it."""

from core.filings.document import Document, Passage
from core.record import Record


class Citation(Record):
    quote: str
    """Equal to `Document.text[start:end]`."""
    start: int
    end: int
    section: str
    page: int | None = None
    context: str = ""
    """A table row's headings and scale, or a transcript's speaker."""
    filing: str
    """The digest of the document that it is from."""
    form: str | None = None
    new: bool | None = None
    """True if any word or figure differs from the baseline. None without a baseline."""
    was: str | None = None
    """How the baseline put it, where it was reworded."""


def cite(document: Document, first: Passage, last: Passage | None = None) -> Citation:
    """Cite one passage, or the run of them from `first` to `last`."""
    end = (last or first).end
    return Citation(
        quote=document.text[first.start : end],
        start=first.start,
        end=end,
        section=document.sections[first.section].title,
        page=first.page,
        context=first.context,
        filing=document.digest,
        form=document.form,
    )
