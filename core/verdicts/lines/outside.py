"""What a line may turn on besides the company's statements, and how each such kind is tested."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from core.claims.companies import Company
from core.figures.checks import Tested
from core.filings.document import Document
from core.formulas.tree import Node
from core.guidance.guide import Guide
from core.history.market import Market
from core.history.peers import Peers
from core.theses.thesis import Claim
from core.theses.watch import LineKind
from core.verdicts.lines.condition import Condition


@dataclass(frozen=True)
class Outside:
    companies: Sequence[Company] = ()
    """Those that a line may name, with its own first."""
    histories: Peers = field(default_factory=dict)
    """Those of the others."""
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The thesis's names for sets of other companies."""
    day: date | None = None
    """The check's date, after which nothing is used. None for today."""
    insider_forms: Sequence[Document] = ()
    """The company's other Form 4s, when one is checked."""
    guides: Sequence[Guide] = ()
    """Those of the filing that only a model found."""
    market: Market = field(default_factory=Market)


NOTHING_OUTSIDE = Outside()


@dataclass(frozen=True)
class Setting:
    """Where a line is read and tested."""

    claim: Claim
    place: int | None
    """Which falsifier it is, counted from 0. None for a claim, and 0 for a trigger."""
    own: Condition | None
    """For a falsifier, its claim's condition, whose subject it may borrow."""
    document: Document | None
    """The filing. None if a thesis is saved while none is held."""
    earlier: Sequence[Document]
    outside: Outside


@dataclass(frozen=True)
class Source:
    """One kind of line that the statements alone do not settle."""

    kind: LineKind
    read: Callable[[str, Setting], Node | None]
    """The test that all of these words make, or None if they are not of this kind.

    It may raise Unread, if they are of this kind and cannot be tested.
    """
    owns: Callable[[Node], bool]
    """Whether a test, which is no "and" or "or" of others, is of this kind."""
    test: Callable[[Node, Setting], Tested]
    """Raises Undecided."""
