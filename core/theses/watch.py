"""How Thesis watches one line of a thesis: a claim, a falsifier or a trigger."""

from collections.abc import Iterable
from enum import StrEnum

from core.figures.figure import Figure
from core.record import Record


class LineKind(StrEnum):
    FIGURE = "figure"
    TARGET = "target"
    GUIDANCE = "guidance"
    PRICE = "price"
    OTHER_COMPANY = "other_company"
    EVENT = "event"
    READING = "reading"
    MANUAL = "manual"

    @property
    def is_counted(self) -> bool:
        """Whether arithmetic settles it, with nobody's help."""
        return self in (LineKind.FIGURE, LineKind.TARGET)

    @property
    def is_in_filings(self) -> bool:
        """Whether the company's own filings could settle it, and so are worth a card."""
        return self not in (LineKind.PRICE, LineKind.OTHER_COMPANY, LineKind.MANUAL)


class Watch(Record):
    kind: LineKind
    read_as: str | None = None
    """Its test in plain words. None unless arithmetic can run it."""
    why: str | None = None
    """Which words stopped the reading, or what its author should know of it."""
    today: Figure | None = None
    """Its figure in the latest filing, when it was compiled."""
    test: str | None = None
    """The formula that a model wrote for it, where the grammar had none."""


def coverage(watches: Iterable[Watch]) -> str:
    counted = [watch.kind.is_counted for watch in watches]
    if len(counted) == 1:
        return f"Thesis {'watches' if counted[0] else 'cannot watch'} this one by itself."
    return f"Thesis watches {sum(counted)} of these {len(counted)} by itself."
