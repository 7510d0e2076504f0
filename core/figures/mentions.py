"""What the free words of a claim refer to in a filing."""

import re

from core.claims.companies import Company
from core.claims.grammar.lexicon import listed
from core.figures.index.segments import company_words
from core.figures.ledger import Ledger, ledger_of, remembered
from core.figures.resolve.sources import name_words, revenue_of
from core.figures.resolve.spellings import is_in_text, spellings
from core.filings.document import Document, SectionKind
from core.formulas.tree import Item
from core.text.numbers import SCALE_WORD
from core.text.units import SYMBOLS
from core.vocabulary.measures import MEASURES, by_phrase
from core.vocabulary.names import NAMES, Words, words

_LONGEST_PART = 4
_MOST_PASSAGES = 2000
_FIGURE = re.compile(rf"[{SYMBOLS}]\s?[0-9]|[0-9]\s?(?:%|percent|{SCALE_WORD})|[0-9],[0-9]{{3}}")


def may_be_disclosed(item: Item, document: Document) -> bool:
    """Whether a reader might find the figure that no line matched."""
    company, ledger = company_words(document), ledger_of(document)
    said = [
        word for word in re.findall(r"[^\W_]{3,}", item.name) if not set(words(word)) <= company
    ]
    phrases = [words(phrase) for phrase in MEASURES[item.measure].phrases] if item.measure else [()]
    if ledger is None or not ledger.statements[SectionKind.INCOME_STATEMENT]:
        # With no accounts in it, only a passage that has a figure and all the words could tell.
        name = set(name_words(" ".join(said)))
        texts = (document.quote(passage) for passage in document.passages[:_MOST_PASSAGES])
        found = (set(words(text)) for text in texts if _FIGURE.search(text))
        return any(
            name <= text and any(text.issuperset(each) for each in phrases) for text in found
        )
    known = {
        word: is_in_text(word.lower().removesuffix("s"), ledger)
        or not ledger.by_word.keys().isdisjoint(words(word))
        for word in said
    }
    if any(not found for word, found in known.items() if word.istitle() and len(word) > 3):
        return False
    return not said or any(known.values()) or all(word.isupper() for word in said)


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
            or any(each in ledger.by_word for each in said)
        ):
            continue
        if found[1] or (word.isupper() and len(word) > 2 and found.start() == 0):
            return True
        if found.start() == 0 and _is_proper(word, ledger.document.text):
            return True
    return False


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
            if own and words(said[at]) and words(said[at + length - 1]) and _is_part(own, ledger):
                found.append(name)
                at += length - 1
                break
        at += 1
    return found


def _is_part(name: Words, ledger: Ledger) -> bool:
    spelled = (spelling for spelling, _ in spellings(name, ledger) if spelling)
    return any(revenue_of(ledger, spelling) for spelling in spelled)


@remembered
def kept_whole(ledger: Ledger) -> frozenset[Words]:
    """The filing's names of several words, any of which the grammar might take for its own."""
    lines = [line for line in ledger.lines if line.is_current]
    titles = {words(part.title) for line in lines for part in line.printed}
    aliases = {alias for line in lines for part in line.parts for alias in part.aliases}
    return frozenset(
        said for said in titles | aliases if len(said) > 1 and NAMES.of_a_change.isdisjoint(said)
    )
