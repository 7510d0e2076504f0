"""Risk factors that came or went since the company's earlier filings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from core.evidence.changes.novelty import REWORDED, wording_of
from core.evidence.evidence import RiskChange
from core.evidence.search.index import index_of
from core.evidence.search.matches import Matches
from core.evidence.search.query import understand
from core.filings.citation import Citation, cite
from core.filings.document import ANNUAL_FORMS, Document, Passage, PassageKind, SectionKind
from core.text.sentences import sentences
from core.text.stems import terms
from core.vocabulary.topics import Role

_SHORTEST_TITLE = 6  # Words. A shorter heading names a group of risks, unless it is a sentence.
_LONG_LIST = 10
_RESTATED = 0.7  # A quarterly report with this share of the earlier count restates them all.
_SAME_TITLE = 0.6
_SAME_OPENING = 0.75
_KEPT_TEXT = 0.5  # A risk whose text mostly survives was retitled or merged.
_SENTENCES_COMPARED = 12
# How much of a claim's subject a risk must name to bear on it.
_IN_TITLE = 0.2
_IN_TEXT = 0.6
_RUN_IN_TITLE = re.compile(
    r"((?:[A-Z][^\s.]* (?:[a-z]{1,4} ){0,3}){3,40}[A-Z][^\s.]*) [–—-] (?=[A-Z])"
)


@dataclass(frozen=True)
class _Risk:
    document: Document
    title: str
    passages: list[Passage]
    """The one that starts with its title, and then its text."""

    @cached_property
    def body(self) -> list[str]:
        """Its first sentences after the title."""
        said = (s for passage in self.passages for s in sentences(self.document.quote(passage)))
        return list(islice((s for s in said if s != self.title), _SENTENCES_COMPARED))

    def citation(self) -> Citation:
        first = self.passages[0]
        return cite(self.document, first, (first.start, first.start + len(self.title)))


def risk_changes(
    document: Document, baselines: Sequence[Document], claims: Mapping[str, str]
) -> list[RiskChange]:
    """Those that bear on a claim. `claims` maps each claim's id to its text and falsifiers."""
    added, dropped = (_changes(document, baselines) if claims else None) or ([], [])
    return [
        RiskChange(
            claim=claim,
            kind="added" if risk.document is document else "dropped",
            title=risk.title,
            citation=risk.citation().but(new=risk.document is document),
        )
        for claim, text in claims.items()
        for risks in (added, dropped)
        for risk in _bearing_on(text, risks)
    ]


def added_and_dropped(
    document: Document, baselines: Sequence[Document]
) -> tuple[list[Citation], list[Citation]] | None:
    """The title of every risk that came, and of every one that went. None if it cannot be told."""
    if (changes := _changes(document, baselines)) is None:
        return None
    added, dropped = changes
    return [risk.citation().but(new=True) for risk in added], [risk.citation() for risk in dropped]


class RiskChanges(NamedTuple):
    document: Document
    added: list[Citation]
    updated: list[Citation]
    dropped: list[Citation]


def latest_changes(documents: Iterable[Document]) -> RiskChanges | None:
    """The first of these that has risk factors, against those after it."""
    filed = [document for document in documents if has_risk_section(document)]
    if not (changes := added_and_dropped(filed[0], filed[1:]) if filed else None):
        return None
    added, dropped = changes
    return RiskChanges(filed[0], added, updated(filed[0], added), dropped)


def updated(document: Document, added: Sequence[Citation]) -> list[Citation]:
    """The older risks that a quarterly report repeats, if it lists only those that have changed."""
    risks = _risks(document)
    titles = [] if _is_full_list(document, risks) else [risk.citation() for risk in risks]
    return [title for title in titles if all(title.start != one.start for one in added)]


def _changes(
    document: Document, baselines: Sequence[Document]
) -> tuple[list[_Risk], list[_Risk]] | None:
    now = _risks(document) if baselines else []
    found = ((one, _risks(one)) for one in baselines if now and has_risk_section(one))
    # An annual report always has risks, so where none were found, its layout was not understood.
    earlier = [(one, risks) for one, risks in found if risks or not _is_annual(one)]
    full = [risks for baseline, risks in earlier if _is_full_list(baseline, risks)]
    # Against a quarter's few updates, nearly every risk in a year's list would look new.
    if not earlier or (len(now) >= _LONG_LIST and not full):
        return None
    lists = [risks for _, risks in earlier if risks]
    added = [risk for risk in now if not any(_stands_in(risk, risks) for risks in lists)]
    before = next(iter(full or lists), [])
    # A quarterly report that lists only what changed has dropped nothing from the year's list.
    restates = not full or _is_annual(document) or len(now) >= _RESTATED * len(before)
    dropped = [risk for risk in before if not _stands_in(risk, now)] if restates else []
    return added, dropped


def has_risk_section(document: Document) -> bool:
    return any(section.kind is SectionKind.RISK_FACTORS for section in document.sections)


def _is_full_list(document: Document, risks: Sequence[_Risk]) -> bool:
    return len(risks) >= (1 if _is_annual(document) else _LONG_LIST)


def _is_annual(document: Document) -> bool:
    return (document.form or "").startswith(ANNUAL_FORMS)


def _risks(document: Document) -> list[_Risk]:
    risks: list[_Risk] = []
    current: list[Passage] = []
    for passage in document.passages:
        if document.sections[passage.section].kind is not SectionKind.RISK_FACTORS:
            continue
        text = document.quote(passage)
        if passage.kind is PassageKind.HEADING:
            current = [passage]
            if _is_title(text):
                risks.append(_Risk(document, text, current))
        elif passage.kind is PassageKind.PROSE:
            if run_in := _RUN_IN_TITLE.match(text):
                current = []
                risks.append(_Risk(document, run_in[1], current))
            current.append(passage)
    return [risk for risk in risks if risk.passages[-1].kind is PassageKind.PROSE]


def _is_title(heading: str) -> bool:
    if heading.casefold().startswith(("item ", "risks relat", "risk factors", "summary")):
        return False
    return heading.endswith(".") or len(heading.split()) >= _SHORTEST_TITLE


def _stands_in(risk: _Risk, others: Sequence[_Risk]) -> bool:
    for other in others:
        if _overlap(risk.title, other.title) >= _SAME_TITLE:
            return True
        if risk.body and other.body and _overlap(risk.body[0], other.body[0]) >= _SAME_OPENING:
            return True
    wording = wording_of(others[0].document)
    if wording.says(risk.title):
        return True
    kept = sum(wording.says(s) or wording.closest(s)[0] >= REWORDED for s in risk.body)
    return kept > _KEPT_TEXT * len(risk.body)


def _overlap(one: str, other: str) -> float:
    words, theirs = _terms(one), _terms(other)
    return 2 * len(words & theirs) / (len(words) + len(theirs) or 1)


@lru_cache(maxsize=512)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _bearing_on(claim: str, risks: Sequence[_Risk]) -> list[_Risk]:
    """Those whose title raises the claim's subject, or whose text all but repeats the claim."""
    if not risks:
        return []
    index = index_of(risks[0].document)
    searches = [Matches(index, understand(part, risks[0].document)) for part in sentences(claim)]
    bearing = []
    for risk in risks:
        first, last = risk.passages[0].start, risk.passages[-1].end
        units = [n for n, unit in enumerate(index.units) if first <= unit.start < last]
        if any(_raises(search, units) for search in searches):
            bearing.append(risk)
    return bearing


def _raises(search: Matches, units: Sequence[int]) -> bool:
    # Every risk threatens revenue, so a line item counts only where a claim names nothing else.
    subjects = [idea for idea in search.query.subjects if not idea.has(Role.ITEM)]
    in_title, in_text = search.coverage(units[:1], subjects), search.coverage(units, subjects)
    return in_title >= _IN_TITLE or in_text >= _IN_TEXT
