"""Names reduced to the words that tell them apart: "Auto sales" is "Automotive revenues"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.text.decode import without_accents
from core.text.numbers import SCALE_WORD
from core.text.stems import singular
from core.vocabulary.tables import read_table

Words = tuple[str, ...]

_DATA = read_table("names.toml")
_JOINERS = frozenset(_DATA.pop("joiners").split())
_CANONICAL: dict[str, str] = {
    word: same for same, words in _DATA["same"].items() for word in words.split()
}
_RESPELLINGS = [
    (re.compile(rf"\b(?:{said})"), spelling) for spelling, said in _DATA["respellings"].items()
]
_RESPELLINGS += [
    (re.compile(r"(\b(?:core|adjusted|organic)\b.*)\(non-?gaap\)"), r"\1"),
    (re.compile(r"\b(non|pre|e(?=-| com))[- ](?=[a-z])"), r"\1"),
    (re.compile(r"\b([a-z]{1,2})&([a-z]{1,2})\b"), r"\1\2"),
]
# One search spares most labels from all the others.
_ANY_RESPELLING = re.compile("|".join(pattern.pattern for pattern, _ in _RESPELLINGS))
_POSSESSIVE = re.compile(r"['’]s\b|['’]")
# A PDF loses the raising of a footnote's mark. Only these words show that it is no "Tier1".
_FOOTNOTE = re.compile(
    r"([a-z]{4}s|change|growth|margin|rate|ratio|revenue|income|profit|flow|debt|share|ebitda|eps)"
    r"[0-9](?:,[0-9])*$"
)
_MARKS = str.maketrans("®™©‐‑–—", "   ----")
_WORD = re.compile(r"[^\W_]+")
# Asides that change nothing: "(loss)", "(used in)", "(Note 4)", "(a)", "(in millions)".
_EMPTY_ASIDE = re.compile(
    r"/? ?\((?:net )?(?:loss(?:es)?|income|earnings|profit|benefit|expenses?|deficit|credit|gains?"
    r"|(?:used|provided|generated|benefit|reversal|recovery|provision) ?(?:in|by|for|from|of)?"
    r"|(?:in|de)crease|decline|unaudited|continued|(?:u\.?s\.? )?gaap"
    r"|[a-z](?:/[a-z])?|[0-9]{1,2}(?:, ?[0-9]{1,2})*|(?:see )?notes? [^)]*"
    rf"|[^)]*\b(?:{SCALE_WORD}s|dollars|in shares|in usd)\b[^)]*|\$|%)\) ?/?"
)
# Equities are a line of business, and equity is a line of the balance sheet.
_IRREGULAR = {"equities": "equitie", "ads": "ad"}
_ASIDE = re.compile(r"\(([^()]*)\)")


@lru_cache(maxsize=65536)
def plain(text: str) -> str:
    """In lower case, with single spaces for punctuation, and without asides that say nothing."""
    if not text.isascii():
        text = without_accents(text.translate(_MARKS))
    text = _FOOTNOTE.sub(r"\1", text.casefold())
    if "(" in text:
        text = _EMPTY_ASIDE.sub(" ", text)
    if _ANY_RESPELLING.search(text):
        for pattern, spelling in _RESPELLINGS:
            text = pattern.sub(spelling, text)
    text = _POSSESSIVE.sub("", text).replace("&", " and ").replace("%", " percent ")
    return " ".join(_WORD.findall(text))


@lru_cache(maxsize=65536)
def words(text: str) -> Words:
    return tuple(_canonical(word) for word in plain(text).split() if word not in _JOINERS)


def split_asides(label: str) -> tuple[str, list[str]]:
    """A label without what it has in parentheses, and those parts."""
    if "(" not in label:
        return label, []
    return _ASIDE.sub(" ", label), [aside for aside in _ASIDE.findall(label) if words(f"({aside})")]


@lru_cache(maxsize=16384)
def spaced(name: str) -> str:
    """An XBRL name as words: "aapl:GreaterChinaSegmentMember" is "Greater China Segment"."""
    local = name.rpartition(":")[2].removesuffix("Member")
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9][A-Z0-9])(?=[A-Z][a-z]{2})", " ", local)


@lru_cache(maxsize=65536)
def _canonical(word: str) -> str:
    word = _IRREGULAR.get(word) or singular(word)
    return _CANONICAL.get(word, word)


def telling(said: Words) -> Words:
    """Without the words that neither narrow nor widen a name. Net debt is not debt, though."""
    if "debt" in said and (at := said.index("debt")) and said[at - 1] == "net":
        return (*telling(said[: at - 1]), "net", *telling(said[at:]))
    return tuple(word for word in said if word not in NAMES.neutral)


@dataclass(frozen=True)
class Names:
    """The fields are explained in `names.toml`."""

    neutral: frozenset[str]
    qualifiers: frozenset[str]
    soft: frozenset[str]
    implied: frozenset[str]
    counted: frozenset[str]
    plain_nouns: frozenset[str]
    compounds: frozenset[str]
    of_a_change: frozenset[str]
    of_a_column: frozenset[str]
    spare: frozenset[str]
    generic: frozenset[str]
    of_another: frozenset[str]
    places: frozenset[str]
    not_a_part: frozenset[str]
    never_dropped: frozenset[str]
    layout: frozenset[str]
    breakdown: frozenset[str]
    not_a_breakdown: frozenset[str]
    never_initials: frozenset[str]
    stand_ins: dict[Words, list[Words]]
    nicknames: dict[str, str]
    countries: dict[str, str]


NAMES = Names(
    stand_ins={
        words(said): [words(other) for other in others.split("|")]
        for said, others in _DATA["stand_ins"].items()
    },
    nicknames=_DATA["nicknames"],
    countries=_DATA["countries"],
    **{
        key: frozenset(map(_canonical, listed.split()))
        for key, listed in _DATA.items()
        if isinstance(listed, str)
    },
)
