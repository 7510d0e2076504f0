"""Text as the terms that a search compares."""

import re
from functools import lru_cache

from core.text.months import FISCAL_YEAR, full_year

_WORD = re.compile(r"[^\W_]+(?:(?:&|(?<=\d)[.,](?=\d)|(?<=\b\w)[./](?=[^\W\d]\b))[^\W_]+)*")
_POSSESSIVE = re.compile(r"['’]s\b")
_FISCAL_YEAR = re.compile(FISCAL_YEAR, re.IGNORECASE)
_FIGURE = re.compile(r"[\d.,]+")

_SMALL_WORDS = frozenset(
    """a about after again all also am an and another any are as at be been before being between
    both but by can could did do does during each either for from had has have he her here him his
    how i if in into is it its itself may me might more most much must my neither no nor not of on
    once only or other our ours out over own same shall she should so some such than that the their
    them then there these they this those through too under until upon very was we were what when
    where whether which while who whom whose will with within without would you your""".split()  # noqa: SIM905
) - {"before", "after", "same", "out"}  # These four belong to the names of things.

_SPELLINGS = (
    (re.compile(r"(?<=\w{3})is(?=(?:e|es|ed|ing|ation|ations)$)"), "iz"),
    (re.compile(r"(?<=author)izations?$"), "ize"),
    (re.compile(r"(?<=\w{3})our(?=s?$|ab|ed)"), "or"),
    (re.compile(r"(?:(?<=lic)|(?<=def)|(?<=off))enc"), "ens"),
    (re.compile(r"(?<=cent)re(?=s?$)"), "er"),
    (re.compile(r"(?<=progra)mme"), "m"),
)
# Stemming would merge each of these with a word that means something else in a filing.
_UNSTEMMED = frozenset(
    """marketing marketable securities goods news series leasing holdings proceeds proceedings
    sales means united billings""".split()  # noqa: SIM905
)
_ENDING = re.compile(r"(?:(?<=\w{3})(?<!e)ed|(?<=\w{3})ing|(?<=\w{4}[st])ion|(?<=\w{4})ly)$")


def terms(text: str) -> list[str]:
    """The stems of the words, and the figures, in order and without the small words.

    A fiscal year, however it is written, is its four digits.
    """
    text = _FISCAL_YEAR.sub(lambda found: f" {full_year(found[1])} ", _POSSESSIVE.sub("", text))
    return [term for word in _WORD.findall(text) if (term := _term(word))]


def is_figure(term: str) -> bool:
    return term[0].isdigit() and _FIGURE.fullmatch(term) is not None


def singular(word: str) -> str:
    """Of a regular noun in lower case. Any other word comes back as it is."""
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "sui" else word


@lru_cache(maxsize=100_000)
def _term(word: str) -> str:
    if is_figure(word):
        return word.replace(",", "")
    if word == "us":
        return ""  # The pronoun, as against the country.
    word = word.casefold().replace(".", "")
    return "" if word in _SMALL_WORDS else stem(word)


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Strips inflections only. Porter's stemmer would take organic for organization."""
    if len(word) < 4 or word in _UNSTEMMED or not word.isalpha():
        return word
    for british, american in _SPELLINGS:
        word = british.sub(american, word)
    word = word[:-3] + "y" if word.endswith("ied") and len(word) > 4 else singular(word)
    word = _ENDING.sub("", word)
    if len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    if len(word) > 3 and word[-1] == word[-2] and word[-1] != "s":
        word = word[:-1]
    return word
