"""Price lines: read from their English, and tested on the last close."""

import re

from core.claims.companies import Company
from core.claims.price_lines import read_price
from core.figures.checks import Tested
from core.figures.mentions import company_in
from core.formulas.prices import uses_prices
from core.formulas.tree import Node
from core.history.valuation import run_on_closes
from core.theses.watch import LineKind
from core.verdicts.lines.outside import Setting, Source

# Under a claim on what the company charges, "price" alone is not the stock's.
_OTHER_PRICES = re.compile(r"(?i)\b(?:pric(?:es?|ing)|asps?|wti|brent|oil|gold|copper)\b")


def _read(text: str, setting: Setting) -> Node | None:
    own, outside, document = setting.own, setting.outside, setting.document
    is_of_the_stock = bool(own and own.test and uses_prices(own.test))
    is_bare = not re.search(r"(?i)\b(?:stock|shares?|clos\w+)\b", text)
    if own and not is_of_the_stock and is_bare and _OTHER_PRICES.search(own.text):
        text = re.sub(r"(?i)^(?:the )?price\b", "selling price", text)
    companies = outside.companies or (company_in(document) if document else ())
    if not companies and outside.market.ticker:
        companies = [Company(ticker=outside.market.ticker)]
    is_falsifier = setting.place is not None
    return read_price(text, companies, is_falsifier=is_falsifier, is_implied=is_of_the_stock)


def _test(test: Node, setting: Setting) -> Tested:
    return run_on_closes(test, setting.outside.market, setting.claim.id, setting.place)


PRICES = Source(LineKind.PRICE, _read, uses_prices, _test)
