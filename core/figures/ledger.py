"""A filing's lines, indexed once for every claim that is judged on it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache, wraps
from threading import Lock
from typing import Concatenate, ParamSpec, TypeVar, cast

from cachetools import LRUCache, cached

from core.figures.index.breakdowns import read_breakdowns
from core.figures.index.columns import currencies
from core.figures.index.labels import classify, read_basis, read_segment_profit
from core.figures.index.lines import Line, gather
from core.figures.index.members import mend_swapped_members
from core.figures.index.segments import (
    company_words,
    link_revenues,
    of_the_whole,
    place_by_opening,
    place_in_segments,
    without_company,
)
from core.figures.index.shares import read_shares
from core.figures.index.statements import find_statements, read_faces, widen_buybacks
from core.figures.spans import Calendar, calendar_of
from core.filings.document import Document, Origin, PassageKind, SectionKind
from core.vocabulary.names import words

_LONGEST_CONTEXT = 600
# About sixteen annual reports, or the SEC's data on every report of five companies.
_FACTS_IN_MEMORY = 60_000
_P = ParamSpec("_P")
_T = TypeVar("_T")


class Ledger:
    def __init__(self, document: Document, calendar: Calendar, translated: bool = False) -> None:
        self.document = document
        self.calendar = calendar
        self.company = company_words(document)
        self.lines = gather(document, calendar, translated)
        self.tables: dict[int, list[Line]] = {}
        for line in self.lines:
            classify(line)
            line.parts = without_company(line.parts, self.company)
            line.printed = without_company(line.printed, self.company)
            if line.table is not None:
                self.tables.setdefault(line.table, []).append(line)
        read_shares(self.lines, self.company)
        self.statements = find_statements(self.tables, calendar)
        self.faces = read_faces(self.statements)
        for lines in self.tables.values():
            read_segment_profit(lines)
            mend_swapped_members(lines)
            read_basis(lines)
            read_breakdowns(lines, self.statements[SectionKind.INCOME_STATEMENT])
        self.lines += of_the_whole(self.lines)
        self._by_measure: dict[str, list[Line]] = defaultdict(list)
        for line in self.lines:
            if line.measure:
                self._by_measure[line.measure.key].append(line)
        link_revenues(self.lines, self.of("revenue"))
        place_in_segments(self.lines, self.of("revenue"))
        place_by_opening(self.lines, self.of("revenue"), document)
        widen_buybacks(self.of("buybacks"))
        self.memo: dict[Hashable, object] = {}

    def of(self, measure: str) -> list[Line]:
        return self._by_measure.get(measure, [])

    @cached_property
    def second_currency(self) -> str | None:
        """The currency that the filing translates its figures into, for convenience."""
        both = currencies(self.document)
        return both[1] if both else None

    @cached_property
    def translated(self) -> "Ledger":
        """The same filing in its second currency."""
        return Ledger(self.document, self.calendar, translated=True)

    @cached_property
    def by_word(self) -> dict[str, list[Line]]:
        found: dict[str, list[Line]] = {}
        for line in self.lines:
            for word in {word for part in line.printed for word in part.words}:
                found.setdefault(word, []).append(line)
        return found

    @cached_property
    def part_words(self) -> frozenset[str]:
        """The words of the names of the company's segments, products and regions."""
        lines = (line for line in self.of("revenue") if line.table is not None)
        return frozenset(word for line in lines for part in line.parts for word in part.words)

    @cached_property
    def is_data(self) -> bool:
        """Whether it is bare tagged rows, as companyfacts gives them: the standard lines only."""
        return all(one.kind is PassageKind.ROW for one in self.document.passages) and all(
            fact.origin is Origin.XBRL for fact in self.document.facts
        )

    @cached_property
    def lowered(self) -> str:
        return self.document.text.lower()

    def context(self, line: Line) -> frozenset[str]:
        """The words around a line: its headings, and its caption or its paragraph."""
        headings = " ".join(line.heading.split(" › ")[-2:])
        if line.table is not None:
            return _words_of(headings, line.caption)
        paragraph = self.document.quote(self.document.passages[line.passage])
        return _words_of(headings, paragraph[:_LONGEST_CONTEXT])


def _size(ledger: Ledger | None) -> int:
    return min(_FACTS_IN_MEMORY, len(ledger.document.facts) if ledger else _FACTS_IN_MEMORY // 16)


@cached(LRUCache(_FACTS_IN_MEMORY, getsizeof=_size), lock=Lock())
def ledger_of(document: Document) -> Ledger | None:
    """None for a document that has no figures."""
    calendar = calendar_of(document)
    return Ledger(document, calendar) if calendar else None


def remembered(
    function: Callable[Concatenate[Ledger, _P], _T],
) -> Callable[Concatenate[Ledger, _P], _T]:
    """Like `functools.cache`, but the answers are dropped with the ledger."""

    @wraps(function)
    def recall(ledger: Ledger, /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        key = function, arguments, tuple(options.items())
        if key not in ledger.memo:
            ledger.memo[key] = function(ledger, *arguments, **options)
        return cast(_T, ledger.memo[key])

    return recall


@lru_cache(maxsize=4096)
def _words_of(*texts: str) -> frozenset[str]:
    return frozenset(word for text in texts for word in words(text))
