"""Risk factors that came or went since the company's earlier filings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from core.evidence.evidence import RiskChange
from core.evidence.index import index_of
from core.evidence.keywords import Keywords
from core.evidence.novelty import REWORDED, wording_of
from core.evidence.query import understand
from core.evidence.sentences import sentences
from core.evidence.terms import terms
from core.filings.citation import cite
from core.filings.document import Document, Passage, PassageKind, SectionKind

_SHORTEST_TITLE = 6  # Words. A shorter heading names a group of risks, unless it is a sentence.
_FULL_LIST = 0.7  # A quarterly report with this share of the earlier count restates them all.
_SAME_TITLE = 0.6
_KEPT_TEXT = 0.5  # A risk whose text mostly survives was retitled or merged.
_SENTENCES_COMPARED = 12
_BEARS = 0.4


@dataclass(frozen=True)
class _Risk:
    document: Document
    heading: Passage
    body: tuple[Passage, ...]

    @property
    def title(self) -> str:
        return self.document.quote(self.heading)


def risk_changes(
    document: Document, baselines: Sequence[Document], claims: Mapping[str, str]
) -> list[RiskChange]:
    now = _risks(document) if baselines and claims else []
    lists = [(baseline, risks) for baseline in baselines if now and (risks := _risks(baseline))]
    # A quarterly report lists only what changed, so nothing can be called new against it alone.
    full = [risks for baseline, risks in lists if _is_annual(baseline) or len(risks) >= 15]
    if not full:
        return []
    added = [risk for risk in now if not any(_stands_in(risk, risks) for _, risks in lists)]
    restates = _is_annual(document) or len(now) >= max(5, _FULL_LIST * len(full[0]))
    dropped = [risk for risk in full[0] if not _stands_in(risk, now)] if restates else []
    return [
        RiskChange(
            claim=claim,
            kind="added" if risk.document is document else "dropped",
            title=risk.title,
            citation=cite(risk.document, risk.heading).but(new=risk.document is document),
        )
        for claim, text in claims.items()
        for risks in (added, dropped)
        for risk in _bearing_on(text, risks)
    ]


def _is_annual(document: Document) -> bool:
    return (document.form or "").startswith(("10-K", "20-F", "40-F"))


def _risks(document: Document) -> list[_Risk]:
    listed = [
        passage
        for passage in document.passages
        if document.sections[passage.section].kind is SectionKind.RISK_FACTORS
        and passage.kind in (PassageKind.HEADING, PassageKind.PROSE)
    ]
    risks, heading = [], None
    for kind, run in groupby(listed, key=lambda passage: passage.kind):
        passages = tuple(run)
        if kind is PassageKind.HEADING:
            heading = passages[-1]
        elif heading is not None and _is_title(document.quote(heading)):
            risks.append(_Risk(document, heading, passages))
    return risks


def _is_title(heading: str) -> bool:
    if heading.casefold().startswith(("item ", "risks relat", "risk factors", "summary")):
        return False
    return heading.endswith(".") or len(heading.split()) >= _SHORTEST_TITLE


def _stands_in(risk: _Risk, others: Sequence[_Risk]) -> bool:
    words = set(terms(risk.title))
    for other in others:
        theirs = set(terms(other.title))
        if 2 * len(words & theirs) >= _SAME_TITLE * (len(words) + len(theirs)):
            return True
    wording = wording_of(others[0].document)
    if wording.says(risk.title):
        return True
    body = [s for passage in risk.body for s in sentences(risk.document.quote(passage))]
    body = body[:_SENTENCES_COMPARED]
    kept = sum(wording.says(s) or wording.closest(s)[0] >= REWORDED for s in body)
    return kept > _KEPT_TEXT * len(body)


def _bearing_on(claim: str, risks: Sequence[_Risk]) -> list[_Risk]:
    if not risks:
        return []
    index = index_of(risks[0].document)
    searches = [Keywords(index, understand(part, risks[0].document)) for part in sentences(claim)]
    bearing = []
    for risk in risks:
        first, last = risk.heading.id, risk.body[-1].id
        units = [n for n, unit in enumerate(index.units) if first <= unit.passage.id <= last]
        if any(search.coverage(units) >= _BEARS for search in searches):
            bearing.append(risk)
    return bearing
