"""What code found for a question, and what it could not."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from core.figures.figure import Figure
from core.filings.citation import Citation


@dataclass(frozen=True, slots=True)
class Found:
    ticker: str
    name: str
    """The figure in plain words."""
    figure: Figure
    citations: tuple[Citation, ...]
    is_context: bool = False
    """Whether it only stands beside what was asked for, as last year's figure does."""


@dataclass(slots=True)
class Findings:
    lines: list[str] = field(default_factory=list)
    """The written answer."""
    figures: list[Found] = field(default_factory=list)
    quotes: list[Citation] = field(default_factory=list)
    """Passages that are themselves the answer."""
    gaps: list[str] = field(default_factory=list)
    """A sentence on each part of the question that was not answered."""
    notes: list[str] = field(default_factory=list)
    """What was assumed or adjusted."""
    is_understood: bool = False
    """Whether a line of the reports was named, even if they lack it for the period."""

    is_whole: bool = False
    """Whether it leaves nothing for passages to add."""

    @classmethod
    def joined(cls, parts: Iterable["Findings"]) -> "Findings":
        whole = cls()
        for part in parts:
            whole.is_understood |= part.is_understood
            whole.is_whole |= part.is_whole
            whole.lines += part.lines
            whole.figures += part.figures
            whole.quotes += part.quotes
            whole.gaps += [one for one in part.gaps if one not in whole.gaps]
            whole.notes += [one for one in part.notes if one not in whole.notes]
        return whole

    @property
    def citations(self) -> tuple[Citation, ...]:
        rows = (row for one in self.figures for row in one.citations)
        return tuple({(c.filing, c.start, c.end): c for c in (*rows, *self.quotes)}.values())
