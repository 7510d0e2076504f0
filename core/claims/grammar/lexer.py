"""A sentence as tokens: amounts, periods, the words of the grammar, and the words of names."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial

from core.claims.grammar.lexicon import LONGEST_PHRASE, band, phrases
from core.claims.grammar.refusals import Obstacle
from core.claims.grammar.tokens import NOTHING, Kind, Token
from core.formulas.amounts import AMOUNT, read_amount
from core.formulas.periods import PERIOD, read_period
from core.formulas.tree import Number
from core.text.months import MONTH
from core.text.numbers import CARDINAL, ORDINAL, read_number
from core.text.units import SIGN
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import NAMES, Words, words

_COUNT = rf"(?:{CARDINAL}|{ORDINAL}|[0-9]{{1,2}})"
_IN_A_ROW = r"(?:straight|consecutive|consec|successive|sequential)"
_QUARTERS = r"(?:quarters?|qtrs?|qs?|prints|(?:quarterly|earnings)\s(?:reports|periods|releases))"
_LENGTH = rf"(?:fiscal\s|reporting\s)?(?:{_QUARTERS}|years?|yrs?|periods?)"
_SOME = rf"(?:(?:at\sleast|more\sthan|over|>=?)\s?)?{_COUNT}\+?[\s-]?(?:or\smore\s)?"
_STREAK = rf"""(?:for\s|in\s|over\s|across\s)?(?:a\s|any\s|the\s)?(?:last\s|past\s)?
    (?:{_SOME}(?:{_IN_A_ROW}\s{_LENGTH}|{_LENGTH}\s(?:in\sa\srow|running|straight|consecutively))
    |(?:back[\s-]to[\s-]back|(?:multiple\s)?{_IN_A_ROW})\s(?:quarters|years|periods)
    |(?:each|every\sone|all)\sof\sthe\s(?:last|past)\s{_COUNT}\s{_LENGTH})(?:\sof)?\b
    |for\s(?:the\s(?:last|past)\s)?(?:{_SOME}|multiple\s){_QUARTERS}\b
    |{_COUNT}\+?\s(?:quarters|qtrs)(?:\sof\b|(?=\)|$))"""
_SOME_OF = (
    rf"(?:in|for|during)\s(?:at\sleast\s)?(?:any(?:\sone)?|{_COUNT}(?:\sor\smore)?)\s(?:out\s)?of\s"
    rf"(?:the\s|any\s)?(?:last\s|past\s|trailing\s)?{_COUNT}\s{_LENGTH}\b"
)
_WINDOW = rf"(?:trailing\s|rolling\s)?{_COUNT}[\s-]?(?:years?|yrs?|y|quarters?|qtrs?|q)[\s-]"
_RECORD = rf"""\b(?:new\s|fresh\s)?(?:(?:{_WINDOW}|all[\s-]time\s|record[\s-])(?:high|low)s?
    |(?:high|low)est\s(?:since\s{PERIOD}|ever|on\srecord)
    |(?:a|another|new|all[\s-]time)\s(?:new\s|all[\s-]time\s)?record(?!\sof\b|[\s-](?:high|low)))\b(?!-)"""
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
DATE = (
    rf"\b(?:{_DAY}\s{MONTH},?\s|{MONTH}\s(?:{_DAY},?\s)?)20[0-9]{{2}}\b"
    rf"|20[0-9]{{2}}-[01][0-9]-[0-3][0-9]"
)
"""A pattern for a day or a month of a named year."""
_PIECE = re.compile(
    rf"""(?P<date>{DATE}|\b{MONTH}\s{_DAY}\b(?![.,]?[0-9]|\s?%))
    |(?P<peak>\b(?:below|under|off|from)\s(?:its|their|the)\speak\b(?!\s\w))
    |(?P<some>\b{_SOME_OF})
    |(?P<record>{_RECORD})
    |(?P<average>\b{_WINDOW}(?:average|avg|mean)\b)
    |(?P<streak>{_STREAK})
    |(?P<uncounted>\bof\sthe\s(?:last|past)\s{_COUNT}\s{_LENGTH}\b)
    |(?P<decade>(?:(?:low|mid|high|upper)[\s-](?:to[\s-](?:mid|high)[\s-])?|(?<=the\s))
        [1-9]0%?['’]?s\b%?)
    |(?P<overdue>\b[0-9]{{2,3}}\+?[\s-]?days?\+?(?=\s(?:delinq|past[\s-]due|arrears)))
    |(?P<period>{PERIOD})
    |(?P<amount>(?:(?<![\w%)])[-+](?={SIGN}|[.0-9]))?{AMOUNT})
    |(?P<word>\bclass\s[a-d]\b|(?-i:\b[A-Z]-[0-9]{{1,3}}[A-Z]?s?\b)(?![.,]?[0-9]|\s?%)
        |(?:[^\W\d_]\.){{2,}}|[yq]/[yq]\b|yr/yr|b/e\b|[-+]ve\b
        |/\s?(?:qtr|quarter|q|year|yr|y|share|sh)\b
        |[^\W_]+(?:[&'’][^\W_]+)*['’]?|[<>]=?|[^\s\w])""",
    re.VERBOSE | re.IGNORECASE,
)
_IGNORED = frozenset("-!'’")
_MARKS = {",": Kind.COMMA, ":": Kind.COLON, ";": Kind.SEMICOLON, ".": Kind.STOP}
_MARKS |= {"(": Kind.OPEN, ")": Kind.CLOSE}
_LARGEST = 10**14


def tokenize(text: str, labels: frozenset[Words] = frozenset()) -> list[Token]:
    """The tokens of a tidy text. `labels` are names to keep whole, whatever words are in them."""
    return list(_tokenized(text, labels))


@lru_cache(maxsize=2048)  # A line is cut up once for each kind of line that it might be.
def _tokenized(text: str, labels: frozenset[Words]) -> tuple[Token, ...]:
    pieces = [_piece(found) for found in _PIECE.finditer(text) if found.group() not in _IGNORED]
    pieces = _join_ranges(pieces, text)
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        token, length = _longest(pieces[at : at + LONGEST_PHRASE], text, labels)
        start, end = pieces[at].start, pieces[at + length - 1].end
        if token.kind is Kind.IDIOM:
            tokens += [replace(each, start=start, end=end) for each in tokenize(token.meaning)]
        else:
            tokens.append(replace(token, text=text[start:end], start=start, end=end))
        at += length
    return tuple(tokens)


def _piece(found: re.Match[str]) -> Token:
    shape: dict[str, Callable[[str], Token]] = {
        "date": _date,
        "peak": _peak,
        "streak": _streak,
        "uncounted": _date,
        "some": _some,
        "record": partial(_window, Kind.RECORD),
        "average": partial(_window, Kind.AVERAGE),
        "decade": _decade,
        "period": _period,
        "amount": _amount,
    }
    token = shape.get(str(found.lastgroup), _word)(found.group().lower())
    return replace(token, text=found.group(), start=found.start(), end=found.end())


def _word(text: str) -> Token:
    is_noun = text[0].isalnum() or text == "%"
    return Token(_MARKS.get(text, Kind.NOUN if is_noun else Kind.BLOCKER), text)


def _amount(text: str) -> Token:
    number = read_amount(text.lstrip("+-"))
    if number.value > _LARGEST:
        return Token(Kind.BLOCKER, text)
    signed = Number(-number.value, number.unit) if text[0] == "-" else number
    return Token(Kind.AMOUNT, text, number=signed)


def _date(text: str) -> Token:
    return Token(Kind.BLOCKER, text, meaning=Obstacle.TIME.name)


def _peak(text: str) -> Token:
    return Token(Kind.BLOCKER, text, meaning=Obstacle.PEAK.name)


def _period(text: str) -> Token:
    return Token(Kind.PERIOD, text, meaning=str(read_period(text)))


def _streak(text: str) -> Token:
    said = re.search(rf"\b{_COUNT}", text)
    count = read_number(said[0]) if said else Decimal(2)
    count = count and count + bool(re.search(r"more than|>(?!=)", text))
    length = Kind.YEAR if re.search(r"year|yr", text) else "" if "period" in text else Kind.QUARTER
    return Token(Kind.STREAK, text, number=Number(count or Decimal(0)), meaning=length)


def _some(text: str) -> Token:
    """Reads "in 2 of the last 3 quarters"."""
    some, _, run = text.partition(" of ")
    said = re.search(rf"\b{_COUNT}\b", some)
    enough = read_number(said[0]) if said else Decimal(1)
    return replace(_streak(run), high=Number(enough or Decimal(0)))


def _window(kind: Kind, text: str) -> Token:
    """Its meaning is the time that it looks back over, as a formula writes it."""
    if "since" in text:
        return Token(kind, text, meaning=str(read_period(text.partition("since")[2])))
    said = re.search(rf"\b({_COUNT})[\s-]?([yq])", text)
    unit = "years" if said and said[2] == "y" else "quarters"
    return Token(kind, text, meaning=f"{read_number(said[1])} {unit}" if said else "")


def _decade(text: str) -> Token:
    """Reads "the mid-70s" as a band."""
    base = int(re.findall(r"[1-9]0", text)[0])
    low = 0 if text[0] not in "mhu" else 4 if text[0] == "m" else 7
    high = 10 if re.search(r"high|upper|^[1-9]", text) else 7 if "mid" in text else 4
    return band(base + low, base + high)


def _join_ranges(pieces: list[Token], text: str) -> list[Token]:
    """Makes one token of each of "15-17%", "$3 to 4bn" and "between 15% and 17%"."""
    joined: list[Token] = []
    for piece in pieces:
        gap = 2 if len(joined) > 1 and joined[-1].word in ("to", "and") else 1
        before, low = [NOTHING, NOTHING, NOTHING, *joined[-3:]][-gap - 1 :][:2]
        link = text[low.end : piece.start].strip().lower()
        opens = {"-": before.word != "from", "to": before.word != "from"}
        opens["and"] = before.word == "between"
        if low.kind is piece.kind is Kind.AMOUNT and opens.get(link):
            joined[-gap:] = [_range(low, piece)]
        else:
            joined.append(piece)
    return joined


def _range(low: Token, high: Token) -> Token:
    """The low end takes the scale and the unit of the high end, if it has none."""
    assert low.number and high.number
    is_bare = re.fullmatch(rf"(?i)[-+]?(?:{SIGN}\s?)?([0-9.,]+)", low.text)
    suffix = re.sub(r"^[^0-9]*[0-9.,]+", "", high.text) if is_bare else ""
    start = read_amount(low.text.lstrip("+-") + suffix) if low.number.value >= 0 else low.number
    unit = start.unit or high.number.unit
    least, most = sorted((start.value, high.number.value))
    return Token(Kind.RANGE, "", low.start, high.end, Number(least, unit), Number(most, unit))


def _longest(pieces: list[Token], text: str, labels: frozenset[Words]) -> tuple[Token, int]:
    """The longest name or phrase that the pieces begin with, and how many of them it takes."""
    said = tuple(re.sub(r"['’]s?$|\s", "", each.word) for each in pieces)
    for length in range(len(pieces), 0, -1):
        name = _as_name(pieces[:length], text)
        known = phrases().get(said[:length])
        is_measure = length > 1 and (name in by_phrase() or " ".join(name) in NAMES.compounds)
        # "Free cash flow covers the dividend" has the words of a measure, but is a clause.
        if name in labels or (is_measure and not known and "covers" not in said[:length]):
            return Token(Kind.NOUN, ""), length
        if known:
            return known, length
    return pieces[0], 1


def _as_name(run: list[Token], text: str) -> Words:
    is_name = words(run[0].text) and words(run[-1].text)
    if not is_name or any(each.text in "<>=+/:;()" for each in run):
        return ()
    return words(text[run[0].start : run[-1].end])
