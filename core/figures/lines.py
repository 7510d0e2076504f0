"""A filing's facts gathered into lines: one thing measured, over several periods."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from os.path import commonprefix

from core.figures.measures import Measure, kind_of
from core.figures.spans import Calendar, Span
from core.filings.document import Document, Fact, Origin, SectionKind

_SAYS_CHANGE = re.compile(
    r"(?i)\b(?:growth|change|increase|decrease|decline|chg|(?:comparable|same.store|organic) (?:\w+ )?sale)s?\b"
)
_RATE_OF_ITS_OWN = re.compile(
    r"(?i)\b(?:(?<!growth )rates?|margins?|assum\w+|fair value|tax|ratio|mix|(?:%|percent|percentage) of)\b"
)
_NUMBERING = re.compile(
    r"(?i)\btable \d+\b:?|\b(?:first|second|third|fourth)$|\bas compared to\b|\b(?:at )?actual (?:currency )?rates"
)
_WHOLE = re.compile(r"(?i)consolidated|totals?|total company")
_HAIR = Decimal("0.0005")


@dataclass(frozen=True)
class Part:
    """One thing that narrows a line: a segment, a product, a region, or a word like "adjusted"."""

    title: str
    aliases: tuple[tuple[str, ...], ...]
    required: bool = True
    """Whether a name that leaves it out cannot mean this line."""


@dataclass(eq=False)
class Line:
    first: Fact
    table: int | None
    section: SectionKind
    column: str
    """What tells its column from the table's others, besides the period."""
    groups: tuple[str, ...]
    """The headings above it, nearest first."""
    cells: dict[Span, Fact] = field(default_factory=dict)
    measure: Measure | None = None
    preference: int = 0
    """How surely it is that measure: lower is surer."""
    parts: tuple[Part, ...] = ()
    """What narrows it, given its measure."""
    printed: tuple[Part, ...] = ()
    """Everything that names it, whatever its measure."""
    primary: bool = False
    """Whether it is on the face of the income statement, balance sheet or cash flow statement."""
    within: Part | None = None
    """The segment whose heading it is printed under."""
    negated: bool = False
    """Whether it is printed as a deduction, with the opposite of its usual sign."""
    revenue: "Line | None" = None
    """The revenue of the same part of the company, which tells what part that is."""
    total: "Line | None" = None
    """The total that it is listed under."""

    @property
    def label(self) -> str:
        return self.first.label

    @property
    def tagged(self) -> bool:
        return self.first.origin is Origin.XBRL

    @cached_property
    def kind(self) -> str:
        return kind_of(self.first.unit)

    @cached_property
    def change(self) -> bool:
        """Whether it prints the change on a year earlier, not a level."""
        if self.first.change or self.kind != "percent" or self.tagged:
            return self.first.change
        said = " ".join((self.label, self.column, *self.groups[:1]))
        return bool(_SAYS_CHANGE.search(said)) and not _RATE_OF_ITS_OWN.search(self.label)

    @cached_property
    def is_balance(self) -> bool:
        return self.first.period.start is None

    @cached_property
    def is_current(self) -> bool:
        return any(span.back == 0 for span in self.cells)

    @cached_property
    def signature(self) -> tuple[object, ...]:
        """Equal for the lines of tables that are repeated for each period."""
        if self.tagged:
            return self.first.concept, tuple(part.aliases[0] for part in self.parts)
        names = self.parts if self.measure else self.printed
        return self.measure, self.kind, frozenset(part.aliases[0] for part in names)

    def agrees(self, other: "Line") -> bool | None:
        """Whether both print the same figures. None if they have no period in common."""
        shared = self.cells.keys() & other.cells.keys()
        if not shared:
            return None
        return all(same_figure(self.cells[span], other.cells[span]) for span in shared)


def same_figure(one: Fact, other: Fact) -> bool:
    """Equal but for the sign that a cost is printed with, and for rounding."""
    a, b = abs(one.value), abs(other.value)
    if a == b:
        return True
    step = max(_last_place(one), _last_place(other))
    return abs(a - b) <= max(min(step / 2, max(a, b) / 20), max(a, b) * _HAIR)


def _last_place(fact: Fact) -> Decimal:
    exponent = fact.value.scaleb(-fact.scale).normalize().as_tuple().exponent
    return Decimal(1).scaleb(min(int(exponent), 0) + fact.scale)


def _shared_headings(document: Document) -> dict[int | None, str]:
    """The words that begin every column heading of a table, and so are the table's title."""
    columns: dict[int | None, set[str]] = defaultdict(set)
    for fact in document.facts:
        if (
            fact.passage is not None
            and (table := document.passages[fact.passage].table) is not None
        ):
            columns[table].add(fact.column)
    return {
        table: " ".join(commonprefix([column.split(" ") for column in titles]))
        for table, titles in columns.items()
    }


def gather(document: Document, calendar: Calendar) -> Iterator[Line]:
    """In reading order. A row that has two different figures for one period gives neither."""
    lines: dict[object, Line] = {}
    spans = {period: calendar.span(period) for period in {fact.period for fact in document.facts}}
    shared = _shared_headings(document)
    clashes: list[tuple[Line, Span]] = []
    for fact in document.facts:
        span = spans[fact.period]
        if span is None or fact.passage is None:
            continue
        passage = document.passages[fact.passage]
        heading = shared.get(passage.table, "")
        column = _NUMBERING.sub("", fact.column.removeprefix(heading)).strip()
        what = (fact.concept, *fact.dimensions.values()) if fact.concept else column
        key = fact.passage, fact.label, what, fact.unit, fact.change, span.quarters == 0
        if (line := lines.get(key)) is None:
            titles = (*reversed(fact.group.split(" › ")), heading)
            groups = tuple(filter(None, (_NUMBERING.sub("", title).strip() for title in titles)))
            groups = tuple(takewhile(lambda title: not _WHOLE.fullmatch(title), groups))
            section = document.sections[passage.section].kind
            line = lines[key] = Line(fact, passage.table, section, column, groups)
        if not same_figure(line.cells.setdefault(span, fact), fact):
            clashes.append((line, span))
    for line, span in clashes:
        line.cells.pop(span, None)
    return (line for line in lines.values() if line.cells)
