"""Insiders' trades on the open market, from their Form 4s."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from core.events.roles import offices, own_names
from core.filings.citation import Citation, cite
from core.filings.document import Document
from core.filings.formats.ownership import TRANSACTION

_NOT_SHARES = re.compile(r"(?i)warrant|preferred|option|\bnotes?\b|debenture")


@dataclass(frozen=True)
class Trade:
    day: date
    owner: str
    roles: tuple[str, ...]
    is_sale: bool
    shares: Decimal
    price: Decimal
    """0 where the form gives none."""
    left: str
    """The holding after it, which tells two trades of one size apart."""
    citation: Citation


def trades_in(forms: Sequence[Document]) -> list[Trade]:
    """Each sale and purchase once, though an amendment or a fellow owner reports it again."""
    trades: dict[tuple[object, ...], Trade] = {}
    for form in sorted(forms, key=lambda one: one.form == "4/A"):
        if form.form == "4/A":
            # It may restate only some of a day's lines, and then the sum errs on the low side.
            amended = {(row["owner"], row["day"]) for row, _ in _rows(form)}
            trades = {k: t for k, t in trades.items() if (t.owner, str(t.day)) not in amended}
        for one in _trades(form):
            trades.setdefault((one.day, one.is_sale, one.shares, one.price, one.left), one)
    return sorted(trades.values(), key=lambda one: one.day)


def _rows(form: Document) -> Iterator[tuple[re.Match[str], Citation]]:
    for passage in form.passages:
        if row := TRANSACTION.fullmatch(form.quote(passage)):
            yield row, cite(form, passage)


def _trades(form: Document) -> Iterator[Trade]:
    own = own_names([form.company])
    for row, citation in _rows(form):
        if row["code"] in "SP" and not _NOT_SHARES.search(row["security"]):
            with suppress(ValueError):  # No such day.
                yield Trade(
                    day=date.fromisoformat(row["day"]),
                    owner=row["owner"],
                    roles=tuple(offices(row["title"], own))
                    + ("officer",) * ("officer" in row["title"]),
                    is_sale=row["code"] == "S",
                    shares=Decimal(row["shares"].replace(",", "")),
                    price=Decimal((row["price"] or "0").replace(",", "")),
                    left=row["left"],
                    citation=citation,
                )
