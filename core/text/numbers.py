"""The words for numbers: scales, cardinals and ordinals. Patterns are in lower case."""

import re
from collections.abc import Iterable
from decimal import Decimal


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for any of these, longest first, so that "six" does not hide "sixteen"."""
    return f"(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})"


SCALE_WORDS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
SCALES = {
    **SCALE_WORDS,
    **dict.fromkeys(("k", "thous"), 3),
    **dict.fromkeys(("m", "mm", "mn", "mil", "mln"), 6),
    **dict.fromkeys(("b", "bn", "bil", "bln"), 9),
    **dict.fromkeys(("t", "tn", "trn"), 12),
}
"""Each spelling of a scale, and its power of ten."""
SCALE_WORD = any_of(SCALE_WORDS)
SCALE = any_of(SCALES)

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
CARDINALS = dict(zip(_SMALL + _TENS, [*range(20), *range(20, 100, 10)], strict=True))
ORDINAL_WORDS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
)  # fmt: skip
ORDINALS = {word: place for place, word in enumerate(ORDINAL_WORDS, 1)}
ORDINALS |= {f"{place}{word[-2:]}": place for word, place in ORDINALS.items()}
"""From "first" and "1st" to "twelfth" and "12th"."""

ORDINAL = any_of(ORDINALS)
QUARTER_ORDINAL = any_of(word for word, place in ORDINALS.items() if place <= 4)
CARDINAL = rf"(?:{any_of(_TENS)}(?:[\s\-–]?{any_of(_SMALL[1:10])}(?![a-z]))?|{any_of(_SMALL)})"
"""Zero to ninety-nine."""
NUMBER_IN_WORDS = (
    rf"(?:(?:an?|{CARDINAL})[\s-](?:hundred|dozen)(?:\s(?:and\s)?{CARDINAL}\b)?|{CARDINAL})"
    rf"(?:\spoint\s{any_of(_SMALL[:10])}\b)?"
)
"""Also "a hundred and five" and "two point five". It takes in no scale."""

_COUNTED = {**CARDINALS, **ORDINALS, "a": 1, "an": 1}
_TIMES = {"hundred": 100, "dozen": 12}
_PIECE = re.compile(rf"{any_of(_TENS)}(?={any_of(_SMALL[1:10])})|[^\W_]+")
_AND_A_HALF = re.compile(rf"(?i)(?<![\w.-])({CARDINAL}|[0-9]{{1,3}})[ -]and[ -]a[ -]half\b")
_BEFORE_A_UNIT = re.compile(
    rf"(?<![\w-]){NUMBER_IN_WORDS}"
    rf"(?=[\s-](?:percent|per cent|percentage|points?|times|basis|bps|cents|{SCALE_WORD})\b)",
    re.IGNORECASE,
)


def read_number(words: str) -> Decimal | None:
    """The value of "twenty-five", "third", "12" or "two million". None if it has other words."""
    whole, _, tenths = words[:200].lower().partition(" point ")
    if whole.isdecimal() and not tenths:
        return Decimal(whole)
    pieces = [piece for piece in _PIECE.findall(whole) if piece != "and"]
    total = part = 0
    for piece in pieces:
        if piece in _COUNTED:
            part += _COUNTED[piece]
        elif piece in _TIMES:
            part *= _TIMES[piece]
        elif piece in SCALE_WORDS:
            total, part = total + part * 10 ** SCALE_WORDS[piece], 0
        else:
            return None
    if not pieces or (tenths and tenths not in _SMALL[:10]):
        return None
    return Decimal(f"{total + part}.{CARDINALS[tenths]}" if tenths else total + part)


def in_digits(text: str) -> str:
    """With "thirteen percent" as "13 percent". Words that no unit follows are left alone."""
    text = _AND_A_HALF.sub(lambda found: f"{read_number(found[1])}.5", text)
    return _BEFORE_A_UNIT.sub(lambda found: str(read_number(" ".join(found[0].split()))), text)


def in_words(count: int) -> str:
    """A count as prose has it: in words up to ten."""
    return _SMALL[count] if 0 <= count <= 10 else f"{count:,}"
