"""A filing's facts gathered into lines: one thing measured, over several periods."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import filterfalse, takewhile

from core.figures.index.columns import own_facts
from core.figures.spans import Calendar, Span
from core.filings.document import Document, Fact, Origin, SectionKind
from core.text.numbers import QUARTER_ORDINAL, SCALE_WORD
from core.text.units import kind_of
from core.vocabulary.measures import Measure, sides_of_ratio
from core.vocabulary.names import NAMES, Words

COVER_COUNT = "dei:EntityCommonStockSharesOutstanding"
"""The tag of the count of shares on a cover, which is of some weeks after the period's end."""

_SAYS_CHANGE = re.compile(
    r"(?i)\b(?:growth|change|increase|decrease|decline|chg"
    r"|(?:comparable|same.store|organic) (?:\w+ )?sale)s?\b"
)
_RATE_OF_ITS_OWN = re.compile(
    r"(?i)\b(?:(?<!growth )rates?|margins?|assum\w+|fair value|tax|ratio|mix)\b"
    r"|(?:%|percent\w*) of\b"
)
_SAYS_NOTHING = re.compile(
    rf"(?i)\btable \d+\b:?|\b{QUARTER_ORDINAL}$|\bas compared to\b"
    rf"|\b(?:at )?actual (?:currency )?rates|\b(?:in )?{SCALE_WORD}s$"
    r"| (?:with|including) acquisitions(?: (?:&|and) divestitures)?$"
)
# Among the drivers of a change in sales, volume is a figure of its own, and no part of sales.
_OF_A_BRIDGE = re.compile(r"(?i)^(?:net )?(?:sales|revenues?) (change|growth) drivers (volume\b.*)")
_A_SENTENCE = re.compile(r"(?:\S+ ){16,}\S*\.")
_WHOLE = re.compile(r"(?i)consolidated|totals?|total company")
# Where a statement has two lines for a measure, the one with this word is meant.
_FULLER = {"net_income": "attributable", "eps": "dilut", "diluted_shares": "dilut"}
_MILLIONS, _BILLIONS = 6, 9
# Printed in billions, a smaller figure has few enough digits to match another by chance.
_MANY_DIGITS = 10**12
_LONGEST_CAPTION = 200
# Two printings of one figure differ by no more than this, however each was rounded.
_MOST_ROUNDING, _LEAST_ROUNDING = 20, 2000


@dataclass(frozen=True)
class Part:
    """One thing that narrows a line: a segment, a product, a region, or a word like "adjusted"."""

    title: str
    aliases: tuple[Words, ...]
    required: bool = True
    """Whether a name that leaves it out cannot mean this line."""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for alias in self.aliases for word in alias)

    @property
    def is_qualifier(self) -> bool:
        """Whether it makes a figure another one, as "adjusted" and "organic" do."""
        return not NAMES.qualifiers.isdisjoint(self.words)


@dataclass(eq=False, slots=True)
class Line:
    first: Fact
    passage: int
    table: int | None
    section: SectionKind
    heading: str
    caption: str
    column: str
    """What tells its column from the table's others, besides the period."""
    groups: tuple[str, ...]
    """The row groups above it, nearest first, and then the table's title."""
    kind: str
    tagged: bool
    change: bool
    """Whether it prints the change on a year earlier, not a level."""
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
    negated: bool = False
    """Whether it is printed as a deduction, with the opposite of its usual sign."""
    within: Part | None = None
    """The segment whose heading it is printed under."""
    revenue: "Line | None" = None
    """The revenue printed with it, whose figures tell what part of the company it is of."""
    total: "Line | None" = None
    """The total that it is listed under."""

    @property
    def label(self) -> str:
        return self.first.label

    @property
    def titles(self) -> tuple[str, ...]:
        """Its label, its column and its groups."""
        return self.label, self.column, *self.groups

    @property
    def key(self) -> str | None:
        return self.measure.key if self.measure else None

    @property
    def is_balance(self) -> bool:
        return self.first.period.start is None

    @property
    def is_prose(self) -> bool:
        return self.first.origin is Origin.PROSE

    @property
    def is_current(self) -> bool:
        return any(span.back == 0 for span in self.cells)

    @property
    def is_amount(self) -> bool:
        return self.kind == "money" and not self.change

    @property
    def size(self) -> Decimal:
        return max(fact.value for fact in self.cells.values())

    @property
    def signature(self) -> tuple[object, ...]:
        """Equal for the lines of tables that are repeated for each period."""
        if self.tagged:
            return self.first.concept, sorted(
                part.aliases[0]
                for part in self.printed[1:]
                if part.title not in self.groups or self.first.dimensions
            )
        names = self.parts if self.measure else self.printed
        return self.measure, self.kind, self.within, {part.aliases[0] for part in names}

    @property
    def standing(self) -> tuple[int, ...]:
        """Among lines of one name, the lowest is the one that is meant."""
        fuller = _FULLER.get(self.key or "", "total")
        titles = " ".join((self.label, *self.groups[:1])) if self.key == "eps" else self.label
        is_lesser = (
            not self.tagged and (self.primary or self.key == "eps") and fuller not in titles.lower()
        )
        of_segments = bool(self.first.dimensions) and not self.parts
        return (
            not self.primary,
            self.is_prose,
            not self.tagged,
            of_segments,
            self.preference,
            is_lesser,
        )

    def agrees(self, other: "Line") -> bool | None:
        """Whether both print the same figures. None if they have no period in common."""
        verdict = None
        for span, fact in self.cells.items():
            if span in other.cells:
                if not same_figure(fact, other.cells[span]):
                    return False
                verdict = True
        return verdict


def same_figure(one: Fact, other: Fact) -> bool:
    """Equal but for the sign that a cost is printed with, and for rounding."""
    a, b = abs(one.value), abs(other.value)
    gap, size = abs(a - b), max(a, b)
    if gap * _MOST_ROUNDING > size:
        return False
    return gap * _LEAST_ROUNDING <= size or gap * 2 <= max(last_place(one), last_place(other))


def last_place(fact: Fact) -> Decimal:
    """What one in its last printed digit is worth."""
    exponent = fact.value.scaleb(-fact.scale).normalize().as_tuple().exponent
    return Decimal(1).scaleb(min(int(exponent), 0) + fact.scale)


def gather(document: Document, calendar: Calendar, translated: bool = False) -> list[Line]:
    """Group facts into lines, in reading order. Two different figures for a period cancel out."""
    spans = {period: calendar.span(period) for period in {fact.period for fact in document.facts}}
    facts = own_facts(document, _rescaled(document), translated)
    titles = _table_titles(document, facts)
    lines: dict[object, Line] = {}
    clashes: list[tuple[Line, Span]] = []
    for fact in facts:
        span = Span(0, 0) if fact.concept == COVER_COUNT else spans[fact.period]
        if span is None or fact.passage is None:
            continue
        title = titles.get(document.passages[fact.passage].table, "")
        column = _cleaned(fact.column.removeprefix(title))
        what = (fact.concept, *fact.dimensions.values()) if fact.concept else column
        key = fact.passage, fact.label, what, fact.unit, fact.change, span.quarters == 0
        if (line := lines.get(key)) is None:
            line = lines[key] = _line(document, fact, fact.passage, column, title)
        known = line.cells.setdefault(span, fact)
        if known is not fact and not same_figure(known, fact):
            clashes.append((line, span))
    for line, span in clashes:
        line.cells.pop(span, None)
    return [line for line in lines.values() if line.cells]


def _rescaled(document: Document) -> list[Fact]:
    """The facts, with a table's amounts in millions if they are a thousand times their tags.

    That happens where "in billions" is printed above only its columns of changes.
    """
    tagged = {(fact.period, abs(fact.value)) for fact in document.facts if fact.concept}
    in_billions = {
        at: document.passages[fact.passage].table
        for at, fact in enumerate(document.facts)
        if fact.origin is Origin.TABLE and fact.passage is not None
        if fact.scale == _BILLIONS and not fact.change
    }
    facts = list(document.facts)
    misscaled = {
        table
        for at, table in in_billions.items()
        if (size := abs(facts[at].value)) >= _MANY_DIGITS
        and (facts[at].period, size / 1000) in tagged
    }
    for at, table in in_billions.items():
        if table in misscaled:
            facts[at] = replace(facts[at], value=facts[at].value / 1000, scale=_MILLIONS)
    return facts


def _line(document: Document, fact: Fact, place: int, column: str, title: str) -> Line:
    passage = document.passages[place]
    table, groups = passage.table, _groups(fact.group, title)
    kind, tagged = kind_of(fact.unit), fact.origin is Origin.XBRL
    says_change = kind == "percent" and not tagged and _says_change(fact.label, column, *groups[:1])
    return Line(
        first=fact,
        passage=place,
        table=table,
        section=document.sections[passage.section].kind,
        heading=passage.heading,
        caption="" if table is None else document.tables[table].caption[-_LONGEST_CAPTION:],
        column=column,
        groups=groups,
        kind=kind,
        tagged=tagged,
        change=fact.change or says_change,
    )


def _says_change(label: str, *headings: str) -> bool:
    said = " ".join((label, *headings))
    return bool(_SAYS_CHANGE.search(said)) and not _RATE_OF_ITS_OWN.search(label)


@lru_cache(maxsize=4096)
def _groups(group: str, title: str) -> tuple[str, ...]:
    """Under "Consolidated", whatever segment came before no longer applies."""
    titles = filter(None, map(_cleaned, (*reversed(group.split(" › ")), title)))
    heads = filterfalse(_heads_nothing, titles)
    return tuple(takewhile(lambda each: not _WHOLE.fullmatch(each), heads))


def _heads_nothing(title: str) -> bool:
    """A footnote between two parts of a table, or a ratio over the rows that go into it."""
    above, below = (sides_of_ratio(title) if " / " in title else []) or (None, None)
    # "Income / (loss)" and "Loans / Europe" are no ratios. Capital is a base, but no measure.
    has_base = below is not None or "capital" in title.lower().partition(" / ")[2]
    is_a_ratio = above is not None and has_base and above is not below and "/ (" not in title
    return is_a_ratio or bool(_A_SENTENCE.fullmatch(title))


@lru_cache(maxsize=4096)
def _cleaned(heading: str) -> str:
    return _OF_A_BRIDGE.sub(r"\2 \1", _SAYS_NOTHING.sub("", heading).strip())


def _common_start(titles: set[str]) -> str:
    places = zip(*(title.split(" ") for title in titles), strict=False)
    start = " ".join(place[0] for place in takewhile(lambda place: len(set(place)) == 1, places))
    return start.removesuffix("Class").strip()  # "Class A" and "Class B" are no "A" and "B".


def _table_titles(document: Document, facts: list[Fact]) -> dict[int | None, str]:
    """The words that begin every column heading of a table, and so are the table's title."""
    columns: dict[int | None, set[str]] = defaultdict(set)
    for fact in facts:
        if fact.passage is not None and not fact.change:
            columns[document.passages[fact.passage].table].add(fact.column)
    return {table: _common_start(titles) for table, titles in columns.items() if table is not None}
