"""Scale lines: "(In millions, except number of shares, which are in thousands)"."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.filings.words.amounts import PRINTED_SCALE
from core.text.numbers import SCALE_WORD, SCALES, any_of
from core.text.stems import singular
from core.text.units import CURRENCY_NAMES, CURRENCY_SIGNS, SIGN, SYMBOLS

_NAME = rf"{any_of(CURRENCY_NAMES)}s?\b"
_CURRENCY = re.compile(
    rf"(?i:\b(?P<name>{any_of(CURRENCY_NAMES)})s?\b)"
    rf"|(?:(?<![A-Za-z])|(?<=\bM))(?P<sign>{SIGN})(?![A-Za-z]{{3}})"
)
_SCALE = re.compile(
    rf"(?i:\bin (?:(?:{SIGN}|dollars) ?)?(?P<a>{SCALE_WORD})s?\b"
    r"(?! of (?:people|homes|customers|users|devices|households|locations|businesses)))"
    rf"|(?i:(?:^|(?<=[(,;] )|(?<=\())(?:dollars |shares )?(?P<b>{SCALE_WORD})s"
    rf"(?= ?(?:[),;]|$|of (?:\S+ ){{0,2}}(?:dollars|shares|units|pounds|{_NAME}|{SIGN})"
    r"|except|for|and)))"
    rf"|(?<![A-Za-z])(?:{SIGN})(?:['’]?s)? ?(?P<c>(?i:{SCALE_WORD}s|{PRINTED_SCALE}))\b"
    rf"|(?:(?:{SIGN}|\(|\b[Ii]n) ?['’‘]?|['’‘])(?P<d>000)(?:['’]?s| omitted)?(?![\d,.])"
    r"|\b(?P<f>M)(?:SEK|NOK|DKK|EUR|CHF|USD)\b"
    r"|\((?:in )?(?P<e>MM|mm|M|[Bb]n|[Mm]illion|[Bb]illion|[Tt]hous|[Mm]il)\.?\)"
)
_HINT = re.compile(
    rf"(?i:illion|thous|\(mil)|000|[{SYMBOLS}A-Z] ?(?i:{PRINTED_SCALE})\b|\((?i:mm|m|bn)\)"
    r"|\bM[A-Z]{3}\b"
)
_POWERS = SCALES | {"000": 3}
_PER_SHARE = re.compile(r"per[ -](?:\w+ )?(?:share|unit|ads)s?", re.I)
_SHARES = re.compile(r"\b(?:shares?|options|rsus|awards)\b", re.I)
_MONEY = re.compile(rf"(?i:dollar|euro|\byen\b|pounds|income|value)|{SIGN}")
_NOTE_WORDS = re.compile(
    r"(?:\b(?:all|tabular|dollars?|u\.s\.|amounts?|shares?|and|figures|expressed|stated|are)\b|"
    rf"{SIGN}|[ ,])*$",
    re.I,
)
_TAIL = re.compile(
    rf"(?: of (?:\S+ ){{0,2}}?(?:dollars|pounds|shares|{_NAME}|{SIGN}))?"
    r"(?:[ ,;–-]*\(?(?:except|unless|excluding)\b(?:(?!\b(?:for the|as of)\b)[^)])*\)?)?",
    re.I,
)
_EMPTIED = re.compile(r"\([\s,;-]*(?:unaudited[\s,;]*)?\)", re.I)


class Scale(NamedTuple):
    """Powers of ten. None where the line does not say."""

    money: int | None = None
    shares: int | None = None
    currency: str | None = None
    only_money: bool = False
    """True for "dollars in millions", which says nothing of other quantities."""
    exceptions: str = ""
    text: str = ""
    """As printed."""


@lru_cache(maxsize=4096)
def read_scale(text: str) -> Scale | None:
    matches = list(_SCALE.finditer(text)) if _HINT.search(text) else []
    if not matches:
        return None
    money: int | None = None
    shares: int | None = None
    only_money = False
    start = done = _start(text, matches[0].start())
    for match in matches[:4]:
        between = text[done : match.end()]
        if ")" in between[:-1] and money is not None and not _SHARES.search(between):
            break  # Another note, for another column.
        power = _POWERS.get(singular(match[match.lastindex or 0].lower()))
        after = re.match(r" of (?:\S+ ){0,2}?(?:shares|dollars|euros)", text[match.end() :], re.I)
        subject = _PER_SHARE.sub("", text[done : match.end()]) + (after[0] if after else "")
        done = match.end() + (after.end() if after else 0)
        of_shares, of_money = _SHARES.search(subject), _MONEY.search(subject)
        if of_shares:
            shares = power
        if money is None and (of_money or not of_shares or "amounts and" in subject.lower()):
            money, only_money = power, bool(of_money)
    end = tail.end() if (tail := _TAIL.match(text, done, done + 160)) else done
    exceptions = _PER_SHARE.sub("", text[done:end]).lower()
    if shares is None and _SHARES.search(exceptions):
        shares = 0
    printed = text[start:end].strip("( ,;")
    printed = printed[:-1] if printed.count(")") > printed.count("(") else printed
    return Scale(money, shares, read_currency(printed), only_money, exceptions, printed)


def _start(text: str, position: int) -> int:
    """Where a scale line begins: at its bracket, or with words such as "Dollar amounts"."""
    words = _NOTE_WORDS.search(text, max(0, position - 50), position)
    return max(0, text.rfind("(", 0, position + 1)) or (words.start() if words else position)


def without_scale(text: str) -> str:
    scale = read_scale(text)
    if not scale:
        return text
    return " ".join(re.sub(_EMPTIED, "", text.replace(scale.text, " ")).split())


def read_currency(text: str) -> str | None:
    """The currency that the text names, if it names exactly one. A bare "$" names none."""
    found = {
        CURRENCY_NAMES.get(match["name"].lower()) if match["name"] else CURRENCY_SIGNS.get(match[0])
        for match in _CURRENCY.finditer(text)
    } - {None}
    return found.pop() if len(found) == 1 else None
