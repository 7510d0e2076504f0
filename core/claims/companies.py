"""Where a line names a company. What could be a word as well as a ticker is not taken."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.claims.grammar.tokens import NOTHING, Kind, Place, Token
from core.record import Record
from core.text.companies import short_name
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import words

# Some are tickers too, and are then written with a dollar sign.
_JARGON = """AI AR ARPU ARR ASP AUM AWS CAPEX CEO CFO COGS CPU DTC EBIT EMEA APAC LATAM EPS EU EV
FCF FX FY GAAP GDP GMV GPU IT NII NIM OCF OPEX PC ROA ROE ROIC RPO SAAS SBC SGA TAM THE TTM TV UK US
USA YOY YTD"""
JARGON = frozenset(_JARGON.split())


class Company(Record):
    ticker: str
    name: str | None = None

    @property
    def title(self) -> str:
        return short_name(self.name or "") or self.ticker


@dataclass(frozen=True, slots=True)
class Mention:
    ticker: str
    start: int
    end: int
    """After any possessive."""


def mentions(text: str, companies: Sequence[Company], *, sure: bool = False) -> list[Mention]:
    """In order. With `sure`, only spellings that could not be an ordinary word."""
    found = [
        Mention(company.ticker, *match.span())
        for company in companies
        for match in re.finditer(_pattern(company, sure), text, re.IGNORECASE)
    ]
    return sorted(found, key=lambda mention: mention.start)


def _pattern(company: Company, sure: bool) -> str:
    ticker = re.escape(company.ticker)
    spellings = [rf"\${ticker}"]
    if not (company.ticker in JARGON or (sure and len(company.ticker) < 3)):
        # In lower case, tickers such as COST and CASH are words.
        spellings.append(f"(?-i:{ticker})" if sure or _is_word(company.ticker) else ticker)
    for name in filter(None, ((company.name or "").rstrip("."), short_name(company.name or ""))):
        first = f"(?-i:{re.escape(name[0].upper())})" if sure else re.escape(name[0])
        spellings.append(first + re.escape(name[1:]))
    return rf"(?<![\w$&])(?:{'|'.join(spellings)})(?:['’]s?)?(?![\w&])"


def _is_word(ticker: str) -> bool:
    said = set(words(ticker))
    return len(ticker) < 4 or any(said & set(phrase) for phrase in by_phrase())


def with_companies(tokens: list[Token], text: str, companies: Sequence[Company]) -> list[Token]:
    """Each company's name becomes the noun "company". The first is the line's own.

    Another company's token has its ticker as its meaning. The line's own is left where it may
    be part of a brand or a segment, as in "Acme Direct" and "US Acme".
    """
    own = mentions(text, companies[:1], sure=True)
    for one in (*own, *mentions(text, companies[1:])):
        before = [token for token in tokens if token.end <= one.start]
        after = [token for token in tokens if token.start >= one.end]
        inside = tokens[len(before) : len(tokens) - len(after)]
        is_whole = inside and (inside[0].start, inside[-1].end) == (one.start, one.end)
        if is_whole and not (one in own and _is_in_a_brand(Place(before, inside[-1], after))):
            ticker = "" if one in own else one.ticker
            name = replace(NOTHING, start=one.start, end=one.end, meaning=ticker)
            tokens = [*before, replace(name, kind=Kind.NOUN, text="company"), *after]
    return tokens


def _is_in_a_brand(name: Place) -> bool:
    opens_one = name.next.kind is Kind.NOUN and words(name.next.text) not in by_phrase()
    return name.last.kind is Kind.NOUN or (opens_one and not re.search(r"['’]s?$", name.token.text))
