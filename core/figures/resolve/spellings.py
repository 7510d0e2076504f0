"""Other ways to say a name, from the filing's own abbreviations and from common stand-ins."""

import re
from collections.abc import Iterator

from core.figures.ledger import Ledger, remembered
from core.figures.resolve.sources import is_within, revenue_of
from core.text.abbreviations import abbreviations
from core.vocabulary.names import NAMES, Words, telling, words

_SHORTEST_CLIP = 3


def spellings(name: Words, ledger: Ledger) -> Iterator[tuple[Words, bool]]:
    """Ways to say a name, less the company's own, each with whether it assumes something."""
    own = without_company(name, ledger)
    for at in range(1, len(own)):
        # "Data Center compute" is the row "Compute", where that is among those of "Data Center".
        for outer, inner in ((own[:at], own[at:]), (own[at:], own[:at])):
            if is_within(ledger, outer, inner):
                yield inner, False
    if own != name and (own or NAMES.generic.issuperset(name)):
        yield name, False
    if own or not name or not NAMES.generic.issuperset(name):
        yield own, False
    if "including" in own and revenue_of(ledger, own[own.index("including") + 1 :]):
        # A reported figure includes every line of revenue anyway.
        yield own[: own.index("including")], False
    for at, word in enumerate(own):
        for longer in _written_out(ledger, word):
            yield (*own[:at], *longer, *own[at + 1 :]), len(longer) == 1
        for said, others in NAMES.stand_ins.items():
            for other in others if own[at : at + len(said)] == said else ():
                yield (*own[:at], *other, *own[at + len(said) :]), True


def without_company(name: Words, ledger: Ledger) -> Words:
    """Some of the company's name is all of it only if that is no everyday word: "Wells"."""
    full = [
        word for word in telling(words(ledger.document.company or "")) if word in ledger.company
    ]
    said = set(full).intersection(name)
    if said and said != set(full):
        is_everyday = any(
            word in ledger.part_words or f" {word} " in ledger.document.text for word in said
        )
        if full[0] not in said or is_everyday:
            return name
    return tuple(word for word in name if word not in ledger.company)


def is_in_text(word: str, ledger: Ledger) -> bool:
    return re.search(rf"{re.escape(word)}(?:e?s)?\b", ledger.lowered) is not None


@remembered
def _written_out(ledger: Ledger, word: str) -> list[Words]:
    """What the filing says that an abbreviation stands for, or the one word that it is cut from."""
    found = [defined] if (defined := _definitions(ledger).get(word)) else []
    if len(word) >= _SHORTEST_CLIP and word not in ledger.by_word:
        whole = [
            each for each in ledger.by_word if each.startswith(word) and len(each) > len(word) + 2
        ]
        if len(whole) == 1 and not is_in_text(word, ledger):
            found.append((whole[0],))
    return found


@remembered
def _definitions(ledger: Ledger) -> dict[str, Words]:
    """The words that each of the filing's own abbreviations stands for."""
    defined = abbreviations(ledger.document.text)
    return {"".join(words(short)): telling(words(name)) for short, name in defined.items()}
