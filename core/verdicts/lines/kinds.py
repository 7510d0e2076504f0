"""What kind of line it is, where the company's own figures do not settle it."""

import re
from collections.abc import Collection

from core.claims.companies import JARGON
from core.claims.events import is_about_an_event
from core.claims.grammar.asides import is_a_third_party
from core.claims.grammar.refusals import Obstacle
from core.claims.grammar.tokens import Kind, Token
from core.claims.others import DEALINGS
from core.claims.prices import price_subject
from core.claims.reader import MAX_CHARACTERS, tokens_of
from core.figures.ledger import Ledger
from core.figures.mentions import is_stranger
from core.text.months import MONTH
from core.theses.watch import LineKind
from core.vocabulary.measures import split_measure
from core.vocabulary.names import split_asides, words

_MARKET_SHARE = re.compile(
    r"(?i)\bmarket share|\bof the (?:[\w-]+ ){0,3}market\b"
    r"|(?<!\ba )(?<!\bper )\bshare (?:gains?|loss\w*|in\b|of the\b)"
    r"|\b(?:gain|tak|los|ced|keep|hold|win)\w* (?:its |their )?share\b"
)
_VALUATION = re.compile(
    r"(?i)\bvaluation\b|\btrades? (?:at|above|below|under|over)\b|\bfrom (?:my |our )?(?:entry"
    r"|cost basis)|\bmultiple (?:expan|compress|contract|re-?rat)|\bre-?rat(?:es?|ing)\b"
)
_AHEAD = r"(?:forward|fwd|ntm|consensus|next[ -]year['’]?s?|(?:fy|cy)? ?(?:20)?[0-9]{2}e)"
_FORWARD = re.compile(
    rf"(?i)\b{_AHEAD} (?:p ?/ ?[esb]|pe\b|ev ?/|multiple|fcf yield)|\bpeg\b"
    rf"|(?:[0-9][x×]| times) {_AHEAD} (?:earnings|eps|sales|revenue)"
    rf"|(?:\btrad(?:es?|ing)\b|p ?/ ?e\b|ev ?/).*\b{_AHEAD}\b"
)
_MACRO = re.compile(
    r"(?i)\b(?:gdp|cpi|pmi|recession|inflation|unemployment|interest rates?|the fed|treasury|index"
    r"|(?:oil|gas|copper|gold|commodity|crude|steel|lithium|bitcoin) prices?|wti|brent)\b"
)
_OF_ITSELF = re.compile(r"(?i)\b(?:the company|management|its customers)\b")
_ANOTHER = re.compile(
    r"(?<![\w$])\$([A-Z]{1,5})\b|\b(?!It\b|That\b)([A-Z]\w+)['’]s\b|\b(?:than|vs\.?|out[a-z]+"
    rf"|at) (?!(?i:{MONTH}) |[A-Z]+[0-9])([A-Z]\w+)"
    r"|^([A-Z]\w+) (?i:capex|revenue|sales|gross margin)"
)

WHY = {
    LineKind.GUIDANCE: "It is about guidance, which a reader must judge from the passages.",
    LineKind.PRICE: "It is about a price. Only this stock's is tested, as in “Closes below $120”.",
    LineKind.OTHER_COMPANY: "It is about another company. Write it like “$META capex grows”.",
    LineKind.EVENT: "It is about an event, which a reader must judge from the passages.",
    LineKind.MANUAL: "No filing will settle it, so it is yours to watch.",
}


def kind_of_unread(text: str, ledger: Ledger | None, groups: Collection[str] = ()) -> LineKind:
    """`groups` are the thesis's names for sets of other companies."""
    text = text[:MAX_CHARACTERS]
    tokens = tokens_of(text)
    obstacles = {Obstacle[t.meaning] for t in tokens if t.meaning in Obstacle.__members__}
    is_of_others = not DEALINGS.search(text) and _names_others(text, tokens, ledger, groups)
    has_measure = split_measure(words(text)) is not None or re.search(
        r"(?i)\bspend|\bbudget|grow", text
    )
    if _FORWARD.search(text):
        return LineKind.MANUAL
    cues = {
        LineKind.PRICE: Obstacle.PRICE in obstacles
        or price_subject(tokens)
        or _VALUATION.search(text),
        LineKind.MANUAL: Obstacle.CONSENSUS in obstacles or _is_of_the_market(text, ledger),
        LineKind.OTHER_COMPANY: has_measure and (is_of_others or Obstacle.OTHERS in obstacles),
        LineKind.GUIDANCE: re.search(r"(?i)\bguid\w+|\boutlook|\bforecasts?\b", text),
        LineKind.EVENT: is_about_an_event(text),
    }
    return next((kind for kind, is_it in cues.items() if is_it), LineKind.READING)


def _is_of_the_market(text: str, ledger: Ledger | None) -> bool:
    """Market share is the company's own figure only where its filing prints one."""
    lines = ledger.by_word.get("market", ()) if ledger else ()
    is_printed = any("market share" in line.label.lower() for line in lines)
    text = split_asides(text)[0]
    is_macro = _MACRO.search(text) and not (split_measure(words(text)) or _OF_ITSELF.search(text))
    return bool(is_macro or (_MARKET_SHARE.search(text) and not is_printed))


def _is_a_tickers_capex(text: str) -> bool:
    found = re.match(r"([A-Z]{2,5}) (?i:capex)", text)
    return found is not None and found[1] not in JARGON


def _names_others(
    text: str, tokens: list[Token], ledger: Ledger | None, groups: Collection[str]
) -> bool:
    said = set(words(text))
    if any(said.issuperset(words(name)) for name in groups):
        return True
    nouns = [token for token in tokens if token.kind is Kind.NOUN]
    spends = re.search(r"(?i)capex|capital (?:spend|expend)|\bspend|\bbudget", text)
    if spends and any(is_a_third_party(token.text) for token in nouns):
        return True
    if not ledger and _is_a_tickers_capex(text):
        return True
    is_of_a_sector = spends and re.search(r"(?i)\b(?:big tech|ai|industry) ", text)
    return bool(is_of_a_sector) or _names_a_stranger(text, tokens, ledger)


def _names_a_stranger(text: str, tokens: list[Token], ledger: Ledger | None) -> bool:
    """A capital alone may open a segment's name, so it takes an owner, a ticker or a comparison."""
    for found in _ANOTHER.finditer(text):
        name = next(filter(None, found.groups()))
        # A short release may not name the segment at all.
        may_be_a_name = ledger and ledger.document.is_periodic and tokens[0].kind is Kind.NOUN
        is_printed = ledger and found[0] in ledger.document.text
        if found[4] and (is_printed or not may_be_a_name):
            continue
        if found[0][0] == "$" or (
            ledger and name not in JARGON and is_stranger(f"{name}'s", ledger)
        ):
            return True
    return False
