"""Tickers, and the ids of theses and claims."""

import re
import unicodedata
from collections.abc import Container, Sequence
from difflib import SequenceMatcher

from core.errors import BadInput
from core.theses.thesis import Claim

_TICKER = re.compile(r"[A-Z0-9]{1,10}([.\-][A-Z0-9]{1,4}){0,2}")
_ID = re.compile(r"\w[\w.\-]{0,63}")
_ID_WORDS = 5
# Above this share of matching characters, a claim is taken for a rewording of an old one.
_REWORDED = 0.6


def clean_ticker(text: str) -> str:
    ticker = text.strip().removeprefix("$").upper().replace("/", ".")
    if not ticker:
        raise BadInput("The ticker is missing. Write it like MSFT or BRK.B.")
    if not _TICKER.fullmatch(ticker):
        raise BadInput(f"“{text[:40]}” is not a ticker. Write it like MSFT or BRK.B.")
    return ticker


def ticker_key(ticker: str) -> str:
    """One spelling for BRK.B, brk-b and $BRK/B."""
    return re.sub(r"[./]", "-", ticker.strip().removeprefix("$").upper())


def clean_id(text: str) -> str:
    if not _ID.fullmatch(text.strip()):
        raise BadInput(
            f"“{text[:70]}” cannot be an id. Use up to 64 letters, digits, dots and hyphens."
        )
    return text.strip()


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub("['’]", "", text)).encode("ascii", "ignore")
    words = re.findall(r"[a-z0-9]+", plain.decode().lower())
    return "-".join(words[:_ID_WORDS])[:48].strip("-") or "claim"


def unused(wanted: str, taken: Container[str]) -> str:
    candidate, number = wanted, 1
    while candidate in taken:
        number += 1
        candidate = f"{wanted}-{number}"
    return candidate


def _may_be_one(old: str, new: str) -> bool:
    """However alike they read, lines about different figures are different lines."""
    from core.vocabulary.measures import measures_in  # `list` and `show` start faster without it.
    from core.vocabulary.names import words

    before, after = (set(measures_in(words(text))) for text in (old, new))
    return not (before and after) or bool(before & after)


def identify(claims: Sequence[Claim], previous: Sequence[Claim] = ()) -> tuple[Claim, ...]:
    """Give an id to each claim that has none: the one it had before, or one from its text."""
    ids = {place: claim.id for place, claim in enumerate(claims) if claim.id}
    pairs = [
        (SequenceMatcher(None, old.text.lower(), new.text.lower()).ratio(), place, old.id)
        for place, new in enumerate(claims)
        if place not in ids
        for old in previous
        if old.is_trigger == new.is_trigger and _may_be_one(old.text, new.text)
    ]
    for likeness, place, old_id in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _REWORDED and place not in ids and old_id not in ids.values():
            ids[place] = old_id
    for place, claim in enumerate(claims):
        if place not in ids:
            ids[place] = unused(slug(claim.text), set(ids.values()))
    return tuple(claim.but(id=ids[place]) for place, claim in enumerate(claims))
