"""Which company a document is about, and its author's price levels."""

import re
from pathlib import PurePath

from core.claims.companies import JARGON
from core.text.units import SYMBOLS
from core.theses.documents.labels import Role, role_of, split_label, words_of

_SYMBOL = r"[A-Z]{1,5}(?:[.-][A-Z]{1,2})?|\d{4,6}\.[A-Z]{1,2}"
_EXCHANGE = r"(?i:nyse\w*|nasdaq\w*|amex|otc\w*|lse|tsx\w?|asx|nse|bse|ticker|symbol)"
_MARKED = re.compile(rf"(?:\b{_EXCHANGE} ?: ?|(?<![\w$])\$(?=[A-Z]))({_SYMBOL})\b")
_IN_BRACKETS = re.compile(rf"[(\[]({_SYMBOL})(?: US)?(?:[)\]]|, )")
_TRADED = re.compile(rf"\b(?i:long|short|own|buy|buying|bought|like) ({_SYMBOL})\b")
_OPENING = re.compile(rf"({_SYMBOL})(?:$| ?[:(|·—–]| - )")
_WORD = re.compile(rf"(?<![\w&/.'’-])({_SYMBOL})(?![\w&/]|-(?!\d{{4}}))")
_WORDS = """A ADR AND BUY CASE CO CORP DCF DR DRAFT ETF EUR FOR GBP HOLD I IC IDEA II III INC IPO
KPI KPIS LONG LTD MEMO MY NOTE NOTES NYSE OF OUR PASS PITCH PLC PM REIT SELL SHORT STOCK TBD TL TO
TODO USD WE WHY"""
_NO_TICKERS = JARGON | frozenset(_WORDS.split())
_TICKER_LABEL = re.compile(r"(?:stock )?(?:ticker|symbol)s?(?: symbol)?")
_NAME_LABEL = re.compile(r"title|subject|company(?: name)?|name|stock|security|holding")

_LEVEL_NAMES = {
    "entry": r"(?:(?:avg|average)\.? )?entry(?: price| level| point)?|cost basis|"
    r"(?:avg|average)\.? (?:cost|price)|(?:buy|purchase) price|"
    r"(?:bought|entered|short(?:ed)?|long|buy|in)(?: [\w.]+){0,2}? (?:at|@)",
    "exit": r"(?:(?:\d\d?[- ]?(?:m|mo|months?|y|years?)|base(?: case)?|cover) )?"
    r"(?:price target|target price|target|pt|take profit|exit(?: price| level| target)?)",
    "stop": r"(?:hard )?(?:price )?stop(?:[- ]?loss)?(?: price| level| out| trigger)?|sl",
}
_AMOUNT = r"(\d{1,3}(?:[, '’]\d{3})+(?:\.\d+)?|\d{1,3}(?:[. ]\d{3})+,\d\d?|\d+(?:\.\d+|,\d\d?)?)"
_NO_PRICE = (
    r"(?![.,]?\d| \d{3}\b|\s?(?:[%x]|/(?!sh| (?:pt|price|target|stop|entry|exit)\b)"
    r"|[kmbt]n?\b|[mb]illion|[-–—] ?\W?\d|to \W?\d)|\w)"
)
_LEVELS = {
    level: re.compile(
        rf"(?i)(?:^|(?<=[.,;|·(/] )|(?<=\()|\b(?:an?|our|my|the|with|and|we|i) )(?:{names})"
        rf"(?: \([^)]{{1,20}}\))?(?:(?::| is| of| at| =| @)?(?: close)?(?: below| near| around)?"
        rf" ?~?(?:US)?[{SYMBOLS}] ?|: (?=[\d,. '’]+(?: [A-Z]{{3}})?(?: \(.*)?$))"
        rf"{_AMOUNT}{_NO_PRICE}(?:/sh\w*| (?:a|per) share)?"
    )
    for level, names in _LEVEL_NAMES.items()
}


def levels_in(text: str) -> tuple[dict[str, float], bool]:
    """The entry, target and stop that a line gives, and whether it says nothing else."""
    found = {level: one for level, pattern in _LEVELS.items() if (one := pattern.search(text))}
    prices = {level: _price(one[1]) for level, one in found.items()}
    for one in found.values():
        text = text.replace(one[0], "")
    is_all = bool(found) and not re.search(r"\w", text)
    return {level: price for level, price in prices.items() if price}, is_all


def _price(amount: str) -> float:
    """A comma before one or two digits is a decimal point, as in much of Europe."""
    return float(re.sub(r"[ '’]|,(?=\d{3})|\.(?=.*,)", "", amount).replace(",", "."))


def names_a_level(label: str) -> bool:
    return any(re.fullmatch(names, words_of(label)) for names in _LEVEL_NAMES.values())


def names_a_ticker(label: str) -> bool:
    return _TICKER_LABEL.fullmatch(words_of(label)) is not None


def names_a_title(label: str) -> bool:
    return _NAME_LABEL.fullmatch(words_of(label)) is not None


def ticker_given(text: str) -> str | None:
    """Of a line such as "Ticker: NASDAQ:MSFT"."""
    label, value = split_label(text)
    found = re.match(
        rf"(?:{_EXCHANGE} ?: ?)?\$?([A-Za-z0-9]{{1,10}}(?:[./-]\w{{1,4}})?)(?!\w|, ?[A-Z]+$)", value
    )
    return found[1].upper() if found and names_a_ticker(label) else None


def ticker_in_title(title: str) -> str | None:
    if title.isupper() and len(title.split()) == 1 and role_of(title) is not Role.UNKNOWN:
        return None
    opening = _OPENING.match(title)
    return (
        _only(_MARKED.findall(title), frozenset())
        or _only(_IN_BRACKETS.findall(title), _NO_TICKERS - {"A", "AI"})
        or _only([opening[1]] if opening else [])
        or _only(_WORD.findall(title))
    )


def ticker_in_prose(text: str) -> str | None:
    named = [one[1] for one in _IN_BRACKETS.finditer(text) if _follows_a_name(text[: one.start()])]
    opening = _OPENING.match(text)
    return (
        _only(_MARKED.findall(text), frozenset())
        or _only(_TRADED.findall(text))
        or _only(named[:1])
        or _only([opening[1]] if opening and role_of(opening[1]) is Role.UNKNOWN else [])
    )


def ticker_in_file_name(name: str) -> str | None:
    stem = PurePath(name).stem
    return ticker_in_title(re.sub(r"[_-]", " ", stem)) if stem != name else None


def _follows_a_name(before: str) -> bool:
    """Only in the first words: later on, "Amazon Web Services (AWS)" is no ticker."""
    return len(before.split()) <= 8 and bool(re.search(r"[A-Z][\w.&’']* $", before))


def _only(symbols: list[str], words: frozenset[str] = _NO_TICKERS) -> str | None:
    tickers = set(symbols) - words
    return tickers.pop() if len(tickers) == 1 else None
