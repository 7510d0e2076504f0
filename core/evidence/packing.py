"""Ranked sentences and rows, as passages that can be read alone."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from core.evidence.evidence import PACK_TOKENS
from core.evidence.ranking import Ranking
from core.filings.citation import Citation, cite
from core.filings.document import Document
from core.services.tokens import count_tokens

_LEADING = 2
"""How many passages a card shows."""
_LEADING_CHARACTERS = 800
_LATER_CHARACTERS = 450
_SHORT_PARAGRAPH = 300
_LEADING_ROWS = 300
_SEARCH_CHARACTERS = 1200
_MISSES = 12  # Passages in a row that do not fit, before the pack is called full.

_BULLETS = "•◦▪●·–-"
_LEANS_BACK = re.compile(
    r"\W*(?:(?:This|These|That|Those|Such|It|They|Its|Their|He|She|However|Accordingly|Therefore"
    r"|Consequently|Also|Additionally|Further(?:more)?|Subsequently|As a result|In response|Of"
    r"|Excluding|The (?:increase|decrease|decline|change|growth)s? (?:was|were|is))\b"
    r"|[^.]{0,60}\b(?:these|this(?! (?:quarter|year|report))|such(?! as))\b)"
)


@dataclass(frozen=True)
class _Run:
    """Units that follow one another, from `first` to `last`."""

    first: int
    last: int


class _Cutter:
    def __init__(self, document: Document, ranking: Ranking) -> None:
        self._document, self._units = document, ranking.index.units
        self._place = {number: place for place, number in enumerate(ranking.fused)}
        self.taken: set[int] = set()

    def around(self, number: int, characters: int, generous: bool) -> _Run:
        """A unit with the neighbours that it needs. If `generous`, with all that fit."""
        run = _Run(number, number)
        passage = self._units[number].passage
        if not generous and passage.end - passage.start <= _SHORT_PARAGRAPH:
            run = self._whole_paragraph(number)
        while options := [
            wider
            for wider in (_Run(run.first, run.last + 1), _Run(run.first - 1, run.last))
            if self._may_widen(run, wider, characters) and (generous or self._needs(run, wider))
        ]:
            run = min(options, key=lambda wider: self._urgency(run, wider))
        return run

    def citation(self, run: _Run) -> Citation:
        first, last = self._units[run.first], self._units[run.last]
        return cite(self._document, first.passage).but(
            quote=self._document.text[first.start : last.end], start=first.start, end=last.end
        )

    def take(self, run: _Run) -> None:
        self.taken.update(range(run.first, run.last + 1))

    def continues(self, before: _Run, after: _Run) -> bool:
        return before.last + 1 == after.first and self._belong_together(before.last)

    def _whole_paragraph(self, number: int) -> _Run:
        def belongs(other: int) -> bool:
            return (
                0 <= other < len(self._units)
                and other not in self.taken
                and self._units[other].passage is self._units[number].passage
            )

        first = last = number
        while belongs(first - 1):
            first -= 1
        while belongs(last + 1):
            last += 1
        return _Run(first, last)

    def other_halves(self, run: _Run) -> list[int]:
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

    def _may_widen(self, run: _Run, wider: _Run, characters: int) -> bool:
        added, edge = _added(run, wider)
        return (
            0 <= added < len(self._units)
            and added not in self.taken
            and self._belong_together(min(added, edge))
            and self._units[wider.last].end - self._units[wider.first].start <= characters
        )

    def _needs(self, run: _Run, wider: _Run) -> bool:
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

    def _urgency(self, run: _Run, wider: _Run) -> tuple[float, int]:
        added, _ = _added(run, wider)
        place = self._place.get(added, len(self._place))
        return place / (4 if self._needs(run, wider) else 1), -added


def pack(document: Document, ranking: Ranking, pinned: Sequence[Citation] = ()) -> list[Citation]:
    """The best passages that fit in the budget. None is cut short, and no two overlap."""
    cutter, units = _Cutter(document, ranking), ranking.index.units
    kept: list[Citation] = []
    room = PACK_TOKENS
    for citation in pinned:
        if (cost := _cost(citation)) <= room and not any(_overlap(citation, k) for k in kept):
            kept.append(citation)
            room -= cost
    cutter.taken.update(
        number
        for citation in kept
        if citation.filing == document.digest
        for number, unit in enumerate(units)
        if unit.start < citation.end and citation.start < unit.end
    )
    runs: list[_Run] = []
    said = {citation.quote for citation in kept}
    misses = 0
    waiting = deque(_order(ranking))
    while waiting:
        unit = units[number := waiting.popleft()]
        if number in cutter.taken or document.text[unit.start : unit.end] in said:
            continue
        leads = len(runs) < _LEADING
        limit = (
            _LEADING_ROWS if unit.is_row else _LEADING_CHARACTERS if leads else _LATER_CHARACTERS
        )
        run = cutter.around(number, limit, generous=leads)
        if (cost := _cost(cutter.citation(run))) > room:
            if (misses := misses + 1) == _MISSES:
                break
            continue
        cutter.take(run)
        said.update(document.text[u.start : u.end] for u in units[run.first : run.last + 1])
        room -= cost
        for half in cutter.other_halves(run):
            waiting.insert(max(0, _LEADING - len(runs)), half)
        for at, earlier in enumerate(runs[_LEADING:], _LEADING):
            if cutter.continues(earlier, run) or cutter.continues(run, earlier):
                whole = _Run(min(earlier.first, run.first), max(earlier.last, run.last))
                saved = cost + _cost(cutter.citation(earlier)) - _cost(cutter.citation(whole))
                if room + saved >= 0:
                    runs[at], room = whole, room + saved
                    break
        else:
            runs.append(run)
    return [*kept, *map(cutter.citation, runs)]


def best_passages(document: Document, ranking: Ranking, top: int) -> list[Citation]:
    """One passage from each place first: a second hit on a page tells a reader less."""
    cutter, units = _Cutter(document, ranking), ranking.index.units
    order = _order(ranking)
    found: list[Citation] = []
    places: set[object] = set()
    said: set[str] = set()
    for fresh_places_only in (True, False):
        for number in order:
            if len(found) >= top:
                return found
            unit = units[number]
            place = unit.passage.page or (unit.passage.section, unit.passage.heading)
            text = document.text[unit.start : unit.end]
            if number in cutter.taken or (fresh_places_only and (place in places)):
                continue
            if text in said and not unit.is_row:
                continue
            run = cutter.around(number, _SEARCH_CHARACTERS, generous=True)
            cutter.take(run)
            places.add(place)
            said.add(text)
            found.append(cutter.citation(run))
    return found


def _order(ranking: Ranking) -> list[int]:
    """The rows that a measure needs are sure of a place, and lead if their statement is named."""
    lead = 0 if ranking.query.statements else _LEADING
    units = ranking.index.units
    if ranking.query.quantitative and not any(units[n].is_row for n in ranking.fused[:lead]):
        lead = min(lead, 1)  # A card about a figure shows a row among its two passages.
    assured = [*ranking.needed_rows, *ranking.best_for_each]
    return list(dict.fromkeys([*ranking.fused[:lead], *assured, *ranking.fused]))


def _added(run: _Run, wider: _Run) -> tuple[int, int]:
    """The unit that `wider` adds, and the one of `run` that it touches."""
    return (wider.last, run.last) if wider.last > run.last else (wider.first, run.first)


def _overlap(one: Citation, other: Citation) -> bool:
    return one.filing == other.filing and one.start < other.end and other.start < one.end


def _cost(citation: Citation) -> int:
    # One more for whatever separates it from the next.
    return count_tokens(citation.quote) + count_tokens(citation.context) + 1
