"""Which tickers a request for a memo names. What could be a word as well is not taken."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.claims.companies import JARGON, Company, mentions
from core.claims.grammar.lexicon import verb_pattern
from core.claims.grammar.tokens import BOUNDS, COMPARISONS, Kind, kinds_of, text_of
from core.claims.reader import tokens_of
from core.errors import BadInput
from core.theses.ids import clean_ticker, ticker_key
from core.vocabulary.measures import split_measure
from core.vocabulary.names import telling, words

MOST_COMPANIES = 4

_SYMBOL = r"[A-Za-z0-9]{1,10}(?:[./-][A-Za-z]{1,2})?"
_OPENING = re.compile(rf"(\$?{_SYMBOL})(?:(,\s*|\s+(?:vs\.?|versus|and|&)\s+)|:?\s+|(?=['’]s\s)|$)")
_CAPITALS = re.compile(r"[A-Z]{2,5}(?:[./-][A-Z]{1,2})?|\d{4,6}\.[A-Z]{1,2}|[B-HJ-Z]")
_DOLLARED = re.compile(r"\$([A-Za-z]{1,5}(?:\.[A-Za-z]{1,2})?)\b")
_RIVAL = re.compile(
    r"\b(?:than|vs\.?|versus|out[a-z]+|beats?|lags?|trails?|exceeds?) ([A-Z]{2,5})\b(?!&)(['’]s)?"
)
_OPTION = re.compile(
    r"(?i)(?:^|\s)(?:(?:--|[—–])(horizon|risk|ticker)[ =]|(horizon|risk|ticker)[:=])(\S+)"
)


@dataclass(frozen=True, slots=True)
class Line:
    """`AAPL, MSFT margins keep rising horizon:2y risk:low`, taken apart."""

    tickers: tuple[str, ...]
    hypothesis: str
    horizon: str | None
    risk: str | None


def read_line(text: str, known: Collection[str], given: Collection[str] = ()) -> Line:
    """`known` are the tickers of theses and filings, which may be written in any case.

    With tickers `given` apart, the text is all hypothesis: "HBM sales grow" names no company.
    """
    options = [((a or b).lower(), value) for a, b, value in _OPTION.findall(text)]
    whole = rest = " ".join(_OPTION.sub(" ", text).split())
    keys, tickers, listed = set(map(ticker_key, known)), [], True
    while not given and (found := _OPENING.match(rest)) and _is_ticker(found[1], keys, listed):
        tickers.append(clean_ticker(found[1]))
        rest, listed = rest[found.end() :], found[2] is not None
    if tickers and re.match(rf"(?i)['’]s\s|{verb_pattern()}\b", rest):
        # The last one is the sentence's subject too: "NVDA outgrows AMD".
        last = whole[: len(whole) - len(rest)].split()[-1]
        rest = whole if re.search(r" (?:and|&) ", whole.removesuffix(rest)) else f"{last} {rest}"
        rest = re.sub(r" (?=['’]s )", "", rest, count=1)
    tickers += [clean_ticker(value) for name, value in options if name == "ticker"]
    chosen = dict(options)
    return Line(tuple(tickers), rest, chosen.get("horizon"), chosen.get("risk"))


def tickers_in(hypothesis: str, known: Sequence[Company]) -> list[str]:
    """Those written with a dollar sign or as a rival, and the known companies that it names."""
    found = [(one.start, one.ticker) for one in mentions(hypothesis, known, sure=True)]
    found += [(one.start(), clean_ticker(one[1])) for one in _DOLLARED.finditer(hypothesis)]
    found += [(one.start(), one[1]) for one in _RIVAL.finditer(hypothesis) if _is_rival(one)]
    return [ticker for _, ticker in sorted(found)]


def opens_with_a_rival(hypothesis: str, companies: Sequence[Company]) -> bool:
    """Whether it names only whom its subject is compared with: "revenue outgrows AAPL's"."""
    named = mentions(hypothesis, companies)
    before = kinds_of(tokens_of(hypothesis[: named[0].start])) if named else set()
    return bool(before & {*BOUNDS, *COMPARISONS, Kind.VERSUS})


def distinct(tickers: Sequence[str]) -> list[str]:
    kept: dict[str, str] = {}
    for ticker in tickers:
        kept.setdefault(ticker_key(ticker), ticker)
    if len(kept) > MOST_COMPANIES:
        raise BadInput(f"A memo takes up to {MOST_COMPANIES} companies. Name fewer.")
    return list(kept.values())


def _is_rival(found: re.Match[str]) -> bool:
    """In "Gaming outgrows OEM" it is a segment. A whole company is compared with another."""
    if found[1] in JARGON or split_measure(words(found[1])):
        return False
    clause = re.split(r"[,;]| and | but ", found.string[: found.start()])[-1]
    subject = tokens_of(re.sub(r"^\s*[A-Z.]{1,6}(?:['’]s)? ", "", clause))
    said = telling(words(text_of(token for token in subject if token.kind is Kind.NOUN)))
    measure = split_measure(said)
    return bool(found[2]) or not (measure.rest if measure else said)


def _is_ticker(word: str, known: Collection[str], listed: bool) -> bool:
    if word.startswith("$"):
        return word[1].isalpha()
    if ticker_key(word) in known and (listed or word.isupper()):
        return True
    # In "NVDA HBM sales grow", only a comma or "vs" would make the second word a ticker.
    return listed and _CAPITALS.fullmatch(word) is not None and word not in JARGON
