"""The sentence that answers "why did it fall?": one whose own subject is the thing asked about.

By words alone, "Cost of sales fell due to lower sales" answers it as well as "Sales fell due to".
"""

from core.evidence.causes import explanations
from core.evidence.search.matches import label_fit
from core.evidence.search.query import Query, without_name
from core.evidence.search.ranking import Ranking
from core.filings.document import Document
from core.text.companies import LEGAL_FORMS
from core.text.stems import terms
from core.vocabulary.topics import Role, vocabulary

_OTHER_PERIODS = ("~half", "~to_date", "~sequential")
_IDLE = frozenset(terms(f"percentage percent {' '.join(LEGAL_FORMS)}"))
_MOST_OF_A_NAME = 0.5


def stated_reason(document: Document, ranking: Ranking) -> list[int]:
    """Its unit, if the query asks for a cause and the filing gives one for its latest period."""
    query, units = ranking.query, ranking.index.units
    other_years = query.years - {document.fiscal_year}
    if other_years or any(map(query.mentions, _OTHER_PERIODS)) or not query.mentions("~cause"):
        return []
    found = [
        (fit, one)
        for one in explanations(document)
        if (fit := _fit(without_name(one.subject, document.company), query))
    ]
    if not found:
        return []
    # The company's own comes before any segment's. Under one heading, the ranking decides.
    best, first = max(found, key=lambda each: each[0])
    heading = first.passage.heading
    starts = {one.span[0] for fit, one in found if (fit, one.passage.heading) == (best, heading)}
    return [number for number in ranking.fused if units[number].start in starts][:1]


def _fit(subject: str, query: Query) -> float:
    """The share of a subject's words that were asked for. 0 if it is about something else."""
    words = tuple(word for word in terms(subject) if word not in _IDLE)
    items = {one.concept for one in vocabulary().mentions(words) if one.concept.role is Role.ITEM}
    has_all = all(
        set(idea.words) <= {*words} or items & {*idea.concepts} for idea in query.subjects
    )
    if not (has_all and items <= set(query.items or [vocabulary().concepts["#revenue"]])):
        return 0
    fit = label_fit(query.subjects, if_blank=0)(words)
    # A part is asked about by a word or two of its name. The company's own line has no others.
    is_of_a_part = any(not idea.has(Role.ITEM) for idea in query.subjects)
    return fit if fit >= (_MOST_OF_A_NAME if is_of_a_part else 1) else 0
