"""Lines about the share price, which must never be matched with a row of a filing."""

import re
from decimal import Decimal
from itertools import dropwhile, takewhile

from core.claims.grammar.tokens import Kind, Token, kinds_of

_LARGEST = 1_000_000
_ALWAYS = re.compile(
    r"(?:(?:company )?stock|(?:.+ )?(?:stock|shares?) price)(?: trades?| closes?)?"
)
# These name the price only beside one: "Shares shrink 2%" is about their count.
_WITH_A_PRICE = re.compile(r"(?:company ?)?(?:shares|price)? ?(?:trades?|closes?)?")


def price_subject(tokens: list[Token]) -> list[Token]:
    """The words that make the line one about the share price, if it is."""
    opening = dropwhile(lambda token: token.kind is Kind.FILLER and not _names(token), tokens)
    subject = list(takewhile(_names, opening))
    said = " ".join(re.sub(r"['’]s$", "", token.word) for token in subject)
    # "The company earns $5 a share" names a figure after its subject.
    rest = kinds_of(tokens[tokens.index(subject[-1]) + 1 :]) if subject else set()
    has_price = price_in(tokens) and not rest & {Kind.NOUN, Kind.PER_SHARE, Kind.IMPLIED}
    return (
        subject if _ALWAYS.fullmatch(said) or (has_price and _WITH_A_PRICE.fullmatch(said)) else []
    )


def _names(token: Token) -> bool:
    return token.kind is Kind.NOUN or token.word in ("stock", "share")


def price_in(tokens: list[Token]) -> Decimal | None:
    """The first amount that could be a share's price."""
    amounts = (token.number for token in tokens if token.kind is Kind.AMOUNT and token.number)
    return next((one.value for one in amounts if one.unit == "usd" and one.value < _LARGEST), None)
