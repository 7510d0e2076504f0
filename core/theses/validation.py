"""What every thesis must satisfy, however it was written."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from core.errors import BadInput
from core.text.units import SYMBOLS
from core.theses.ids import clean_id, clean_ticker
from core.theses.thesis import Claim, Levels, Thesis

# Each claim is a Slack message, and its text has to fit one block.
MAX_CLAIMS = 100
MAX_FALSIFIERS = 20
MAX_TEXT = 2000
MAX_GROUPS = 20
MAX_MEMBERS = 20

_PRICE = re.compile(rf"[{SYMBOLS}]?\s*(\d{{1,3}}(?:,\d{{3}})+|\d+)(\.\d+)?")


def new_thesis(
    ticker: str,
    claims: tuple[Claim, ...],
    title: str | None = None,
    levels: Levels | None = None,
    thesis_id: str | None = None,
    groups: Mapping[str, Sequence[str]] | None = None,
) -> Thesis:
    """A checked thesis, of claims and triggers. They may still lack ids, which saving gives."""
    ticker = clean_ticker(ticker)
    check_count(len(claims))
    for noun, is_trigger in (("Claim", False), ("Trigger", True)):
        for number, claim in enumerate((c for c in claims if c.is_trigger == is_trigger), 1):
            _check_claim(claim, f"{noun} {number}" + (f" ({claim.id})" if claim.id else ""))
    for claim_id, uses in Counter(claim.id.lower() for claim in claims if claim.id).items():
        if uses > 1:
            raise BadInput(f"Two claims or triggers have the id “{claim_id}”. Give each its own.")
    if title and len(title) > MAX_TEXT:
        raise BadInput(f"The title is over {MAX_TEXT:,} characters long. Shorten it.")
    return Thesis(
        id=clean_id(thesis_id or ticker).lower(),
        ticker=ticker,
        title=title or ticker,
        claims=(),
        levels=None if levels == Levels() else levels,
        groups=clean_groups(groups or {}),
    ).with_lines(claims)


def check_count(claims: int) -> None:
    if not claims:
        raise BadInput("The thesis has no claims and no triggers. Write at least one.")
    if claims > MAX_CLAIMS:
        raise BadInput(f"The thesis has {claims:,} claims and triggers. Keep it to {MAX_CLAIMS}.")


def read_price(text: str, name: str) -> float:
    match = _PRICE.fullmatch(text.strip())
    price = float(match[1].replace(",", "") + (match[2] or "")) if match else 0
    if not 0 < price < math.inf:
        raise BadInput(f"The {name} level “{text[:40]}” is not a price. Write it like 180.50.")
    return price


def warnings(thesis: Thesis) -> list[str]:
    return [
        f"“{claim.text}” has no falsifier, so no filing can invalidate it."
        for claim in thesis.claims
        if not (claim.falsifiers or thesis.triggers)
    ]


def clean_groups(groups: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    if len(groups) > MAX_GROUPS:
        raise BadInput(f"The thesis has {len(groups):,} groups. Keep it to {MAX_GROUPS}.")
    for name, tickers in groups.items():
        if not (0 < len(name) <= 64 and 0 < len(tickers) <= MAX_MEMBERS):
            raise BadInput(
                f"The group “{name[:64]}” needs a short name and 1 to {MAX_MEMBERS} tickers. "
                "Write it like `rivals: [MSFT, GOOGL]`."
            )
    return {name: tuple(dict.fromkeys(map(clean_ticker, all_))) for name, all_ in groups.items()}


def _check_claim(claim: Claim, where: str) -> None:
    if claim.id:
        clean_id(claim.id)
    if len(claim.falsifiers) > MAX_FALSIFIERS:
        raise BadInput(f"{where} has over {MAX_FALSIFIERS} falsifiers. Split it.")
    for text, test in [(claim.text, claim.test), *((f.text, f.test) for f in claim.falsifiers)]:
        if not text:
            part = " or one of its falsifiers" if claim.falsifiers else ""
            raise BadInput(f"{where}{part} is empty. Write it or remove it.")
        if max(len(text), len(test or "")) > MAX_TEXT:
            raise BadInput(f"{where} has a line of over {MAX_TEXT:,} characters. Shorten it.")
        if test:
            _check_formula(test, where)


def _check_formula(test: str, where: str) -> None:
    from core.formulas.parser import parse_test  # Listing theses should not load the grammar.

    try:
        parse_test(test)
    except BadInput as error:
        raise BadInput(f"{where} has a test that cannot be read. {error}") from None
