"""A claim or a question, as the ideas that a passage could match."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from core.filings.document import Document, SectionKind
from core.text.companies import short_name
from core.text.numbers import SCALE, SCALE_WORD, in_digits
from core.text.sentences import sentences
from core.text.stems import is_figure, terms
from core.text.units import SYMBOLS
from core.vocabulary.topics import Concept, Role, vocabulary

# What an idea weighs, against 1 for an ordinary word.
_NAME_WEIGHT = 1.3
_ITEM_WEIGHT = 1.3
_QUALIFIER_WEIGHT = 0.5
_FAINT = 0.15
_ASIDE = 0.25

_LONGEST_QUERY = 2000
_YEAR = re.compile(r"(?:19|20)\d\d")
_PART_OF_YEAR = re.compile(r"\b([1-4][QH]|[QH][1-4])'?(?:20)?(\d\d)\b")
_SUFFIXED_AMOUNT = re.compile(rf"(?<=\d)(?:{SCALE}|x|bps?|pts?|pp|s|%)(?![a-z\d])")
_OPERATING_RATIO = re.compile(r"^OR\b|\bOR(?= (?:stays|is|of|below|under|above|over|improves)\b)")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w&]*|\b[A-Za-z]+[A-Z\d][\w&]*")
_INITIALS = re.compile(r"\b[A-Z][A-Z&]{0,4}[A-Z]\b")
_PLURAL_INITIALS = re.compile(r"(?<=[A-Z&][A-Z])s\b")
_CONTRACTIONS = {
    "intl": "international",
    "svc": "service",
    "mfg": "manufacturing",
    "mktg": "marketing",
    "govt": "government",
}
_CONTRACTION = re.compile(rf"\b(int['’]l|{'|'.join(_CONTRACTIONS)})s?\b", re.IGNORECASE | re.ASCII)
_INSTRUCTION = re.compile(
    r"(?:please |then )?(?:answer|round|assume|respond|give|provide|base|use|state|explain|if)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    rf"[{SYMBOLS}%<>≤≥]|\b(?:above|below|under|over|than|least|tops?|exceeds?) \d"
    rf"|\d(?:{SCALE}|x| ?bps)\b"
    rf"|\b(?:digits?|teens|[LMH]?[SD]D|percent|{SCALE_WORD}|how (?:much|many))\b",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"\b(?:y/y|q/q|yoy|ratio|margins?|(?:out)?grow\w*|doubles|flat)\b", re.IGNORECASE
)
_CAUSAL = ("~cause", "~helps", "~hurts")


@dataclass(frozen=True, slots=True)
class Idea:
    """One word, or one phrase that the vocabulary knows other names for."""

    words: tuple[str, ...]
    weight: float
    concepts: tuple[Concept, ...] = ()
    is_initials: bool = False
    stands_for: tuple[tuple[str, ...], ...] = ()
    """If it is an abbreviation, each name in the filing that it may mean."""

    @property
    def is_name(self) -> bool:
        return self.weight > 1 and not self.has(Role.ITEM)

    def has(self, role: Role) -> bool:
        return any(concept.role is role for concept in self.concepts)


@dataclass(frozen=True)
class Query:
    text: str
    """As it is embedded: without the company's name, or instructions on how to answer."""
    ideas: tuple[Idea, ...]
    pairs: frozenset[tuple[str, str]]
    """Its neighbouring words."""
    items: tuple[Concept, ...]
    """The line items that it names, and then those that they are computed from."""
    statements: frozenset[SectionKind]
    """The financial statements that it names."""
    quantitative: bool
    years: frozenset[int]

    @cached_property
    def subjects(self) -> tuple[Idea, ...]:
        """The ideas that say what it is about, and not only how or when."""
        return tuple(idea for idea in self.ideas if idea.weight >= 1)

    @property
    def names_an_item(self) -> bool:
        return any(idea.has(Role.ITEM) for idea in self.ideas)

    def mentions(self, term: str) -> bool:
        return any(concept.term == term for idea in self.ideas for concept in idea.concepts)


def understand(text: str, document: Document) -> Query:
    """Break a claim or a question into weighted ideas, for a search of this document."""
    text = text[:_LONGEST_QUERY]
    said = [" ".join(sentence.split()) for sentence in sentences(text)]
    asks = "?" in text and len(said) > 1
    main = [s for s in said if not asks or "?" in s or not _INSTRUCTION.match(s)]
    own_name = frozenset(terms(f"{document.company or ''} {document.ticker or ''}"))
    unspecific = own_name | vocabulary().filler
    ideas: dict[object, Idea] = {}
    pairs: set[tuple[str, str]] = set()
    for sentence in said:
        share = 1 if not asks or "?" in sentence else _ASIDE
        sentence = _spelled_out(sentence)
        words = terms(sentence)
        names = frozenset(terms(" ".join(_NAME.findall(sentence))))
        initials = frozenset(terms(" ".join(_INITIALS.findall(sentence))))
        for idea in _ideas(words, names, own_name, share):
            idea = replace(idea, is_initials=initials.issuperset(idea.words))
            key = idea.concepts or idea.words
            if key not in ideas or ideas[key].weight < idea.weight:
                ideas[key] = idea
        if share == 1:
            pairs.update(pair for pair in pairwise(words) if not unspecific.issuperset(pair))
    concepts = [concept for idea in ideas.values() for concept in idea.concepts]
    # "Tariffs dent margins" is settled by what the filing says, and not by the margin's row.
    causal = any(concept.term in _CAUSAL for concept in concepts)
    quantitative = bool(_NUMBER.search(text) or (_MEASURE.search(text) and not causal))
    if causal:
        cause = vocabulary().concepts["~cause"]
        ideas.setdefault((cause,), Idea(("due",), _QUALIFIER_WEIGHT, (cause,)))
    return Query(
        text=without_name(" ".join(main), document.company),
        ideas=tuple(ideas.values()),
        pairs=frozenset(pairs),
        items=_items(concepts, quantitative),
        statements=frozenset(c.home for c in concepts if c.role is Role.STATEMENT and c.home),
        quantitative=quantitative,
        years=frozenset(int(w) for i in ideas.values() for w in i.words if _YEAR.fullmatch(w)),
    )


def without_name(text: str, company: str | None) -> str:
    """A filing says "we", so its name would draw the query to signatures and subsidiaries."""
    words = re.findall(r"[\w&]+", short_name(company or ""))
    if not words:
        return text
    name = r"\W+".join(map(re.escape, words))
    return re.sub(rf"\b{name}\b", "the company", text, flags=re.IGNORECASE)


def _spelled_out(text: str) -> str:
    text = _PART_OF_YEAR.sub(r"\1 20\2", in_digits(text))
    if not text.isupper():
        text = _OPERATING_RATIO.sub("operating ratio", text)
    text = _PLURAL_INITIALS.sub("", text)
    text = _CONTRACTION.sub(lambda m: _CONTRACTIONS[re.sub("['’]", "", m[1].casefold())], text)
    return _SUFFIXED_AMOUNT.sub("", text)


def _ideas(
    words: list[str], names: frozenset[str], own_name: frozenset[str], share: float
) -> list[Idea]:
    phrases: dict[tuple[int, int], list[Concept]] = {}
    for mention in vocabulary().mentions(words):
        phrases.setdefault((mention.start, mention.end), []).append(mention.concept)
    ideas = []
    for (start, end), concepts in phrases.items():
        phrase = tuple(words[start:end])
        roles = {concept.role for concept in concepts}
        if Role.ITEM in roles:
            weight = _ITEM_WEIGHT
        elif own_name.issuperset(phrase):
            weight = _FAINT
        elif Role.SUBJECT in roles:
            weight = _NAME_WEIGHT if names.issuperset(phrase) else 1
        else:
            weight = _QUALIFIER_WEIGHT
        ideas.append(Idea(phrase, weight * share, tuple(concepts)))
    taken = {at for start, end in phrases for at in range(start, end)}
    for at, word in enumerate(words):
        if at not in taken:
            ideas.append(Idea((word,), _word_weight(word, names, own_name) * share))
    return ideas


def _word_weight(word: str, names: frozenset[str], own_name: frozenset[str]) -> float:
    if word in own_name or word in vocabulary().filler or _YEAR.fullmatch(word):
        return _FAINT
    if is_figure(word):
        # A round number is the analyst's threshold; an exact one was copied from a filing.
        return 1 if len(word.replace(".", "").strip("0")) >= 3 else _FAINT
    return _NAME_WEIGHT if word in names else 1


def _items(concepts: list[Concept], quantitative: bool) -> tuple[Concept, ...]:
    known = vocabulary().concepts
    named = [concept for concept in concepts if concept.role is Role.ITEM]
    if not named and quantitative:
        named = [known["#revenue"]]  # "Cloud grows 20%" is about its revenue.
    return tuple(dict.fromkeys([*named, *(known[need] for item in named for need in item.needs)]))
