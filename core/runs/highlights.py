"""What a check works out for its brief, besides the verdicts."""

from core.figures.figure import Figure
from core.filings.citation import Citation
from core.guidance.guide import Guide
from core.record import Record


class KeyFigure(Record):
    """One of the period's main figures, or one that the thesis turns on."""

    figure: Figure
    change: Figure | None = None
    """Its growth on a year earlier or, for a percentage or a ratio, the difference."""
    guide: Guide | None = None
    """What management guided for it a quarter earlier."""
    outcome: str | None = None
    """`above`, `within` or `below` that guide."""
    citations: tuple[Citation, ...]


class Move(Record):
    """Where the figure that broke or weakened a line stood before."""

    now: Figure
    before: Figure
    """A year earlier or, for a growth rate, a quarter earlier."""
    citations: tuple[Citation, ...]


class News(Record):
    """A sentence that the filing says for the first time."""

    citation: Citation
    claim: str | None = None
    """The id of the line that it bears on. None for a large one-off or a restructuring."""
    is_restructuring: bool = False


class Highlights(Record):
    figures: tuple[KeyFigure, ...] = ()
    moves: tuple[Move, ...] = ()
    news: tuple[News, ...] = ()

    def before(self, now: Figure) -> Figure | None:
        return next((move.before for move in self.moves if move.now.is_same(now)), None)
