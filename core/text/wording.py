"""Dates, lists and counts as prose has them."""

from collections.abc import Sequence
from datetime import date

from core.text.numbers import in_words


def day(when: date) -> str:
    return f"{when:%B} {when.day}, {when.year}"


def listed(things: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(things[:-1]), *things[-1:])))


def spelt(number: int) -> str:
    return in_words(number) if number else "no"


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else f"{noun}s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"


def counted(number: int, noun: str) -> str:
    return f"{spelt(number)} {plural(noun, number)}"


def share(some: int, total: int) -> str:
    """What goes before "of the four quarters"."""
    return {total: "each", 0: "none"}.get(some) or spelt(some)


def horizon(months: int) -> str:
    if months > 12 and not months % 12:
        return f"{months // 12} years"
    return f"{months} {plural('month', months)}"


def capital(text: str) -> str:
    """With a capital first, unless the word has a spelling of its own, as iPhone does."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def sentence(text: str) -> str:
    return capital(text) + ("" if text.rstrip('”")').endswith((".", "?", "!", "…")) else ".")


def lowered(name: str, formula: str) -> str:
    """A figure's name within a sentence: "revenue growth", but "Services revenue" and "EPS"."""
    first = name.partition(" ")[0]
    return (
        name[0].lower() + name[1:]
        if first.istitle() and f'"{first}' not in formula and "&" not in first
        else name
    )
