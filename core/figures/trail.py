"""What an evaluation relied on."""

from dataclasses import dataclass, field

from core.figures.caution import Caution
from core.figures.resolve.ways import Way
from core.filings.document import Document, Fact
from core.formulas.tree import Item, Node


@dataclass
class Trail:
    facts: list[tuple[Document, Fact]] = field(default_factory=list)
    notes: list[Caution] = field(default_factory=list)
    rivals: dict[Item, list[Way]] = field(default_factory=dict)
    """Items that could be read in more than one way."""
    meanings: dict[Item, Node] = field(default_factory=dict)
    """What vague items turned out to be: "Services" is Services revenue."""

    def mark(self) -> tuple[int, int]:
        return len(self.facts), len(self.notes)

    def back_to(self, mark: tuple[int, int]) -> None:
        del self.facts[mark[0] :], self.notes[mark[1] :]
