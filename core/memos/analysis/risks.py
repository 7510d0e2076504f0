"""The company's own risk factors that are nearest to a hypothesis."""

import math
from collections import Counter
from collections.abc import Sequence

from core.filings.citation import Citation, cite
from core.filings.document import Document, Passage, PassageKind, SectionKind
from core.text.stems import terms

_MOST = 3
# A shorter heading names a group of risks, and a quarterly report with fewer lists only changes.
_TITLE_WORDS, _FULL_LIST = 8, 5
_TITLE_WEIGHT = 3
# BM25's constant, at which a word's count has earned half of what it can.
_SATURATION = 1.5


def nearest_risks(hypothesis: str, documents: Sequence[Document]) -> tuple[Citation, ...]:
    """Their titles, from the newest report that lists them all."""
    lists = [(document, risks) for document in documents if (risks := _risks(document))]
    if not lists:
        return ()
    document, risks = next((one for one in lists if len(one[1]) >= _FULL_LIST), lists[0])
    scores = dict.fromkeys(risks, 0.0)
    for term in set(terms(hypothesis)):
        having = [title for title, counts in risks.items() if counts[term]]
        for title in having:
            count = risks[title][term]
            scores[title] += math.log(1 + len(risks) / len(having)) * count / (count + _SATURATION)
    best = sorted(scores, key=lambda title: -scores[title])[:_MOST]
    return tuple(cite(document, title) for title in best if scores[title])


def _risks(document: Document) -> dict[Passage, Counter[str]]:
    risks: dict[Passage, Counter[str]] = {}
    counts: Counter[str] = Counter()
    for passage in document.passages:
        if document.sections[passage.section].kind is not SectionKind.RISK_FACTORS:
            continue
        text = document.quote(passage)
        if passage.kind is PassageKind.HEADING:
            counts = Counter(list(terms(text)) * _TITLE_WEIGHT)
            if len(text.split()) >= _TITLE_WORDS and not text.lower().startswith(
                ("risks rel", "item")
            ):
                risks[passage] = counts
        elif passage.kind is PassageKind.PROSE:
            counts.update(terms(text))
    return risks
