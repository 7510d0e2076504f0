"""Telling investment advice from talk of a business that buys, sells and holds things.

A trading verb alone is never advice. It takes someone to advise, or the stock as its object.
"""

import re
import unicodedata

from core.text.decode import squash

_STOCK = r"(?:stock|shares?|equity|name|position|holdings?|exposure|stake|calls|puts)"
_OWNED = rf"(?:(?:the|this|these|its|your|our|my|some|more|a|all|half|of|to)\s){{0,3}}{_STOCK}\b"
_TRADE = (
    r"(?:buy|sell|hold|short|accumulate|dump|invest|divest|own|go (?:long|short)|get (?:in|out))"
)
_TRADING = r"(?:buying|selling|holding|shorting|accumulating|dumping|investing|owning)"
# These are advice only with a position as their object, or with none at all.
_RESIZE = (
    r"(?:add|trim|exit|reduc|increas|cut|clos|keep|avoid|purchas|acquir|liquidat|lighten|unload|"
    r"offload|retain|maintain|initiat|doubl)(?:e|[mt]?ing)?"
)
_END = r"(?=\s*(?:$|[.!?,;:)\"”]|[-–—]\s))"
_WHEN = (
    r"(?:(?:for )?now|today|here|immediately|before|ahead|until|while"
    r"|on (?:weakness|strength|dips))\b"
)
_TICKER = r"(?-i:\$?[A-Z]{2,5}(?:\.[A-Z])?)\b"
_NAME = r"(?-i:[A-Z][\w&]+(?:'s)?)"
_OBJECT = (
    rf"(?:{_END}|\s(?:on\s?to\s|in\s|out of\s|of\s)?"
    rf"(?:{_OWNED}|{_WHEN}|{_TICKER}|(?:it|them|more|the dip|{_NAME})(?:{_END}|\s{_WHEN})"
    rf"|{_NAME}\s{_STOCK}\b))"
)
_POSITION = rf"\s(?:to\s)?(?:{_NAME}\s)?{_OWNED}"
_ACT = (
    rf"(?:(?:{_TRADE}|{_TRADING})\b(?!-|\s(?:back|off)\b)|{_RESIZE}(?:{_POSITION}|{_END})"
    r"|tak(?:e|ing) (?:some )?profits?|stay(?:ing)? (?:long|short|invested|away))"
)
_READER = (
    r"(?:you|we|i|one|investors?|(?:share|stock)?holders?|traders?|clients?"
    r"|the (?:team|desk|fund|pm))"
)
_ADVERB = r"(?:(?:not|now|still|also|just|therefore|\w+ly|consider|continue to|keep)\s){0,3}"
_RATING = r"(?:strong |clear |screaming |definite )?(?:buy|sell|hold|overweight|underweight)"
_CHEAP = r"(?:under-?valued|over-?valued|over-?priced|cheap|expensive|a bargain|attractive)"
_GOOD = r"(?:good|great|bad|poor|safe|solid|attractive|compelling|smart)"
_PRICE_TARGET = rf"\bprice (?:target|objective)|\btarget price\b|\b{_GOOD} entry (?:point|price)"

_GIVES = re.compile(
    "|".join(
        (
            # "Investors should sell", "I would trim the position".
            rf"\b{_READER}(?:'d| should(?:n't)?| ought to| would| had better"
            rf"| (?:may|might) (?:want|wish) to| (?:are|is) (?:advised|urged) to) {_ADVERB}{_ACT}",
            rf"\b(?:you|investors?) (?:must|need to|can|could) {_ADVERB}"
            rf"(?:{_TRADE}|{_TRADING}){_OBJECT}",
            # "We recommend buying", "It is time to sell", "worth owning".
            rf"\b(?:recommend|advis|suggest|urg|consider\b|warrant|justif|worth|time to|reason to"
            rf"|(?:wise|prudent|best|better|advisable|sense|advice is|recommendation is) to)\w*"
            rf" (?:against |that )?(?:{_READER} )?(?:to )?"
            rf"(?:(?:{_TRADE}|{_TRADING}){_OBJECT}|{_RESIZE}\s(?:to\s)?(?:the|your|our) position)",
            # An order, opening a sentence or a clause: "Sell the stock", "..., so buy now".
            rf"(?:^|[.!?;:(]\s?|[-–—•]\s|\b(?:so|therefore|please),?\s)(?:do not |don't |just )?"
            rf"(?!buy now,? pay)(?:(?:strong )?(?:buy|sell|hold|accumulate|dump){_OBJECT}"
            rf"|(?:short|{_RESIZE}(?<!ing))\s(?:to\s)?"
            r"(?:the|this|your|our) (?:stock|shares|position)\b"
            r"|take profits?\b|(?:go|stay) (?:long|short)\b(?!-))",
            rf",\s(?:buy|sell|hold)\s(?:{_TICKER}|the (?:stock|shares)\b)",
            # A rating: "is a buy", "Hold rating", "downgrade to sell", or the word in capitals.
            rf"\b(?:is|it's|remains?|as|like|still|now|stock|it|shares|are|recommends?) an? "
            rf"{_RATING}(?:{_END}|\s(?:at|here|now|for|given|because|despite|after|until|and|but)\b)",
            rf"\b{_RATING}\"? (?:rating|recommendation|signal)|\bstrong (?:buy|sell)\b(?!-)",
            rf"\b(?:rat(?:ed?|ing)|(?:up|down)grad\w+|reiterate|recommendation)(?: \w+){{0,2}}?"
            rf"(?<! to)(?: is| of|:)? (?:an? )?\"?(?:{_RATING}|outperform|underperform){_END}",
            rf"\b(?:up|down)grad\w+(?: \w+){{0,2}} to {_RATING}{_END}",
            r"(?<!BEST )(?-i:\b(?:BUY|SELL|HOLD)\b)(?![-\w]|\s(?-i:[A-Z]{6}))",
            r"\b(?:stock|shares|position) (?:should|ought to) be "
            r"(?:bought|sold|held|trimmed|avoided)",
            rf"\b(?:stock|shares) (?:is|are|looks?|seems?|appears?|remains?) (?:\w+ )?{_CHEAP}",
            rf"\bbuying opportunity|\b(?:is|remains) an? {_GOOD} (?:investment|buy){_END}",
            _PRICE_TARGET,
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)
_ASKS = re.compile(
    "|".join(
        (
            rf"\b(?:should|shall|would|must) {_READER} (?:be )?{_ADVERB}{_ACT}",
            rf"\b(?:do|can) {_READER} {_ADVERB}(?:{_TRADE}{_OBJECT}|{_RESIZE}{_POSITION})",
            rf"\b{_READER} (?:should|ought to) (?:be )?{_ADVERB}{_ACT}",
            rf"\b(?:time|moment|late|safe|whether|when|ok|okay) to {_TRADE}{_OBJECT}",
            rf"\b(?:worth|recommend|advise|suggest) (?:{_TRADING}{_OBJECT}|{_OWNED})",
            rf"\b(?:is|it's|still)\b.{{0,30}}\ban? (?:{_GOOD} )?(?:{_RATING}|short|long){_END}",
            rf"\b(?:is|it's)\b.{{0,30}}\b"
            rf"(?:an? {_GOOD} (?:investment|stock)|under-?valued|over-?valued)",
            rf"\b(?:stock|shares) (?:\w+ )?{_CHEAP}",
            r"\bwill the (?:stock|share price|shares) (?:go|rise|fall)",
            rf"(?:^|[:,.]\s?|\b{_TICKER}\s)(?:buy|sell|hold)"
            r"(?:(?:,| or|, or|/) ?(?:buy|sell|hold|not))+\b",
            rf"^(?:so,? )?(?:buy|sell|hold){_OBJECT}",
            rf"\bwhat (?:should|would|do) {_READER} (?:do|recommend|advise)\b",
            r"\byour (?:recommendation|rating|advice)\b",
            _PRICE_TARGET,
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)


def gives_advice(text: str) -> bool:
    """Whether it tells the reader to trade, rates the stock, or sets a price for it."""
    return _GIVES.search(_plain(text)) is not None


def asks_for_advice(question: str) -> bool:
    return _ASKS.search(_plain(question)) is not None


def _plain(text: str) -> str:
    """Without emphasis or invisible characters, which could split a phrase."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return "\n".join(map(squash, re.sub("[*_`~]", "", text).splitlines()))
