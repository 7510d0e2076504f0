"""Whose filing it is."""

import re
from dataclasses import dataclass
from itertools import islice

from core.filings.document import Document
from core.filings.layout import Layout
from core.text.companies import LEGAL_FORM, LEGAL_WORDS
from core.text.numbers import QUARTER_ORDINAL

_OPENING = 9000
_EXCHANGE = (
    r"(?:NYSE(?: ?(?:American|Arca|MKT|Texas))?|NASDAQ(?:[ -]?(?:GS|GM|CM|NMS|"
    r"Global Select Market))?|"
    r"AMEX|OTC(?:Q[XB]|BB| Pink| Markets)?|TSXV?|LSE|ASX|Cboe|New York Stock Exchange)"
)
_SYMBOL = r"[A-Z]{1,5}(?:[./-][A-Z]{1,2})?"
_LISTING = re.compile(
    rf"(?i:{_EXCHANGE})(?:(?:, ?| ?/ ?| and | & )(?i:{_EXCHANGE}))* ?[:–-] ?[“\"]?"
    rf"(?P<symbols>{_SYMBOL}(?:(?:, ?| and | ?/ ?)(?!(?i:{_EXCHANGE})){_SYMBOL})*)\b(?![a-z])"
)
_NAME_BEFORE = re.compile(
    r"((?:(?:[A-Z0-9][\w&.’'!-]*|[a-z]+[A-Z]\w*|&|and|of|de|"
    r"plc),? ){1,7})(?:\([^()]{0,60}\),? ){0,2}[(\[]$"
)
_ANNOUNCES = re.compile(r"(?i)\b(?:today|announce[sd]|report(?:s|ed)|released?)\b")
_EQUITY_ROW = re.compile(
    r"(?i:common (?:stock|shares|units)|ordinary shares|capital stock|depositary (?:shares|"
    r"receipts))"
)
_LISTED_AS = re.compile(
    rf"(?<![\w$.-])[“\"]?(?P<symbol>{_SYMBOL})[”\"]?,? (?:[—–] )*(?:The |THE )?"
    r"(?i:new york stock|nasdaq|nyse|cboe|otc|chicago stock)"
)
_SYMBOL_IS = re.compile(
    rf"(?:under the (?:\w+ )?symbols?|ticker symbol is) [“\"']?({_SYMBOL})\b(?![a-z])"
)
_OWN_SHARES = re.compile(
    r"(?i)market for (?:the )?(?:registrant|company|our)|(?:\bour|the (?:company|corporation).s) "
    r"(?:class \w )?(?:common (?:stock|shares)|ordinary shares|ADSs|ticker)[^.]{0,200}$"
)
_NOT_SYMBOLS = {
    "THE",
    "LLC",
    "INC",
    "PLC",
    "NONE",
    "N/A",
    "NA",
    "SHARE",
    "VALUE",
    "STOCK",
    "NYSE",
    "EACH",
}
_REGISTRANT = re.compile(
    r"([^\n]{2,100}?)\s*\(\s*exact name of (?:the )?(?:registrant|small|issuer)", re.I
)
_A_COMPANY = re.compile(rf"(?im)^[^\n():]{{2,60}} {LEGAL_FORM}\.?$")
_IN_THE_TITLE = re.compile(rf"(?:[A-Z][\w&’'-]*,? ){{1,4}}?(?i:{LEGAL_FORM})\b\.?")
_WELCOME = re.compile(
    r"[Ww]elcome to (?:the )?((?:[A-Z0-9][\w&.,’'-]* ){1,5}?)"
    rf"(?i:{QUARTER_ORDINAL}[ -]quarter|Q[1-4]|fiscal|20\d\d|earnings)"
)
_NOT_THE_NAME = LEGAL_WORDS | {"the", "and", "of", "new", "de"}


@dataclass(frozen=True, slots=True)
class Identity:
    company: str | None
    tickers: tuple[str, ...]
    cik: int | None


def read_identity(text: str, layout: Layout) -> Identity:
    cover = {name: [value for value, _ in values] for name, values in layout.markup.cover.items()}
    opening = text[:_OPENING]
    announced, listed = _announced(opening)
    tagged = [symbol.upper() for symbol in cover.get("TradingSymbol", []) if len(symbol) < 16]
    tickers = (
        [symbol for symbol in tagged if symbol and symbol not in _NOT_SYMBOLS]
        or _on_the_cover(opening)
        or listed
        or _in_the_text(text)
    )
    company = (
        next(iter(cover.get("EntityRegistrantName", [])), None)
        or _registrant(opening)
        or layout.header.get("company")
        or announced
        or _welcomed(opening)
        or _over_the_statements(text)
        or ((titled := _IN_THE_TITLE.match(text)) and titled[0])
    )
    cik = next(iter(cover.get("EntityCentralIndexKey", [])), "") or layout.header.get("cik", "")
    number = int(cik) if re.fullmatch(r"[0-9]{1,10}", cik) else None
    return Identity(company, tuple(dict.fromkeys(tickers)), number or None)


def is_another_company(
    document: Document, ticker: str, *, cik: int | None = None, company: str | None = None
) -> bool:
    """True only if the filing plainly is not that of the company with this ticker."""
    if cik and document.cik == cik:
        return False
    own = document.tickers or tuple(filter(None, [document.ticker]))
    # A holding company that reorganises keeps its ticker and gets a new CIK.
    if any(_root(symbol) == _root(ticker) or _is_class_of(symbol, ticker) for symbol in own):
        return False
    if cik and document.cik:
        return True
    ours, theirs = _name_words(company or ""), _name_words(document.company or "")
    if ours and ("".join(ours) == "".join(theirs) or sorted(ours) == sorted(theirs)):
        return False
    if own:
        # A joint release lists each company, and either may be the one followed.
        listings = _LISTING.finditer(document.text, 0, 1500)
        return not any(
            ticker.upper() in re.findall(_SYMBOL, m["symbols"]) and _is_joint(m) for m in listings
        )
    if not (ours and theirs) or not _REGISTRANT.search(document.text, 0, _OPENING):
        return False
    return set(ours).isdisjoint(theirs)


def _is_joint(listing: re.Match[str]) -> bool:
    before = listing.string[max(0, listing.start() - 100) : listing.start()]
    return re.search(r"\),? and [^()]{1,60}\($", before) is not None


def _root(symbol: str) -> str:
    """BRK.B, BRK-B and BRK/A are all BRK; so is a symbol with its exchange, "NYSE:BRK.B"."""
    return re.split(r"[./\- ]", symbol.upper().rpartition(":")[2].strip("$ "))[0]


def _is_class_of(one: str, other: str) -> bool:
    """BRKB is BRK.B; and on Nasdaq a fifth letter marks a class, as in GOOGL."""
    short, long = sorted((re.sub(r"\W", "", s.upper()) for s in (one, other)), key=len)
    return short == long or (len(short) >= 4 and len(long) == 5 and short[:4] == long[:4])


def _name_words(name: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", re.sub(r"/\w+/?$|['’.](?=\w)", "", name.lower()))
    return [word for word in words if word not in _NOT_THE_NAME]


def _registrant(opening: str) -> str | None:
    at = re.search(r"\(\s*exact name of", opening, re.I)
    match = at and _REGISTRANT.search(opening, opening.rfind("\n", 0, max(0, at.start() - 2)) + 1)
    name = (
        re.sub(r"(?i)^.*file (?:number|no\.?):? ?[\d-]+", "", match[1]).strip(" _") if match else ""
    )
    if re.search(r"[A-Za-z]{2}|\d[A-Z]", name):
        return name
    numbered = re.search(r"(?i)commission file n", opening)
    named = numbered and _A_COMPANY.search(opening, numbered.end(), numbered.end() + 300)
    return named[0] if named else None


def _on_the_cover(opening: str) -> list[str]:
    heading = re.search(r"(?i)trading\s+symbol|symbol\(s\)", opening)
    if not heading:
        return []
    table = opening[max(0, heading.start() - 300) : heading.end()]
    table += opening[heading.end() : heading.end() + 3000].partition("ndicate by check")[0]
    symbols = [m["symbol"] for m in _LISTED_AS.finditer(table) if m["symbol"] not in _NOT_SYMBOLS]
    # A company that lists only its notes says nothing here of its shares' symbol.
    return symbols if _EQUITY_ROW.search(table.replace("\n", " ")) else []


def _announced(opening: str) -> tuple[str | None, list[str]]:
    """The company that a release opens with: "Acme Corp. (NYSE: ACME) today announced"."""
    match = _LISTING.search(opening, 0, 5000)
    if not match:
        return None, []
    start = opening.rfind("\n", 0, match.start()) + 1
    before = opening[start : match.start()]
    # Named after the verb, it is whoever the news is about: a target, a partner, a rival.
    if _ANNOUNCES.search(re.split(r"(?i)\btoday,? ", before[-200:])[-1]) or len(before) > 400:
        return None, []
    after = opening[match.end() : match.end() + 400]
    if len(before) > 80 and not _ANNOUNCES.search(after) and start > 600:
        return None, []
    bracket = opening[match.start() : match.end() + len(re.split(r"[)\]\n]", after)[0])]
    symbols = [s for m in _LISTING.finditer(bracket) for s in re.findall(_SYMBOL, m["symbols"])]
    name = _NAME_BEFORE.search(re.split(r"--|[–—]| - |\d{4},? |/ ", before[-160:])[-1].lstrip())
    return (name[1].strip(", ") if name else None), symbols


def _in_the_text(text: str) -> list[str]:
    """The ticker in "Our common stock trades under the symbol", as older covers give none."""
    for hint in islice(re.finditer("symbol", text), 40):
        match = _SYMBOL_IS.search(text, max(0, hint.start() - 20), hint.end() + 16)
        if match and _OWN_SHARES.search(text[max(0, hint.start() - 400) : hint.start()]):
            return [match[1]]
    return []


def _over_the_statements(text: str) -> str | None:
    """For a cover that has a logo in place of the name."""
    end = re.search(r" (?:AND SUBSIDIARIES|and Subsidiaries)\n", text)
    line = text[: end.start()].rpartition("\n")[2] if end else ""
    return line if _A_COMPANY.fullmatch(line) else None


def _welcomed(opening: str) -> str | None:
    match = _WELCOME.search(opening, 0, 1500)
    return re.sub(r"['’]s?$", "", match[1].strip(", ")) if match else None
