"""One line of a thesis as a formula, and what came of testing it."""

from dataclasses import dataclass

from core.claims.grammar.refusals import Unread
from core.claims.grammar.topic import Topic
from core.claims.horizon import Horizon
from core.claims.measurable import is_measurable
from core.figures.checks import PartlyTested, Tested
from core.figures.figure import Figure
from core.figures.undecided import ToReadAt, Undecided
from core.filings.citation import Citation
from core.formulas import tree
from core.formulas.tree import Node
from core.verdicts.lines.timing import Waiting
from core.vocabulary.names import words


@dataclass(frozen=True)
class Condition:
    text: str
    place: int | None
    """Which falsifier it is, counted from 0. None for the claim."""
    test: Node | None = None
    """None where it is left to a reader."""
    topic: Topic | None = None
    horizon: Horizon | None = None
    of_now: tuple[Node, ...] = ()
    """The clauses of its test that do not wait for the horizon."""
    tested: Tested | None = None
    failure: Undecided | None = None
    refusal: Unread | None = None
    """Why there is no test."""
    is_written: bool = False

    @property
    def is_understood(self) -> bool:
        """Whether the filing has its figure, though it may be too early to test."""
        return self.tested is not None or isinstance(self.failure, Waiting | PartlyTested)

    @property
    def is_measurable(self) -> bool:
        return self.test is not None and is_measurable(self.text, self.test)

    @property
    def is_standard(self) -> bool:
        """Whether it names only standard measures of the whole company."""
        return self.test is not None and all(
            i.measure and not i.name for i in tree.items(self.test)
        )

    @property
    def latest(self) -> Tested | None:
        """What the filing shows of it, even where that is too early or too little for a verdict."""
        if isinstance(self.failure, PartlyTested):
            return next(iter(self.failure.known), None)
        return self.failure.latest if isinstance(self.failure, Waiting) else self.tested

    @property
    def figure(self) -> Figure | None:
        """The latest. An event has none."""
        figure = self.latest.check.figure if self.latest else None
        return None if figure and figure.is_event else figure

    @property
    def to_read(self) -> tuple[Citation, ...]:
        """Where the filing tells of an event that may meet it."""
        return self.failure.citations if isinstance(self.failure, ToReadAt) else ()

    @property
    def why_unread(self) -> str:
        if self.refusal and words(self.refusal.words) == words(self.text):
            return f"It {self.refusal.why}."
        if self.refusal or self.failure or self.test is None:
            return str(self.refusal or self.failure)
        name = max((item.name for item in tree.items(self.test)), key=len)
        return f"“{name}” is no standard measure."

    def refused(self, why: str) -> "Condition":
        return Condition(self.text, self.place, refusal=Unread(why, self.text))
