"""What management itself says moved a line: "Services net sales rose, due primarily to …"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.evidence.recent import per_document
from core.filings.citation import Citation, cite
from core.filings.document import Document, Passage, PassageKind, SectionKind
from core.formulas.tree import Item
from core.guidance.record import quarters_between
from core.history.series import History
from core.text.sentences import sentence_spans
from core.vocabulary.measures import Named, split_measure
from core.vocabulary.names import NAMES, Words, telling, words

_MOST = 2
_LONGEST = 700
_MOVES = re.compile(
    r"(?P<subject>[^;:]{3,120}?)(?:,? (?:for|in|during) the [^,;]{5,45}?)?\s"
    r"(?:(?:was|were|has|have|also)\s)*(?:(?:in|de)creased|grew|rose|fell|declined|improved|"
    r"expanded|contracted|up|down|(?:was|were|of) \$?\d)"
)
_CAUSE = re.compile(
    r"\b(?:due (?:\w+ )?to|driven (?:\w+ )?by|because of|reflect(?:s|ed|ing)|attributable to|"
    r"result(?:ed|ing)? (?:of|from)|led by|fueled by|primarily from|drivers? (?:of|w\w+))\b"
)
# "The increase was due to …" is about the sentence before it.
_REFERS_BACK = re.compile(
    r"Th(?:is|ese|e) (?:[\w-]+ ){0,5}?(?:(?:in|de)crease|growth|decline|improvement|change"
    r"|drivers?)"
)
_LEAD_IN = re.compile(
    r"(?i)^\W*(?:(?:as a percent\w* of|for|in|during) [^,]{3,60}, )?(?:our |the |total )*"
)
_TO_DATE = re.compile(r"(?i)(?:six|nine) months|first half|year.to.date")
_THE_QUARTER = re.compile(r"(?i)three months|quarter|1[2-4] weeks")
# Of a subject's words, those that say nothing of which line it is.
_IDLE = frozenset(words("percentage percent rate"))
# A ratio is explained by what is said of its numerator.
_EXPLAINED_BY = {
    "gross_margin": "gross_profit",
    "operating_margin": "operating_income",
    "net_margin": "net_income",
    "eps": "net_income",
    "free_cash_flow": "operating_cash_flow",
    "fcf_margin": "operating_cash_flow",
    "sga_ratio": "sga",
}


class _Explanation(NamedTuple):
    subject: Named
    heading: Words
    citation: Citation


def commentary(items: Sequence[Item], history: History) -> tuple[Citation, ...]:
    """The first explanation of each line, in any document on the newest one's period."""
    documents = [history[0]] if history else []
    for report in history.reports[1:4]:
        documents += [report.document] * (quarters_between(history[0], report.document) == 0)
    said = [one for document in documents for one in _explanations(document)]
    found = (next((one.citation for one in said if _is_about(one, item)), None) for item in items)
    return tuple(dict.fromkeys(filter(None, found)))[:_MOST]


@per_document(keep=8)
def _explanations(document: Document) -> tuple[_Explanation, ...]:
    return tuple(
        found
        for passage in document.passages
        if passage.kind is PassageKind.PROSE
        if not document.is_periodic or document.sections[passage.section].kind is SectionKind.MDA
        for found in _in_passage(document, passage)
    )


def _in_passage(document: Document, passage: Passage) -> Iterator[_Explanation]:
    text, subject, opening = document.quote(passage), None, 0
    for start, end in sentence_spans(text) if _CAUSE.search(text) else ():
        sentence = text[start:end]
        if not (subject and _REFERS_BACK.match(sentence)):
            moved = _MOVES.match(_LEAD_IN.sub("", sentence))
            subject, opening = split_measure(words(moved["subject"])) if moved else None, start
        said = text[opening:end]
        is_to_date = _TO_DATE.search(said) and not _THE_QUARTER.search(said)
        if subject and _CAUSE.search(sentence) and not is_to_date and len(said) <= _LONGEST:
            heading = telling(words(passage.heading.rpartition(" › ")[2]))
            span = passage.start + opening, passage.start + end
            yield _Explanation(subject, heading, cite(document, passage, span))


def _is_about(said: _Explanation, item: Item) -> bool:
    """One under a part's heading is about that part."""
    key = item.measure or "revenue"
    if said.subject.measure.key not in (key, _EXPLAINED_BY.get(key)) or item.company:
        return False
    part, name = set(telling(said.subject.rest)) - _IDLE, telling(words(item.name))
    if name:
        return any(part == set(one) for one in (name, *NAMES.stand_ins.get(name, ())))
    titled = split_measure(said.heading)
    is_of_a_part = titled is None or bool(set(titled.rest) - _IDLE)
    return not part and not (
        is_of_a_part and said.citation.form in ("10-K", "10-Q") and not _is_general(said.heading)
    )


def _is_general(heading: Words) -> bool:
    return not {"consolidated", "summary", "overview", "highlight", "liquidity"}.isdisjoint(heading)
