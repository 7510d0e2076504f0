"""What the free words of a claim refer to in a filing."""

import re

from core.figures.ledger import Ledger, remembered
from core.figures.measures import MEASURES, by_phrase
from core.figures.resolve.sources import name_words, revenue_of
from core.figures.resolve.spellings import is_in_text
from core.figures.tree import Item
from core.figures.words import NAMES, Words, words

_LONGEST_PART = 4


def may_be_disclosed(item: Item, ledger: Ledger) -> bool:
    """Whether a reader might find the figure that no line matched."""
    said = [word for word in re.findall(r"[^\W_]{3,}", item.name) if not is_company(word, ledger)]
    known = {
        word: is_in_text(word.lower().removesuffix("s"), ledger)
        or any(each in ledger.by_word for each in words(word))
        for word in said
    }
    if any(not found for word, found in known.items() if word.istitle() and len(word) > 3):
        return False
    if said:
        return any(known.values()) or all(word.isupper() for word in said)
    phrases = MEASURES[item.measure].phrases if item.measure else []
    return not phrases or any(is_in_text(phrase.lower(), ledger) for phrase in phrases)


def is_company(text: str, ledger: Ledger) -> bool:
    return set(words(text)) <= ledger.company | {"company", "we"}


def is_stranger(text: str, ledger: Ledger) -> bool:
    """Whether the text names someone or something that is neither the company nor a part of it."""
    for found in re.finditer(r"\b[A-Z][\w&]+(['’]s)?", text):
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
        is_proper = word in ledger.document.text and word.lower() not in ledger.document.text
        if is_proper and found.start() == 0:
            return True
    return False


def parts_mentioned(text: str, ledger: Ledger) -> list[str]:
    """The parts of the company, with a revenue of their own, that the text names."""
    said, found, at = re.findall(r"[\w&.]+", text), [], 0
    while at < len(said):
        for length in range(min(_LONGEST_PART, len(said) - at), 0, -1):
            name = " ".join(said[at : at + length])
            own = tuple(word for word in name_words(name) if word not in ledger.company)
            if own and words(said[at]) and words(said[at + length - 1]) and revenue_of(ledger, own):
                found.append(name)
                at += length - 1
                break
        at += 1
    return found


@remembered
def kept_whole(ledger: Ledger) -> frozenset[Words]:
    """The filing's names of several words, any of which the grammar might take for its own."""
    lines = [line for line in ledger.lines if line.is_current]
    titles = {words(part.title) for line in lines for part in line.printed}
    aliases = {alias for line in lines for part in line.parts for alias in part.aliases}
    return frozenset(
        said for said in titles | aliases if len(said) > 1 and NAMES.of_a_change.isdisjoint(said)
    )
