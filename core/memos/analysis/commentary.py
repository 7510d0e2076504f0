"""Management's explanation of each line that a memo tests."""

from collections.abc import Sequence

from core.evidence.causes import Explanation, explanations
from core.filings.citation import Citation, cite
from core.filings.document import Document
from core.formulas.tree import Item
from core.guidance.record import quarters_between
from core.history.series import History
from core.vocabulary.measures import split_measure
from core.vocabulary.names import NAMES, Words, telling, words

_MOST = 2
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


def commentary(items: Sequence[Item], history: History) -> tuple[Citation, ...]:
    """The first explanation of each line, in any document on the newest one's period."""
    documents = [history[0]] if history else []
    for report in history.reports[1:4]:
        documents += [report.document] * (quarters_between(history[0], report.document) == 0)
    said = [(document, one) for document in documents for one in explanations(document)]
    found = (
        next((cite(d, one.passage, one.span) for d, one in said if _is_about(d, one, item)), None)
        for item in items
    )
    return tuple(dict.fromkeys(filter(None, found)))[:_MOST]


def _is_about(document: Document, said: Explanation, item: Item) -> bool:
    """One under a part's heading is about that part."""
    key, subject = item.measure or "revenue", split_measure(words(said.subject))
    if not subject or subject.measure.key not in (key, _EXPLAINED_BY.get(key)) or item.company:
        return False
    part, name = set(telling(subject.rest)) - _IDLE, telling(words(item.name))
    if name:
        return any(part == set(one) for one in (name, *NAMES.stand_ins.get(name, ())))
    heading = telling(words(said.passage.heading.rpartition(" › ")[2]))
    titled = split_measure(heading)
    is_of_a_part = titled is None or bool(set(titled.rest) - _IDLE)
    return not part and not (
        is_of_a_part and document.form in ("10-K", "10-Q") and not _is_general(heading)
    )


def _is_general(heading: Words) -> bool:
    return not {"consolidated", "summary", "overview", "highlight", "liquidity"}.isdisjoint(heading)
