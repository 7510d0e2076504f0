"""The sentence that answers "why did it fall?": one whose own subject is the thing asked about.

By words alone, "Cost of sales fell due to lower sales" answers it as well as "Sales fell due to".
"""

from core.evidence.causes import explanations
from core.evidence.search.matches import label_fit
from core.evidence.search.query import without_name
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
    is_of_another_time = other_years or any(map(query.mentions, _OTHER_PERIODS))
    if is_of_another_time or not (query.subjects and query.mentions("~cause")):
        return []
    fit_of, items = label_fit(query.subjects, if_blank=0), {one.term for one in query.items}
    # A part is asked about by a word or two of its name. The company's own line has no others.
    least = 1 if all(idea.has(Role.ITEM) for idea in query.subjects) else _MOST_OF_A_NAME
    found = []
    for one in explanations(document):
        said = terms(without_name(one.subject, document.company))
        words = tuple(word for word in said if word not in _IDLE)
        named = [mention.concept for mention in vocabulary().mentions(words)]
        its_items = {concept.term for concept in named if concept.role is Role.ITEM}
        has_all = all(
            set(idea.words) <= set(words) or (idea.has(Role.ITEM) and set(idea.concepts) & {*named})
            for idea in query.subjects
        )
        if has_all and its_items <= (items or {"#revenue"}) and (fit := fit_of(words)) >= least:
            found.append((fit, one))
    if not found:
        return []
    # The company's own comes before any segment's. Under one heading, the ranking decides.
    best, first = max(found, key=lambda each: each[0])
    heading = first.passage.heading
    starts = {one.span[0] for fit, one in found if (fit, one.passage.heading) == (best, heading)}
    return [number for number in ranking.fused if units[number].start in starts][:1]
