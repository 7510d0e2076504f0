"""Ranked sentences and rows, as a claim's pack or a search's results."""

from collections import deque
from collections.abc import Sequence

from core.evidence.evidence import PACK_TOKENS
from core.evidence.search.cutter import Cutter, Run
from core.evidence.search.ranking import Ranking
from core.evidence.search.reasons import stated_reason
from core.filings.citation import Citation
from core.filings.document import Document
from core.services.tokens import count_tokens

_LEADING = 2
"""How many passages a card shows."""
_LEADING_CHARACTERS = 800
_LATER_CHARACTERS = 450
_LEADING_ROWS = 300
_SEARCH_CHARACTERS = 1200
_SEARCH_ROWS = 2500
_MISSES = 12  # Passages in a row that do not fit, before the pack is called full.


def pack(document: Document, ranking: Ranking, pinned: Sequence[Citation] = ()) -> list[Citation]:
    """The best passages that fit in the budget. None is cut short, and no two overlap."""
    cutter, units = Cutter(document, ranking), ranking.index.units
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
    runs: list[Run] = []
    said = {citation.quote for citation in kept}
    misses = 0
    waiting = deque(_order(ranking))
    while waiting:
        unit = units[number := waiting.popleft()]
        if document.text[unit.start : unit.end] in said or not cutter.is_free(number):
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
                whole = Run(min(earlier.first, run.first), max(earlier.last, run.last))
                saved = cost + _cost(cutter.citation(earlier)) - _cost(cutter.citation(whole))
                if room + saved >= 0:
                    runs[at], room = whole, room + saved
                    break
        else:
            runs.append(run)
    return [*kept, *map(cutter.citation, runs)]


def best_passages(document: Document, ranking: Ranking, top: int) -> list[Citation]:
    """One passage from each place first: a second hit on a page tells a reader less."""
    cutter, units = Cutter(document, ranking), ranking.index.units
    reason = stated_reason(document, ranking)
    order = [*reason, *_order(ranking)]
    # A reason opens its quotation, where the bullets above it would bury it.
    cutter.taken.update(n - 1 for n in reason if not units[n - 1].is_row)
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
            if (fresh_places_only and place in places) or not cutter.is_free(number):
                continue
            if text in said and not unit.is_row:
                continue
            run = cutter.around(number, _SEARCH_CHARACTERS, generous=True)
            run = cutter.spanning(run, ranking.needed_rows, _SEARCH_ROWS)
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
    return list(dict.fromkeys([*_leading(ranking, lead), *assured, *ranking.fused]))


def _leading(ranking: Ranking, places: int) -> list[int]:
    """A revised figure, and then what could undo the claim, displace more of its support."""
    revised = ranking.revised[:1]
    # The falsifier of a claim about a figure is most often that figure with another threshold.
    is_shared = places < _LEADING and ranking.parts[0].query.quantitative
    falsifying = () if is_shared else ranking.best_for_falsifiers
    chosen = list(dict.fromkeys([*revised, *falsifying, *ranking.fused]))[:places]
    return [number for number in dict.fromkeys([*revised, *ranking.fused]) if number in chosen]


def _overlap(one: Citation, other: Citation) -> bool:
    return one.filing == other.filing and one.start < other.end and other.start < one.end


def _cost(citation: Citation) -> int:
    # One more for whatever separates it from the next.
    return count_tokens(citation.quote) + count_tokens(citation.context) + 1
