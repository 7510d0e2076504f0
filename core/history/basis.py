"""Whether two reports state their figures on one basis: no split or restatement lies between."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise, product

from core.figures.evaluate import Evaluator
from core.figures.ledger import Ledger, remembered
from core.figures.spans import Span
from core.figures.undecided import Undecided
from core.formulas.tree import Item

# The smallest usual split is five for four.
_SHARE_DRIFT = Decimal("1.15")
# Less than this is rounding, or a reclassification too small to show in a chart.
_RESTATED = Decimal("0.005")


def same_shares(ledgers: Sequence[Ledger]) -> bool:
    """Whether it is plain that no split lies between the first of these reports and the last.

    A split restates a report's count of shares for a year ago along with today's, so the count in
    the report before falls outside the two. After buybacks or a new issue it lies between them.
    """
    if len(ledgers) < 2:
        return True
    if not (_shares(ledgers[0], 0) and _shares(ledgers[-1], 0)):
        return False
    counts = [(now, _shares(one, 4) or now) for one in ledgers if (now := _shares(one, 0))]
    return all(
        min(later) / _SHARE_DRIFT < earlier < max(later) * _SHARE_DRIFT
        for later, (earlier, _) in pairwise(counts)
    )


def restates(later: Ledger, earlier: Iterable[Ledger | None], items: Sequence[Item]) -> bool:
    """Whether a report changes these lines of any of the last year's, given newest first."""
    for ledger in filter(None, earlier):
        back = later.calendar.quarters_since(ledger.calendar.end)
        if back > 4:
            break
        for item, span in product(items, {ledger.calendar.latest, ledger.calendar.year_to_date()}):
            now, then = _amount(later, item, span.earlier(back)), _amount(ledger, item, span)
            if now is not None and then is not None and abs(now - then) > _RESTATED * abs(then):
                return True
    return False


@remembered
def _shares(ledger: Ledger, back: int) -> Decimal | None:
    """As printed, or else as earnings per share imply."""
    span = ledger.calendar.latest.earlier(back)
    if count := _amount(ledger, Item("diluted_shares"), span):
        return count
    income, each = (_amount(ledger, Item(key), span) for key in ("net_income", "eps"))
    return abs(income / each) if income and each else None


@remembered
def _amount(ledger: Ledger, item: Item, span: Span) -> Decimal | None:
    with suppress(Undecided, ArithmeticError):
        return Evaluator(ledger).value(item, span).amount
    return None
