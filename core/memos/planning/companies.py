"""Which companies a line of text names. What could be a word as well as a ticker is not taken."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.errors import BadInput
from core.memos.memo import Company
from core.memos.planning.clauses import VERB
from core.memos.planning.rivalry import compares, is_company_wide
from core.theses.ids import clean_ticker, ticker_key
from core.vocabulary.measures import by_phrase, split_measure
from core.vocabulary.names import words

MOST_COMPANIES = 4

_SYMBOL = r"[A-Za-z0-9]{1,10}(?:[./-][A-Za-z]{1,2})?"
_OPENING = re.compile(rf"(\$?{_SYMBOL})(?:(,\s*|\s+(?:vs\.?|versus|and|&)\s+)|:?\s+|(?=['’]s\s)|$)")
_CAPITALS = re.compile(r"[A-Z]{2,5}(?:[./-][A-Z]{1,2})?|\d{4,6}\.[A-Z]{1,2}|[B-HJ-Z]")
# Some are tickers too, and are then written with a dollar sign.
_JARGON = """AI AR ARPU ARR ASP AUM AWS CAPEX CEO CFO COGS CPU DTC EBIT EMEA APAC LATAM EPS EU EV
FCF FX FY GAAP GDP GMV GPU IT NII NIM OCF OPEX PC ROA ROE ROIC RPO SAAS SBC SGA TAM THE TTM TV UK US
USA YOY YTD"""
_LEGAL_FORM = re.compile(
    r"(?i)(?:[,&\s]+(?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|lp|nv|sa"
    r"|ag|se|holdings?|group|/\w+/?)\b[./]?|\.com)+$|^the "
)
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


@dataclass(frozen=True, slots=True)
class Mention:
    ticker: str
    start: int
    end: int
    """After any possessive."""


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
    if tickers and re.match(rf"(?i)['’]s\s|{VERB}\b", rest):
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
    return bool(named) and compares(hypothesis[: named[0].start])


def distinct(tickers: Sequence[str]) -> list[str]:
    kept: dict[str, str] = {}
    for ticker in tickers:
        kept.setdefault(ticker_key(ticker), ticker)
    if len(kept) > MOST_COMPANIES:
        raise BadInput(f"A memo takes up to {MOST_COMPANIES} companies. Name fewer.")
    return list(kept.values())


def mentions(text: str, companies: Sequence[Company], *, sure: bool = False) -> list[Mention]:
    """In order. With `sure`, only spellings that could not be an ordinary word."""
    found = []
    for company in companies:
        ticker = re.escape(company.ticker)
        spellings = [rf"\${ticker}"]
        if not (company.ticker in _JARGON.split() or (sure and len(company.ticker) < 3)):
            # In lower case, tickers such as COST and CASH are words.
            lower = not sure and not _is_word(company.ticker)
            spellings.append(ticker if lower else f"(?-i:{ticker})")
        for name in _names(company.name):
            first = f"(?-i:{re.escape(name[0].upper())})" if sure else re.escape(name[0])
            spellings.append(first + re.escape(name[1:]))
        pattern = rf"(?<![\w$&])(?:{'|'.join(spellings)})(?:['’]s?)?(?![\w&])"
        found += [Mention(company.ticker, *m.span()) for m in re.finditer(pattern, text, re.I)]
    return sorted(found, key=lambda mention: mention.start)


def short_name(company: Company) -> str:
    return _LEGAL_FORM.sub("", company.name or "").strip() or company.ticker


def _names(name: str | None) -> list[str]:
    short = _LEGAL_FORM.sub("", name or "").strip()
    return list(dict.fromkeys(filter(None, (name and name.rstrip("."), short))))


def _is_rival(found: re.Match[str]) -> bool:
    """In "Gaming outgrows OEM" it is a segment. A whole company is compared with another."""
    if found[1] in _JARGON.split() or split_measure(words(found[1])):
        return False
    clause = re.split(r"[,;]| and | but ", found.string[: found.start()])[-1]
    return bool(found[2]) or is_company_wide(re.sub(r"^\s*[A-Z.]{1,6}(?:['’]s)? ", "", clause))


def _is_word(ticker: str) -> bool:
    said = set(words(ticker))
    return len(ticker) < 4 or any(said & set(phrase) for phrase in by_phrase())


def _is_ticker(word: str, known: Collection[str], listed: bool) -> bool:
    if word.startswith("$"):
        return word[1].isalpha()
    if ticker_key(word) in known and (listed or word.isupper()):
        return True
    # In "NVDA HBM sales grow", only a comma or "vs" would make the second word a ticker.
    return listed and _CAPITALS.fullmatch(word) is not None and word not in _JARGON.split()
