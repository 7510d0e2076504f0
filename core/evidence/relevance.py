"""Whether a filing says anything of a claim, and so whether the claim gets a card."""

from core.evidence.search.matches import Matches
from core.evidence.search.ranking import Ranking
from core.evidence.search.weights import states_an_amount
from core.filings.document import CURRENT_FORMS, Document, SectionKind
from core.vocabulary.topics import Role

# The share of the claim's subject that is matched, plus the best cosine.
_BEARS = 0.45
_BEARS_AS_NEWS = 0.5
# A smaller share is a stray word, and counts for nothing.
_BY_CHANCE = 0.15
_MOST_OF_IT = 0.5
_IN_SO_MANY_WORDS = 0.9

_FORMALITIES = (SectionKind.COVER, SectionKind.EXHIBITS)


def bears(document: Document, ranking: Ranking) -> bool:
    """Whether to give the claim a card. In doubt, yes: a missing one may cost the thesis."""
    query = ranking.query
    if ranking.needed_rows and query.names_an_item:
        return True
    if (document.form or "").startswith(CURRENT_FORMS) and not ranking.index.main_rows:
        return _is_news_of_it(document, ranking)
    if not query.subjects:
        return True
    if ranking.similarity is None:
        return ranking.coverage > 0
    matched = ranking.coverage if ranking.coverage >= _BY_CHANCE else 0
    return matched + ranking.similarity >= _BEARS


def _is_news_of_it(document: Document, ranking: Ranking) -> bool:
    """A current report is about one event, and most are routine, so a passing word is not enough.

    It must name what is particular to the claim, or give a figure for its measure.
    """
    index = ranking.index
    said = [n for n in ranking.keyword if index.sections[n].kind not in _FORMALITIES]
    spans = ((n, index.units[n]) for n in said)
    figured = [n for n, unit in spans if states_an_amount(document.text[unit.start : unit.end])]
    if any(part.coverage(figured) >= _MOST_OF_IT for part in ranking.parts):
        return True
    if any(_names_a_subject(part, said) for part in ranking.parts):
        return True
    named = max(_particular_share(part, said) for part in ranking.parts)
    matched = named if named >= _BY_CHANCE else 0
    if ranking.similarity is None:
        return matched > 0
    return matched + ranking.similarity >= _BEARS_AS_NEWS


def _names_a_subject(part: Matches, numbers: list[int]) -> bool:
    """A name or a term of art, unlike a common word, is not met by chance."""
    return any(
        part.coverage(numbers, [idea]) >= _IN_SO_MANY_WORDS
        for idea in part.query.subjects
        if idea.is_name or (len(idea.words) > 1 and not idea.has(Role.ITEM))
    )


def _particular_share(part: Matches, numbers: list[int]) -> float:
    particular = [idea for idea in part.query.subjects if not idea.has(Role.ITEM)]
    return part.coverage(numbers, particular) if particular else 0
