"""Names that a claim turns on and the filing never uses."""

import re
from collections.abc import Iterator, Sequence

from core.filings.document import Document
from core.text.stems import terms
from core.vocabulary.topics import vocabulary

_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b(?: [A-Z][a-z]+\b)*")
# A capital that does not begin a sentence. Initials are left out: a filing may spell them out.
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]{3,}\b")


def unmentioned(document: Document, sentences: Sequence[str]) -> list[str]:
    """Each in full, if the filing lacks any word of it."""
    names = [name for one in sentences if not one.istitle() for name in _names(one)]
    text = document.text.casefold() if names else ""

    def is_used(word: str) -> bool:
        return word.casefold() in text or any(stem in text for stem in terms(word) or [""])

    return list(dict.fromkeys(name for name, words in names if not all(map(is_used, words))))


def _names(sentence: str) -> Iterator[tuple[str, list[str]]]:
    for run in _CAPITALISED.finditer(sentence):
        if words := _NAME.findall(sentence[max(0, run.start() - 2) : run.end()]):
            first, _, rest = run[0].partition(" ")
            only_opens = first != words[0] and vocabulary().filler.issuperset(terms(first))
            yield rest if only_opens else run[0], words
