"""Cutting a passage that can be read alone out of the text around a sentence or a row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.evidence.instructions import where_it_turns
from core.evidence.search.ranking import Ranking
from core.filings.citation import Citation, cite
from core.filings.document import Document

_SHORT_PARAGRAPH = 300  # Characters. One this short is never split.
_NEAR_TOP = 12
_BULLETS = "•◦▪●·–-"
_LEANS_BACK = re.compile(
    r"\W*(?:(?:This|These|That|Those|Such|It|They|Its|Their|He|She|However|Accordingly|Therefore"
    r"|Consequently|Also|Additionally|Further(?:more)?|Subsequently|As a result|In response|Of"
    r"|Excluding|The (?:increase|decrease|decline|change|growth)s? (?:was|were|is))\b"
    r"|[^.]{0,60}\b(?:these|this(?! (?:quarter|year|report))|such(?! as))\b)"
)


@dataclass(frozen=True)
class Run:
    """Units that follow one another, from `first` to `last`."""

    first: int
    last: int


class Cutter:
    def __init__(self, document: Document, ranking: Ranking) -> None:
        self._document, self._units = document, ranking.index.units
        self._place = {number: place for place, number in enumerate(ranking.fused)}
        self.taken: set[int] = set()

    def is_free(self, number: int) -> bool:
        """Whether there is such a unit, not yet taken, and addressed to readers and not a model."""
        if not 0 <= number < len(self._units) or number in self.taken:
            return False
        unit = self._units[number]
        turn = where_it_turns(self._document.quote(unit.passage))
        return turn is None or unit.end <= unit.passage.start + turn

    def around(self, number: int, characters: int, generous: bool) -> Run:
        """A unit with the neighbours that it needs. If `generous`, with all that fit."""
        run = Run(number, number)
        passage = self._units[number].passage
        if not generous and passage.end - passage.start <= _SHORT_PARAGRAPH:
            run = self._whole_paragraph(number)
        while options := [
            wider
            for wider in (Run(run.first, run.last + 1), Run(run.first - 1, run.last))
            if self._may_widen(run, wider, characters) and (generous or self._needs(run, wider))
        ]:
            run = min(options, key=lambda wider: self._urgency(run, wider))
        return run

    def citation(self, run: Run) -> Citation:
        first, last = self._units[run.first], self._units[run.last]
        context, table = first.passage.context, first.passage.table
        if table is not None and context != last.passage.context:
            context = self._document.tables[table].headings  # The quote names its row groups.
        return cite(self._document, first.passage, (first.start, last.end)).but(context=context)

    def spanning(self, run: Run, rows: Sequence[int], characters: int) -> Run:
        """The run, stretched to take in those of the rows that are in its table and on its page."""
        own = self._units[run.first].passage
        for number in rows:
            other = self._units[number].passage
            wider = Run(min(run.first, number), max(run.last, number))
            if (
                own.table is not None
                and (other.table, other.page) == (own.table, own.page)
                and self._length(wider) <= characters
                and all(map(self.is_free, range(wider.first, wider.last + 1)))
            ):
                run = wider
        return run

    def take(self, run: Run) -> None:
        self.taken.update(range(run.first, run.last + 1))

    def continues(self, before: Run, after: Run) -> bool:
        return before.last + 1 == after.first and self._belong_together(before.last)

    def _whole_paragraph(self, number: int) -> Run:
        def belongs(other: int) -> bool:
            return self.is_free(other) and self._units[other].passage is self._units[number].passage

        first = last = number
        while belongs(first - 1):
            first -= 1
        while belongs(last + 1):
            last += 1
        return Run(first, last)

    def other_halves(self, run: Run) -> list[int]:
        """The rest of any sentence of the run that a page break cut in two."""
        ends = ((run.first - 1, run.first - 1), (run.last, run.last + 1))
        return [half for before, half in ends if self._is_cut_after(before)]

    def _is_cut_after(self, number: int) -> bool:
        if not 0 <= number < len(self._units) - 1:
            return False
        before, after = self._units[number : number + 2]
        text = self._document.text
        return (
            not (before.is_row or after.is_row or before.passage is after.passage)
            and text[before.end - 1] not in ".:;?!”"
            and text[after.start].islower()
        )

    def _may_widen(self, run: Run, wider: Run, characters: int) -> bool:
        added, edge = _added(run, wider)
        return (
            self.is_free(added)
            # A row needs no neighbours, and those that were not asked for would hide it.
            and (not self._units[added].is_row or self._place.get(added, _NEAR_TOP) < _NEAR_TOP)
            and self._belong_together(min(added, edge))
            and self._length(wider) <= characters
        )

    def _length(self, run: Run) -> int:
        return self._units[run.last].end - self._units[run.first].start

    def _needs(self, run: Run, wider: Run) -> bool:
        earlier, later = (self._units[number] for number in sorted(_added(run, wider)))
        text = self._document.text
        return not later.is_row and (
            text[earlier.end - 1] == ":" or bool(_LEANS_BACK.match(text, later.start, later.end))
        )

    def _belong_together(self, number: int) -> bool:
        """Whether this unit and the next are of one paragraph, one list, or one group of rows."""
        before, after = self._units[number : number + 2]
        one, other = before.passage, after.passage
        if one is other:
            return True
        if one.id + 1 != other.id or one.page != other.page or one.kind is not other.kind:
            return False
        if before.is_row:
            return (one.table, one.context) == (other.table, other.context)
        text = self._document.text
        return text[other.start] in _BULLETS and (
            text[one.start] in _BULLETS or text[one.end - 1] == ":"
        )

    def _urgency(self, run: Run, wider: Run) -> tuple[float, int]:
        added, _ = _added(run, wider)
        place = self._place.get(added, len(self._place))
        return place / (4 if self._needs(run, wider) else 1), -added


def _added(run: Run, wider: Run) -> tuple[int, int]:
    """The unit that `wider` adds, and the one of `run` that it touches."""
    return (wider.last, run.last) if wider.last > run.last else (wider.first, run.first)
