"""What the free words of a claim refer to in a filing."""

import re
from functools import partial

from core.claims.companies import Company
from core.claims.grammar.lexicon import listed
from core.figures.index.segments import company_words
from core.figures.ledger import Ledger, ledger_of, remembered
from core.figures.resolve.nearest import short_name
from core.figures.resolve.sources import name_words, revenue_of
from core.figures.resolve.spellings import is_in_text, spellings
from core.filings.citation import Citation, cite
from core.filings.document import Document, SectionKind
from core.formulas.parser import parse
from core.formulas.tree import Item, items
from core.text.numbers import SCALE_WORD
from core.text.sentences import sentence_spans
from core.text.stems import terms
from core.text.units import SYMBOLS
from core.vocabulary.drivers import is_a_pressure
from core.vocabulary.measures import MEASURES, Measure, by_phrase
from core.vocabulary.names import NAMES, Words, plain, words

_LONGEST_PART = 4
_MOST_PASSAGES = 5000
_LONGEST_PARAGRAPH = 1200
_LONGEST_TITLE = 80
_NO_RESULTS = (SectionKind.RISK_FACTORS, SectionKind.CONTENTS)
_FIGURE = re.compile(
    rf"[{SYMBOLS}]\s?[0-9]|[0-9]\s?(?:%|percent|basis|bps|{SCALE_WORD})|[0-9],[0-9]{{3}}"
)


def figure_for(item: Item, document: Document, *, unread: bool = False) -> Citation | None:
    """The first sentence, or else paragraph, that has the item's name and a figure.

    With `unread`, only in a passage that gave no facts.
    """
    has_it = partial(_has_figure_for, _wordings(item, document))
    read = {fact.passage for fact in document.facts} if unread else set()
    found = [
        passage
        for passage in document.passages[:_MOST_PASSAGES]
        if passage.id not in read and document.sections[passage.section].kind not in _NO_RESULTS
        if has_it(document.quote(passage))
    ]
    for passage in found:
        text = document.quote(passage)
        for start, end in sentence_spans(text):
            if has_it(text[start:end]):
                return cite(document, passage, (passage.start + start, passage.start + end))
    short = (one for one in found if one.end - one.start <= _LONGEST_PARAGRAPH)
    return next((cite(document, passage) for passage in short), None)


def _has_figure_for(wordings: list[set[str]], text: str) -> bool:
    said = set(words(text)) if _FIGURE.search(text) else set()
    return any(each <= said for each in wordings)


def _wordings(item: Item, document: Document) -> list[set[str]]:
    """Each set of words by which a passage might name the item."""
    ledger, name = ledger_of(document), name_words(" ".join(_own_words(item, document)))
    names = [name, *(each for each, _ in (spellings(name, ledger) if ledger else ()) if each)]
    phrases = _phrases(MEASURES[item.measure]) if item.measure else [()]
    return [{*one, *phrase} for one in names for phrase in phrases if one or phrase]


def _phrases(measure: Measure) -> list[Words]:
    """Its names, and those of the figure that it is chiefly worked out from."""
    first = [items(parse(text))[0].measure for text in measure.define[:1]]
    related = [measure, *(MEASURES[key] for key in first if key and key != "revenue")]
    return [words(phrase) for each in related for phrase in each.phrases]


def has_accounts(document: Document) -> bool:
    """Whether it has an income statement, as a call or a short note has not."""
    ledger = ledger_of(document)
    return bool(ledger and ledger.statements[SectionKind.INCOME_STATEMENT])


def may_be_disclosed(item: Item, document: Document) -> bool:
    """Whether a reader might work the figure out from the accounts, though no passage states it."""
    ledger, said = ledger_of(document), _own_words(item, document)
    if ledger is None or not has_accounts(document):
        return False
    known = {
        word: is_in_text(word.lower().removesuffix("s"), ledger)
        or not ledger.by_word.keys().isdisjoint(words(word))
        for word in said
    }
    if any(not found for word, found in known.items() if word.istitle() and len(word) > 3):
        return False
    return not said or any(known.values()) or all(word.isupper() for word in said)


def _own_words(item: Item, document: Document) -> list[str]:
    company = company_words(document)
    said = re.findall(r"[^\W_]{3,}|\b[A-Z]{2}\b", item.name)
    return [word for word in said if not set(words(word)) <= company]


def company_in(document: Document) -> list[Company]:
    """The filing's own company, if it names one, for the reader of claims to know it by."""
    ticker = document.ticker or document.company
    return [Company(ticker=ticker, name=document.company)] if ticker else []


def is_company(text: str, ledger: Ledger) -> bool:
    return set(words(text)) <= ledger.company | {"company", "we"}


def is_theme(text: str, ledger: Ledger) -> bool:
    """Whether a heading is about the company as a whole, as "Cost discipline" is."""
    said = name_words(text)
    return set(said) <= ledger.company | listed("themes") or (
        said[0] in ledger.company and text.partition(" ")[2].islower()
    )


def is_stranger(text: str, ledger: Ledger) -> bool:
    """Whether the text names someone or something that is neither the company nor a part of it."""
    for found in re.finditer(r"\b(?!It\b|That\b|There\b)[A-Z][\w&]+(['’]s)?", text):
        word = found[0].removesuffix(found[1] or "")
        said = words(word)
        if (
            said in by_phrase()
            or set(said) <= ledger.company
            or any(each in ledger.by_word or each in _in_captions(ledger) for each in said)
        ):
            continue
        if re.search(rf"\b{word} (?:net )?(?:revenue|sales)", ledger.document.text):
            continue
        if found[1] or (word.isupper() and len(word) > 2 and found.start() == 0):
            return True
        if (
            found.start() == 0
            and _is_proper(word, ledger.document.text)
            and not is_a_pressure(word)
        ):
            return True
    return False


@remembered
def _in_captions(ledger: Ledger) -> frozenset[str]:
    """The words of the titles of segments' tables, which may be all that names a segment."""
    titles = {line.caption for line in ledger.of("revenue") if line.within}
    return frozenset(word for each in titles if len(each) < _LONGEST_TITLE for word in words(each))


def _is_proper(word: str, text: str) -> bool:
    """Whether the filing mostly gives it a capital, even within a sentence."""
    return len(re.findall(rf"{word}(?<=[a-z,] {word})\b", text)) > text.count(f" {word.lower()}")


def parts_mentioned(text: str, ledger: Ledger) -> list[str]:
    """The parts of the company, with a revenue of their own, that the text names."""
    said, found, at = re.findall(r"[\w&.]+", text), [], 0
    while at < len(said):
        for length in range(min(_LONGEST_PART, len(said) - at), 0, -1):
            name = " ".join(said[at : at + length])
            own = tuple(word for word in name_words(name) if word not in ledger.company)
            # "IS" may be a segment's initials, but "is" is not.
            is_a_name = own and (terms(name) or name.isupper())
            is_whole = words(said[at]) and words(said[at + length - 1])
            if is_a_name and is_whole and _is_part(ledger, own):
                found.append(name)
                at += length - 1
                break
        at += 1
    return found


@remembered
def _is_part(ledger: Ledger, name: Words) -> bool:
    spelled = (spelling for spelling, _ in spellings(name, ledger) if spelling)
    return any(revenue_of(ledger, spelling) for spelling in spelled)


@remembered
def kept_whole(ledger: Ledger) -> frozenset[Words]:
    """The filing's names of several words, any of which the grammar might take for its own."""
    lines = [line for line in ledger.lines if line.is_current]
    titles = {words(part.title) for line in lines for part in line.printed}
    aliases = {alias for line in lines for part in line.parts for alias in part.aliases}
    names = titles | aliases | {short_name(line) for line in lines}
    # In "Gain on sale margin", the first word is no change.
    gains = {words(line.label) for line in lines if plain(line.label).startswith("gain on ")}
    return frozenset(
        said
        for said in names
        if len(said) > 1 and NAMES.of_a_change.isdisjoint(said[1:] if said in gains else said)
    )
