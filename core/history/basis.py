"""Whether two reports state their figures on one basis: no split or restatement lies between."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, pairwise, product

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


def is_recast(ledgers: Sequence[Ledger], oldest: Ledger, items: Sequence[Item]) -> bool:
    """Whether these lines may have been restated at some time after the `oldest` report.

    A restatement shows only where a report repeats a period, up to a year after the event. So
    `ledgers`, newest first, should reach a year to either side of the reports in question.
    """
    return any(
        later.calendar.end > oldest.calendar.end
        and later.calendar.quarters_since(earlier.calendar.end) <= 4
        and differ(later, earlier, items)
        for later, earlier in combinations(ledgers, 2)
    )


def differ(later: Ledger, earlier: Ledger, items: Sequence[Item]) -> bool:
    """Whether they give different figures for one of these lines, in the earlier one's period."""
    calendar = earlier.calendar
    back = later.calendar.quarters_since(calendar.end)
    for item, span in product(items, {calendar.latest, calendar.year_to_date()}):
        now, then = _amount(later, item, span.earlier(back)), _amount(earlier, item, span)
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
