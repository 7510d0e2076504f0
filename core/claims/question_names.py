"""The companies that a question names, told from the words of asking."""

import re
from collections.abc import Sequence

from core.claims.companies import JARGON, Company, Mention, mentions
from core.claims.grammar.lexicon import phrases
from core.text.stems import terms
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import words

ASKING = frozenset(
    """what whats how hows which who whose when tell show give get pull list find remind me you i
    we please pls plz thanks thx hey hi ok okay quick quickly question exactly doing done spend
    spent spending pay compare comparison both each respectively currently current today lately
    recently
    number numbers figure figures amount rank many much most more less highest lowest biggest best
    worst bigger know want wanted need like could may them then these those it's that's what's how's
    management mgmt bring brought operate operated employ sold sell recorded gave given hold held
    actual actuals actually made stood ran""".split()  # noqa: SIM905
)
# Ordinary words that are short tickers, or that open many companies' names.
_ORDINARY = frozenset(
    """now low key big see run net new one two top app car cat fix fun gap pay job tax use way win
    general american united first national international global digital advanced applied best union
    home bank texas southern western eastern energy""".split()  # noqa: SIM905
)


def companies_named(text: str, companies: Sequence[Company]) -> list[Mention]:
    """In order. People ask by a name's first word, and type tickers in lower case."""
    found = mentions(text, companies)
    for company in companies:
        first = company.title.split()[0].rstrip(",")
        typed = re.sub(r"['’]|(?<=[a-z]{4})Co$", "", first)
        for name in {company.ticker, company.title, first, typed}:
            if " " in name or is_distinctive(name):
                pattern = rf"(?i)(?<![\w$&]){re.escape(name)}(?:['’]?s|['’])?(?![\w&])"
                found += [
                    Mention(company.ticker, *one.span()) for one in re.finditer(pattern, text)
                ]
    kept: list[Mention] = []
    for one in sorted(found, key=lambda each: (each.start, -each.end)):
        kept += [one] * (not kept or kept[-1].end <= one.start)
    return kept


def is_distinctive(word: str) -> bool:
    """Whether it could be a company's name or ticker, rather than a word of a question."""
    lower = word.lower()
    is_known = lower in _ORDINARY | ASKING or (lower,) in phrases() or word.upper() in JARGON
    is_a_measure = any(set(words(word)) & set(phrase) for phrase in by_phrase())
    return len(word) > 1 and bool(terms(word)) and not (is_known or is_a_measure)
