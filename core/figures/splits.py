"""Stock splits, told from the counts of shares that two reports print.

A split restates a report's count for a year ago along with today's, so the count in the report
before falls outside the two. After buybacks, a new issue or a merger it lies between them.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from core.figures.ledger import Ledger
from core.figures.spans import Span

Amount = Callable[[Ledger, str, Span], Decimal | None]
"""A standard measure, as one report prints it."""

_FORWARD = [Decimal(n) for n in (*range(2, 11), 12, 15, 20, 25, 30, 40, 50, 100, "1.25", "1.5")]
_USUAL = (*_FORWARD, *(1 / each for each in _FORWARD))
# The smallest usual split is five for four.
_DRIFT = Decimal("1.15")
_NEAR = Decimal("1.04")


def split_between(
    later: Ledger, earlier: Ledger, year_before: Ledger | None, amount: Amount
) -> Decimal | None:
    """How many of the later report's shares one of the earlier one's became. None if in doubt.

    `year_before` is the report that first gave the later one's comparative period.
    """
    for count in (_printed, _implied):
        now, then = (count(one, one.calendar.latest, amount) for one in (later, earlier))
        if not (now and then):
            continue
        ago = count(later, later.calendar.latest.earlier(4), amount)
        low, high = sorted((now, ago or now))
        if low / _DRIFT < then < high * _DRIFT:
            return Decimal(1)
        if not ago or later.calendar.quarters_since(earlier.calendar.end) > 4:
            continue
        fitting = [each for each in _USUAL if low / _NEAR < then * each < high * _NEAR]
        is_alike = year_before and year_before.calendar.latest == later.calendar.latest
        if is_alike and year_before and (was := count(year_before, later.calendar.latest, amount)):
            fitting = [n for n in (Decimal(1), *fitting) if 1 / _NEAR < ago / was / n < _NEAR]
        elif high > low * _DRIFT:
            continue
        if len(fitting) == 1:
            return fitting[0]
    return None


def count_of(ledger: Ledger, span: Span, amount: Amount) -> Decimal | None:
    """As printed, or else as earnings per share imply."""
    return _printed(ledger, span, amount) or _implied(ledger, span, amount)


def split_name(shares: Decimal) -> str:
    """As in "10-for-1"."""
    ratio = Fraction(shares).limit_denominator(10_000)
    return f"{ratio.numerator}-for-{ratio.denominator}"


def _printed(ledger: Ledger, span: Span, amount: Amount) -> Decimal | None:
    return amount(ledger, "diluted_shares", span)


def _implied(ledger: Ledger, span: Span, amount: Amount) -> Decimal | None:
    income, each = (amount(ledger, measure, span) for measure in ("net_income", "eps"))
    return abs(income / each) if income and each else None
