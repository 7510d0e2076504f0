"""Abbreviations: those that a filing defines, and those that an analyst makes up for its rows."""

import re
from collections import Counter

Words = tuple[str, ...]

_DEFINITION = re.compile(r"\((?:the |or )?[“\"]?([A-Z][A-Za-z&]{0,5}[A-Z])s?[”\"]?\)")
_WORD = re.compile(r"[^\W\d_]+")
_REACH = 90  # Characters before the bracket in which the full name must lie.
_GUESSES = 3
_JOINING = frozenset({"of", "and", "the", "for", "on", "in", "to", "per", "s"})


def abbreviations(text: str) -> dict[str, str]:
    """Each abbreviation, and the name that it stands for: Safe Kettles Act (“SKA”)."""
    defined: dict[str, str] = {}
    for found in _DEFINITION.finditer(text):
        if found[1] not in defined:
            before = text[max(0, found.start() - _REACH) : found.start()].rpartition("\n")[2]
            if name := _spelled_by(found[1], before) or _cut_from(found[1], before):
                defined[found[1]] = name
    return defined


def initials(words: Words) -> str:
    return "".join(word[0] for word in words)


def by_initials(short: str, labels: Counter[Words]) -> tuple[Words, ...]:
    """The commonest labels with these initials. Three or more may leave out the last words."""
    letters = short.replace("&", "")
    found = (
        label[: len(letters)]
        for label, _ in labels.most_common()
        if initials(label).startswith(letters) and (len(letters) > 2 or len(label) == len(letters))
    )
    return tuple(dict.fromkeys(found))[:_GUESSES]


def by_prefix(short: str, labels: Counter[Words]) -> tuple[Words, ...]:
    """The words of labels that this is the start of, as "vol" is of "volume"."""
    words = (word for label, _ in labels.most_common() for word in label)
    return tuple(dict.fromkeys((word,) for word in words if word.startswith(short)))[:_GUESSES]


def _cut_from(short: str, before: str) -> str | None:
    """The fewest last words that have its letters in order, as "Asia Pacific" has APAC's."""
    wanted = short.replace("&", "").lower()
    for word in reversed(list(_WORD.finditer(before))[-len(wanted) :]):
        name = before[word.start() :].strip()
        letters = iter(name.lower())
        if name[0].lower() == wanted[0] and all(letter in letters for letter in wanted):
            return name
    return None


def _spelled_by(short: str, before: str) -> str | None:
    """The last words whose initials spell it, with at most one word to spare."""
    letters = [letter.lower() for letter in short if letter.isupper()]
    left, unused = list(letters), 0
    start = None
    for word in reversed(list(_WORD.finditer(before))):
        if word[0][0].lower() == left[-1]:
            left.pop()
            start = word.start()
            if not left:
                break
        elif word[0].lower() not in _JOINING:
            unused += 1
            if unused > 1:
                break
    # A segment's initials may start with the company's, which its name leaves out.
    complete = not left or (len(left) == 1 and len(letters) > 2)
    return before[start:].strip() if complete else None
