"""The answer to a question asked in a thread."""

from core.figures.figure import Figure
from core.filings.citation import Citation
from core.record import Record


class Answer(Record):
    text: str = ""
    """Code's own words, or a model's once through the gates. Empty if passages must do."""
    citations: tuple[Citation, ...] = ()
    figures: tuple[Figure, ...] = ()
    """Computed by code, whoever wrote the text."""
    by_model: bool = False
    note: str | None = None
    """Why there is no written answer."""
