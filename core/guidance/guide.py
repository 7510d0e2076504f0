"""A range that management expects a figure to fall in."""

from decimal import Decimal
from enum import StrEnum

from core.filings.citation import Citation
from core.record import Record


class Change(StrEnum):
    """Against the last guide for the same measure, basis and period, by midpoint."""

    RAISED = "raised"
    CUT = "cut"
    KEPT = "kept"
    NARROWED = "narrowed"
    WITHDRAWN = "withdrawn"
    NEW = "new"


class Movement(StrEnum):
    """What a guide is of, where it is not the measure's level."""

    YOY = "yoy"
    """Its growth on a year earlier or, for a percentage, its change in points."""
    QOQ = "qoq"


class Range(Record):
    """In whole units, and 12.5% is 12.5. A point has equal ends, and an open end is None."""

    low: Decimal | None = None
    high: Decimal | None = None

    @property
    def midpoint(self) -> Decimal | None:
        """Of a floor or a ceiling, its one end. None if it has no numbers."""
        ends = [end for end in (self.low, self.high) if end is not None]
        return sum(ends, Decimal(0)) / len(ends) if ends else None


def change_between(prior: Range, now: Range) -> Change | None:
    """By midpoint. The same midpoint with a smaller range is `narrowed`. None without numbers."""
    before, after = prior.midpoint, now.midpoint
    if before is None or after is None:
        return None
    if after != before:
        return Change.RAISED if after > before else Change.CUT
    is_inside = prior.low is not None and now.low is not None and now.low > prior.low
    return Change.NARROWED if is_inside else Change.KEPT


class Guide(Record):
    measure: str | None
    """A key of the vocabulary's measures. None for one of the company's own, known by its label."""
    label: str
    """As the company calls it."""
    part: str = ""
    """The segment or product that it is of. Empty for the whole company."""
    basis: str = "gaap"
    """Or what the company leaves out, in the vocabulary's words: `adjusted`, `organic`."""
    movement: Movement | None = None
    period: str | None
    """The fiscal period, spelt as a figure's is: "Q3 2025", "FY 2025". None if it is not told."""
    range: Range
    """With no ends where it is withdrawn, or only said to be kept, raised or cut."""
    unit: str | None
    """As a figure's. None if it has no numbers."""
    prior: Range | None = None
    """The guide before, where that is known."""
    change: Change | None = None
    """None where no earlier guide is known, and the company does not say."""
    citations: tuple[Citation, ...]
    """Its own row or sentence first, and then that of `prior`, if it stands elsewhere."""
    by_model: bool = False
    """Whether a model found it, and code then verified it against its quote."""
