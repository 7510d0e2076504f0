"""How well the words of a name fit a line."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from core.figures.index.lines import Part
from core.text.abbreviations import initials
from core.vocabulary.names import NAMES, Words, plain, telling, words

_MOST_LEFT_OUT = 4
_LONGEST_ACRONYM = 4
_AND_OTHER = re.compile(r"(?i)(?:and|&) other\b")
_IN_UNITS = re.compile(r"(?i)\([a-z ]*(?:hours|days|miles|feet|tons)[a-z ]*\)")
_LIST = re.compile(r"(?i) and |[,&/]")
# "Energy generation and storage" is energy generation, and energy storage.
_TWO_OF_A_KIND = re.compile(r"(?i)\w+ \w+ (?:and|&) \w+(?: segment| revenues?)*$")
_TRAILING = re.compile(
    r"(?i)\s*\([^)]*\)| (?:net )?(?:segment|revenues?|sales|expenses?)\b(?= *$| *\()"
)


class Fit(NamedTuple):
    """Lower is better, field by field."""

    shortened: int
    """Parts that the name gives only some words of, as "Energy" for "Energy and storage"."""
    inside: bool
    """Whether the line is in some segment's own table, and the name does not say which."""
    slack: bool
    """Whether the name or the line has a word, such as "global", that the other does without."""
    unsaid: int
    """Parts that it does not mention."""
    from_context: bool
    """Whether some of its words are only in the caption or headings."""

    @property
    def closeness(self) -> tuple[int, bool]:
        return self.shortened, self.inside


EXACT = Fit(0, False, False, 0, False)


def fit(
    name: Words, parts: Sequence[Part], context: Callable[[], frozenset[str]], *, loose: bool
) -> Fit | None:
    """How a name fits a line's parts, if it does. `loose` lets it be shortened, as segments are."""
    left = set(name)
    unrelated = [part for part in parts if _is_unrelated(part, name)]
    if any(part.required for part in unrelated) or (parts and len(unrelated) == len(parts)):
        return None
    shortened = unsaid = 0
    slack = False
    pending: list[Part] = []
    for part in parts:
        used = max((_whole(alias, name) for alias in part.aliases), key=len)
        used = used or left & acronyms(part.title)[0]
        if used and (used & left or not part.required):
            left -= used
            aliases = [set(alias) for alias in part.aliases]
            slack |= used not in aliases and any(used < alias for alias in aliases)
        else:
            pending.append(part)
    for part in pending:
        used = max((_shortened(alias, left, part.title, loose) for alias in part.aliases), key=len)
        if used := used or left & acronyms(part.title)[1]:
            left -= used
            shortened += 1
        elif part.required or NAMES.qualifiers.intersection(part.aliases[0]):
            return None
        else:
            unsaid += 1
    if parts and unsaid == len(parts):
        return None
    if left and (left & NAMES.qualifiers or not left <= context()):
        return None
    slack = slack or bool(left & NAMES.implied)
    return Fit(shortened, False, slack, unsaid, bool(left - NAMES.implied))


@lru_cache(maxsize=16384)
def _is_unrelated(part: Part, name: Words) -> bool:
    """A quick test: no word of the name is, or could be short for, any of the part's."""
    starts = {word[0] for word in name if len(word) <= _LONGEST_ACRONYM or len(name) == 1}
    return (
        part.words.isdisjoint(name)
        and not any(
            (alias[0][0] in starts and len(alias) > 1)
            or (len(alias) == 1 and alias[0][0] == name[0][0])
            for alias in part.aliases
        )
        and acronyms(part.title)[0].isdisjoint(name)
    )


def _whole(alias: Words, name: Words) -> set[str]:
    """The words of the name that say all of the alias."""
    said = set(name)
    if said.issuperset(alias):
        return set(alias)
    if len(alias) > 1 and "".join(alias) in said:
        return {"".join(alias)}
    if len(alias) > 2 and initials(alias) in said - NAMES.never_initials:
        return {initials(alias)}
    if alias == ("".join(name),) or (len(name) > 2 and alias == (initials(name),)):
        return said
    for short in said.difference(alias) if len(alias) > 2 else ():
        for start in range(len(alias) - len(short) + 1) if len(short) > 1 else ():
            rest = {*alias[:start], *alias[start + len(short) :]}
            if rest and rest <= said and initials(alias[start : start + len(short)]) == short:
                return {short, *rest}
    firm = set(alias) - NAMES.soft
    return said & set(alias) if firm and firm <= said else set()


def _shortened(alias: Words, said: set[str], title: str, loose: bool) -> set[str]:
    """The words of the name that say enough of the alias."""
    used = said.intersection(alias)
    if used <= NAMES.soft | {"other"}:
        return set()
    dropped = set(alias) - used
    if _AND_OTHER.search(title) and alias[0] in used:
        dropped.discard("other")
    if not loose and ("per" in used or _IN_UNITS.search(title)):
        dropped.discard("average")
    is_list = bool(_LIST.search(title))
    if used & NAMES.places:
        is_elsewhere = is_list and used <= NAMES.places
    else:
        is_elsewhere = bool(dropped & NAMES.places)
    if is_elsewhere or dropped & NAMES.never_dropped or len(dropped) > _MOST_LEFT_OUT:
        return set()
    fits = _is_a_run(alias, used, title) if loose else _keeps_meaning(alias, used, dropped, title)
    return used if fits else set()


def _is_a_run(alias: Words, used: set[str], title: str) -> bool:
    """Whether no word is skipped: "Baby Care" is something else than "Baby and Family Care"."""
    firm = [word for word in alias if word in used or word not in NAMES.soft]
    is_end = set(firm[-len(used) :]) == used and not _LIST.search(title)
    # "Meal and hulls" is "Soybean meal and hulls".
    is_end |= len(firm) == 3 and used == set(firm[1:]) and bool(_TWO_OF_A_KIND.match(title))
    is_second = used == {alias[0], alias[-1]} and bool(_TWO_OF_A_KIND.match(title))
    return is_end or is_second or set(firm[: len(used)]) == used


def _keeps_meaning(alias: Words, used: set[str], dropped: set[str], title: str) -> bool:
    """A label keeps its meaning with its last noun, as in "dwell" for "terminal dwell time"."""
    dropped = dropped - NAMES.soft - NAMES.counted
    if _LIST.search(title):
        return not dropped or (
            len(used) > 1 and used == set(telling(words(title.rpartition(" and ")[0])))
        )
    head = next((word for word in reversed(alias) if word not in NAMES.soft), "")
    is_distinct = len(used) > 1 or (
        head not in NAMES.plain_nouns
        and bool(_IN_UNITS.search(title) or NAMES.counted.intersection(alias))
    )
    return head in used and (not dropped or (len(dropped) == 1 and is_distinct))


@lru_cache(maxsize=16384)
def acronyms(title: str) -> tuple[frozenset[str], frozenset[str]]:
    """A title's initials, and those of its first three words or more."""
    bare = _TRAILING.sub("", title.removeprefix("Total "))
    said = words(bare)
    whole = {
        initials(each)
        for each in (said, words(title), telling(said), tuple(plain(bare).split()))
        if len(each) > 1
    }
    begun = {initials(said[:length]) for length in range(3, len(said))}
    return frozenset(whole - NAMES.never_initials), frozenset(begun - NAMES.never_initials)
