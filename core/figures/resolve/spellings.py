"""Other ways to say a name, from the filing's own abbreviations and from common stand-ins."""

import re
from collections.abc import Iterator

from core.figures.ledger import Ledger, remembered
from core.figures.resolve.sources import is_within, revenue_of
from core.vocabulary.names import NAMES, Words, telling, words

_LONGEST_NAME = 7
_SHORTEST_CLIP = 3
_DEFINITION = re.compile(r"\((?:the |or )?[“\"]?([A-Z][A-Za-z&]{0,5}[A-Z])s?[”\"]?\)")


def spellings(name: Words, ledger: Ledger) -> Iterator[tuple[Words, bool]]:
    """Each with whether it assumes something. The company's own name is no part of it."""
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
        for longer in _written_out(word, ledger):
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


def _written_out(word: str, ledger: Ledger) -> Iterator[Words]:
    """What the filing says that an abbreviation stands for, or the one word that it is cut from."""
    if len(word) <= _LONGEST_NAME and word.isalpha():
        for text in _definitions(ledger).get(word, ())[:2]:
            before = words(text)
            for length in range(min(len(before), len(word) + 2), 0, -1):
                longer = before[-length:]
                letters = iter("".join(longer))
                if longer[0][0] in word[:2] and all(letter in letters for letter in word[1:]):
                    yield telling(longer)
    if len(word) >= _SHORTEST_CLIP and word not in ledger.by_word:
        whole = [
            each for each in ledger.by_word if each.startswith(word) and len(each) > len(word) + 2
        ]
        if len(whole) == 1 and not is_in_text(word, ledger):
            yield (whole[0],)


@remembered
def _definitions(ledger: Ledger) -> dict[str, list[str]]:
    """Each abbreviation in parentheses, with the text that comes before it."""
    found: dict[str, list[str]] = {}
    text = ledger.document.text
    for match in _DEFINITION.finditer(text):
        before = text[max(0, match.start() - 80) : match.start()].rpartition("\n")[2]
        found.setdefault("".join(words(match[1])), []).append(before)
    return found
