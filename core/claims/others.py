"""Lines about other companies: whom they name, and their tests."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, takewhile

from core.claims.companies import JARGON, Company, mentions
from core.claims.grammar.refusals import Unread
from core.claims.grammar.topic import Topic
from core.claims.reader import readings
from core.formulas import tree
from core.formulas.tree import Node
from core.vocabulary.measures import split_measure
from core.vocabulary.names import NAMES, words

_MOST_READINGS = 6
_MOST_NAME_WORDS = 3
_SYMBOL = r"[A-Z]{2,5}(?:[.-][A-Z])?"
_DOLLARED = re.compile(r"(?<![\w$])\$([A-Za-z]{1,5}(?:[.-][A-Za-z])?)\b")
_NAME = rf"[A-Z][\w&.-]*(?: [A-Z][a-z][\w&.-]*){{0,{_MOST_NAME_WORDS - 1}}}"
# A name stands as a clause's subject, as an owner, or after a comparison.
_PLACED = re.compile(
    rf"(?:^|[:;,] |\b(?:and|or|if|than|at|vs\.?|versus|out[a-z]+) )(?=({_NAME}))"
    rf"|\b(?=({_NAME})['’]s)"
)
_WRITTEN = re.compile(rf' of "({_SYMBOL})"')
DEALINGS = re.compile(r"(?i)\b(?:sales|revenues?|exposure|orders|shipments|demand) (?:to|from) \D")
"""The company's own business with others, which its own filings tell of."""
_BARE_RISE = re.compile(r"(?i)\b(grows?|growing|rises?|increases?|is up) (?:by )?(?=\d)")
_SPENDING = re.compile(r"(?i)\b(?:spend(?:ing)?|budgets?|orders|demand|investment)\b")


def companies_named(
    text: str, is_its_own: Callable[[str], bool], find: Callable[[str], Company | None]
) -> Iterator[Company]:
    """`is_its_own` tells the company's own words, and `find` knows companies by ticker or name."""
    for ticker in (*_DOLLARED.findall(text), *_WRITTEN.findall(text)):
        yield find(ticker.upper()) or Company(ticker=ticker.upper())
    for found in _PLACED.finditer(text):
        said = (found[1] or found[2]).split()
        for name in (" ".join(said[:length]) for length in range(len(said), 0, -1)):
            if not (_is_jargon(name) or is_its_own(name)) and (company := find(name)):
                yield company
                break


def as_companies(groups: Mapping[str, Sequence[str]]) -> list[Company]:
    """Each group as one company, so that "hyperscaler" names the hyperscalers as well."""
    return [
        Company(ticker=name.upper(), name=spelling)
        for name in groups
        for said in [name.replace("_", " ")]
        for spelling in dict.fromkeys([said, said.removesuffix("s"), f"{said.removesuffix('s')}s"])
    ]


def read_of_others(
    text: str, companies: Sequence[Company], lean: Topic | None, is_falsifier: bool
) -> Node | None:
    """The test of a line that is wholly about one other company. `companies` opens with its own.

    None if it names none or has figures of several. Raises Unread.
    """
    named = mentions(text, companies[1:])
    for one in named:
        if found := re.search(
            r"(?i)\b(?:to|from|with|for|via|through) (?:the )?$", text[: one.start]
        ):
            raise Unread("is about dealings with another company", text[found.start() : one.end])
    if len({one.ticker for one in named}) != 1 or mentions(text, companies[:1], sure=True):
        return None
    # Another company's spending is somebody's revenue, so more of it than was said is no miss.
    said = text if is_falsifier else _BARE_RISE.sub(r"\1 at least ", text)
    for reading in islice(readings(said, lean, is_falsifier, companies=companies), _MOST_READINGS):
        owners = {item.company for item in tree.items(reading.test)}
        if reading.horizon and reading.horizon.waits and tree.undated(reading.test) == reading.test:
            raise Unread("is not yet tested of another company", reading.horizon.words)
        if len(owners) > 1:
            return None
        if owners != {None} or mentions(reading.lead, companies[1:]):
            return tree.of_company(reading.test, named[0].ticker)
    return None


def group_in(text: str) -> str | None:
    """What a line calls the companies whose figure it is about: "Hyperscaler" in its capex."""
    if re.search(r"\b[A-Z]\w+['’]s\b", text):
        return None  # It names one company.
    said = re.findall(r"[\w&-]+", re.sub(r"['’]s?\b", "", text.rpartition(": ")[2]))

    def is_of_the_name(word: str) -> bool:
        is_a_verb = re.fullmatch(r"(?i)keeps?|cuts?|raises?|are|is|continues?|stops?|will", word)
        return not (is_a_verb or _SPENDING.match(word) or split_measure(words(word)))

    name = [
        word
        for word in takewhile(is_of_the_name, said)
        if word.lower() not in ("the", "combined", "total", "aggregate", "its", "our")
    ]
    return " ".join(name).lower() if 0 < len(name) <= _MOST_NAME_WORDS else None


def _is_jargon(name: str) -> bool:
    said = words(name)
    is_common = not said or set(said) <= NAMES.soft | NAMES.qualifiers
    return name in JARGON or is_common or split_measure(said) is not None
