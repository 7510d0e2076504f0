"""How well the words of a name fit a line."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.figures.lines import Part
from core.figures.words import NAMES, Words

_MOST_LEFT_OUT = 4


class Fit(NamedTuple):
    """Lower is better, field by field."""

    shortened: int
    """Parts that the name gives only some words of, as "Energy" for "Energy and storage"."""
    unsaid: int
    """Parts that it does not mention."""
    from_context: bool
    """Whether some of its words are only in the caption or headings."""


EXACT = Fit(0, 0, False)


def fit(
    name: Words, parts: Sequence[Part], context: Callable[[], frozenset[str]], *, loose: bool
) -> Fit | None:
    """`loose` lets a name be shortened as people shorten segments, which labels may not be."""
    left = set(name)
    shortened = unsaid = 0
    pending: list[Part] = []
    for part in parts:
        used = max((_whole(alias, name) for alias in part.aliases), key=len)
        if used and (used & left or not part.required):
            left -= used
        else:
            pending.append(part)
    for part in pending:
        used = max((_shortened(alias, left, part.title, loose) for alias in part.aliases), key=len)
        if used:
            left -= used
            shortened += 1
        elif part.required or any(NAMES.qualifiers & set(alias) for alias in part.aliases[:1]):
            return None
        else:
            unsaid += 1
    if parts and unsaid == len(parts):
        return None
    if left and (left & NAMES.qualifiers or not left <= context()):
        return None
    return Fit(shortened, unsaid, bool(left))


def _whole(alias: Words, name: Words) -> set[str]:
    """The words of the name that say all of the alias."""
    said = set(name)
    if said.issuperset(alias):
        return set(alias)
    if len(alias) > 1:
        for short in ("".join(alias), _initials(alias)):
            if short in said and short not in NAMES.never_initials:
                return {short}
    elif len(name) > 1 and alias[0] in ("".join(name), _initials(name) if len(name) > 2 else ""):
        return said
    firm = set(alias) - NAMES.soft
    return said & set(alias) if firm and firm <= said else set()


def _shortened(alias: Words, said: set[str], title: str, loose: bool) -> set[str]:
    used = said.intersection(alias)
    dropped = set(alias) - used
    if (
        not used
        or used <= NAMES.soft
        or dropped & NAMES.never_dropped
        or len(dropped) > _MOST_LEFT_OUT
    ):
        return set()
    is_list = any(mark in title for mark in (" and ", " And ", ",", "&", "/"))
    if not loose:
        return (
            used if len(used) > len(dropped) == 1 and alias[-1] in used and not is_list else set()
        )
    return used if alias[0] in used or (alias[-1] in used and not is_list) else set()


def _initials(said: Words) -> str:
    return "".join(word[0] for word in said)
