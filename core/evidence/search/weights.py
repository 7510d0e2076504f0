"""How much a sentence is worth as evidence, whatever words it shares with the query."""

import re
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

from core.evidence.changes.novelty import is_carried_over
from core.evidence.modality import is_hypothetical
from core.evidence.search.query import Query
from core.evidence.search.units import Unit
from core.filings.document import Document, PassageKind
from core.text.numbers import SCALE_WORD
from core.text.units import SYMBOLS

# What is left of a sentence's score.
_HYPOTHETICAL = 0.7
_CARRIED_OVER = 0.85
_STATES_NOTHING = 0.6
_NO_FIGURE_OR_DATE = 0.9
_NO_FIGURE_WHEN_ASKED = 0.7
_EARLIER_YEAR = 0.85

_SAME_YEAR = timedelta(days=270)  # A fiscal year may have begun in the calendar year before.
_DISCLAIMER_REACH = 3000
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AMOUNT = re.compile(rf"[{SYMBOLS}] ?\d|\d ?(?:%|percent|{SCALE_WORD}|basis|points)|\d[,.]\d")
_DISCLAIMER = re.compile(r"orward.looking [sS]tatements")
_POINTS_ELSEWHERE = re.compile(
    r"^\W*(?:see|refer to|for (?:\w+ ){0,2}(?:information|discussion|details?|description))\b"
    r"|\b(?:following|below) tables?\b|\btables? below\b|\b(?:as follows|below|following)\b[^.]*:$",
    re.IGNORECASE,
)


def substance(document: Document, unit: Unit, query: Query, baselines: Sequence[Document]) -> float:
    """A sentence's worth, from 0 to 1: events before possibilities, news before boilerplate."""
    if unit.is_row:
        return 1
    text = document.text[unit.start : unit.end]
    supposes, points_elsewhere, has_an_amount, years = _traits(text)
    worth = 1.0
    if supposes:
        worth *= _HYPOTHETICAL
    if is_carried_over(text, baselines):
        worth *= _CARRIED_OVER
    if _is_a_title(text, unit) or points_elsewhere or _disclaims(document, unit):
        worth *= _STATES_NOTHING
    if not has_an_amount:
        worth *= _NO_FIGURE_WHEN_ASKED if query.quantitative else 1 if years else _NO_FIGURE_OR_DATE
    if years and document.period_end and years.isdisjoint(query.years):
        worth *= _EARLIER_YEAR if max(years) < (document.period_end - _SAME_YEAR).year else 1
    return worth


@lru_cache(maxsize=2048)  # A thesis's lines have most of their candidates in common.
def _traits(text: str) -> tuple[bool, bool, bool, frozenset[int]]:
    years = frozenset(map(int, _YEAR.findall(text)))
    points_elsewhere = _POINTS_ELSEWHERE.search(text) is not None
    return is_hypothetical(text), points_elsewhere, states_an_amount(text), years


def states_an_amount(text: str) -> bool:
    return _AMOUNT.search(text) is not None


def _is_a_title(text: str, unit: Unit) -> bool:
    passage = unit.passage
    is_whole = (unit.start, unit.end) == (passage.start, passage.end)
    looks_it = passage.kind is PassageKind.HEADING or len(text.split()) < 6
    return is_whole and looks_it and not text.endswith(".") and not states_an_amount(text)


def _disclaims(document: Document, unit: Unit) -> bool:
    """A safe-harbor paragraph names every subject and reports on none."""
    start = max(unit.passage.start, unit.start - _DISCLAIMER_REACH)
    return _DISCLAIMER.search(document.text, start, unit.end) is not None
