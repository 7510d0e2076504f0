"""The largest customer's share of revenue, which filings give only customer by customer."""

import re

from core.figures.index.lines import Line
from core.figures.ledger import Ledger
from core.figures.spans import Span

_ONE_CUSTOMER = re.compile(
    r"(?i)\b(?:customer|distributor|client) ?(?:[A-H1-9]|One|Two|Three)(?:\b|Member)"
)
_OF_REVENUE = re.compile(r"(?i)revenue|sales")


def largest_customer(ledger: Ledger, quarters: int) -> Line | None:
    span = Span(0, quarters)
    lines = [
        line for line in ledger.lines if span in line.cells and _is_share_of_revenue(line, ledger)
    ]
    return max(lines, key=lambda line: line.cells[span].value, default=None)


def _is_share_of_revenue(line: Line, ledger: Ledger) -> bool:
    if line.first.unit != "percent" or line.change:
        return False
    members = [member.rpartition(":")[2] for member in line.first.dimensions.values()]
    if line.tagged:
        return any(map(_ONE_CUSTOMER.search, members)) and any(map(_OF_REVENUE.search, members))
    context = ledger.context(line)
    is_of_revenue = _OF_REVENUE.search(line.label) or (
        "revenue" in context and "receivable" not in context
    )
    return bool(_ONE_CUSTOMER.search(line.label) and is_of_revenue)
