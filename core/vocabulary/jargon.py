"""A desk's shorthand in plain words, for an embedding model that knows little of it."""

from functools import cache

from core.text.stems import terms
from core.vocabulary.tables import read_table


def spelled_out(text: str) -> str:
    """With plain words added for whatever jargon it uses."""
    stems = f" {' '.join(terms(text))} "
    meanings = dict.fromkeys(plain for term, plain in _jargon() if term in stems)
    return f"{text} ({'; '.join(meanings)})" if meanings else text


@cache
def _jargon() -> list[tuple[str, str]]:
    table = read_table("jargon.toml")
    return [
        (f" {' '.join(terms(term))} ", plain)
        for plain, listed in table.items()
        for term in listed.split(",")
    ]
