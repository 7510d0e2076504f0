"""A filing as understood: one text, with everything else pointing into it by offset.

These are plain dataclasses because a 10-K makes tens of thousands of them.
"""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum

READER_VERSION = 13
"""Raised whenever the same bytes would give another Document, so that cached ones are read anew."""

MAX_BYTES = 100 * 1024 * 1024
MAX_PAGES = 3000
MONTH_DAYS = 30.44
NOMINAL_END = date(1901, 3, 31)
"""Stands for the period of a document that names none. It is never shown."""
# How their names begin, so that amendments and transition reports count too.
ANNUAL_FORMS = ("10-K", "20-F", "40-F")
PERIODIC_FORMS = (*ANNUAL_FORMS, "10-Q")
CURRENT_FORMS = ("8-K", "6-K")
INSIDER_FORMS = ("4", "4/A")
LATE_FORMS = ("NT 10-K", "NT 10-Q", "NT 20-F")
CLOSES_FORM = "Closes"
"""That of a stock's daily closes, which are stored and cited but are no filing of the company."""


class SectionKind(StrEnum):
    """What a section is for, whatever the filing calls it."""

    COVER = "cover"
    CONTENTS = "contents"
    BUSINESS = "business"
    RISK_FACTORS = "risk_factors"
    LEGAL = "legal"
    MDA = "mda"
    INCOME_STATEMENT = "income_statement"
    BALANCE_SHEET = "balance_sheet"
    CASH_FLOW = "cash_flow"
    EQUITY = "equity"
    NOTES = "notes"
    EXHIBITS = "exhibits"
    OTHER = "other"


STATEMENTS = (
    SectionKind.INCOME_STATEMENT,
    SectionKind.BALANCE_SHEET,
    SectionKind.CASH_FLOW,
    SectionKind.EQUITY,
)


class PassageKind(StrEnum):
    PROSE = "prose"
    HEADING = "heading"
    ROW = "row"
    """One line of a table that holds data."""
    TABLE_HEAD = "table_head"
    """Column headings, a scale line or a row group's name."""
    FURNITURE = "furniture"
    """Page numbers, running heads and lines of a table of contents."""


class Origin(StrEnum):
    """Where a fact was read, most trusted first."""

    XBRL = "xbrl"
    TABLE = "table"
    PROSE = "prose"


class Dating(StrEnum):
    """How far the dates of a document's facts are its own."""

    STATED = "stated"
    BY_NAME = "by_name"
    """It names fiscal periods and no dates, so the facts have those of the calendar year."""
    NONE = "none"
    """It names no period. Its facts are of one nominal quarter, in a year that no filing has."""


@dataclass(frozen=True, slots=True)
class Period:
    start: date | None
    """None for a balance."""
    end: date

    @property
    def days(self) -> int:
        return 0 if self.start is None else (self.end - self.start).days + 1

    @property
    def months(self) -> int:
        """Rounded, so that 13 weeks are 3 months and 53 weeks are 12. A balance has 0."""
        return round(self.days / MONTH_DAYS)


@dataclass(frozen=True, slots=True)
class Section:
    """Sections follow one another without gaps or overlaps."""

    title: str
    """As it is cited: "Part I, Item 1 · Note 2 – Revenue"."""
    kind: SectionKind
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    """The heading or sentence that introduces it."""
    headings: str
    """Its column headings and scale, on one line."""
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a heading or a table row. Passages are in reading order and never overlap."""

    id: int
    """Its place in `Document.passages`; the same bytes always give the same ids."""
    kind: PassageKind
    start: int
    end: int
    section: int
    """Its place in `Document.sections`."""
    heading: str = ""
    """The nearest headings above it, outermost first, joined by " › "."""
    context: str = ""
    """For a row: its group, column headings and scale. In a transcript: the speaker."""
    table: int | None = None
    """Its place in `Document.tables`."""
    page: int | None = None
    """Counted from 1."""


@dataclass(frozen=True, slots=True)
class Fact:
    """One figure where it is printed. A figure printed twice is two facts."""

    label: str
    """The row's label as printed, or the subject of the sentence."""
    value: Decimal
    """In whole units, with scale and sign applied. 12.5% is 12.5."""
    unit: str
    """`usd`, `usd_per_share`, `eur` and so on; `percent`, `points`, `ratio`, `shares`, `count`."""
    period: Period
    origin: Origin
    passage: int | None
    """The row or paragraph that prints it. None for a hidden fact."""
    concept: str | None = None
    """Such as "us-gaap:Revenues"."""
    dimensions: dict[str, str] = field(default_factory=dict)
    """Axis to member, such as {"srt:ProductOrServiceAxis": "us-gaap:ServiceMember"}."""
    group: str = ""
    """The row groups above it, outermost first, joined by " › "."""
    column: str = ""
    """What its column heading says besides the period, such as a segment or "% Change"."""
    scale: int = 0
    """The power of ten that it was printed in: 6 for millions."""
    change: bool = False
    """True if it is a printed change on a year earlier ("decreased 0.7 percent"), not a level."""
    offset: int | None = None
    """About where `Document.text` prints it."""


@dataclass(frozen=True)
class Document:
    digest: str
    """SHA-256 of the original bytes, in hex."""
    text: str
    sections: tuple[Section, ...]
    passages: tuple[Passage, ...]
    tables: tuple[Table, ...]
    facts: tuple[Fact, ...]
    company: str | None = None
    ticker: str | None = None
    cik: int | None = None
    form: str | None = None
    period_end: date | None = None
    fiscal_year: int | None = None
    fiscal_period: str | None = None
    """`Q1` to `Q4`, or `FY`."""
    tickers: tuple[str, ...] = ()
    """Every symbol that it gives as its own: share classes and listed notes too."""
    dating: Dating = Dating.STATED
    warnings: tuple[str, ...] = ()
    """What is, or may be, missing from it, in words for whoever relies on it."""

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def is_periodic(self) -> bool:
        return (self.form or "").startswith(PERIODIC_FORMS)

    def quote(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end]
