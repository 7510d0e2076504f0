"""Refuses a figure that the statements contradict, or that no company could have."""

from decimal import Decimal

from core.figures.index.lines import Line
from core.figures.ledger import Ledger
from core.figures.undecided import Ambiguous
from core.figures.values import Value
from core.formulas.describe import describe
from core.formulas.tree import Item
from core.text.wording import capital
from core.vocabulary.measures import MEASURES

# No lender charges more than this a year, so more interest means more debt than was found.
_HIGHEST_RATE = Decimal("0.5")
# Leases and pensions bear interest too, up to about this share of all liabilities.
_OTHER_INTEREST = Decimal("0.02")


def check_range(item: Item, value: Value) -> None:
    """Raises Ambiguous for a ratio outside its measure's `range`."""
    bounds = MEASURES[item.measure].range if item.measure else ()
    is_level = value.unit == "percent" and not value.signed
    if bounds and is_level and not bounds[0] <= value.amount <= bounds[1]:
        raise Ambiguous(
            f"{capital(describe(item))} comes out at {value.shown} ({value.working}), which is "
            "not believable. A row may have been misread, so check it in the filing."
        )


def check_debt(ledger: Ledger, rows: list[Line]) -> None:
    """Raises Ambiguous if the borrowings do not square with the liabilities or the interest."""
    sheet = ledger.faces["balance"]
    total = sheet.first("total_liabilities")
    if total is None:
        return
    spans = [span for span in total.cells if all(span in row.cells for row in rows)]
    debts = {span: sum(abs(row.cells[span].value) for row in rows) for span in spans}
    found = ", ".join(dict.fromkeys(f"“{row.label}”" for row in rows))
    if any(debt > abs(total.cells[span].value) for span, debt in debts.items()):
        raise Ambiguous(
            f"The borrowings on the balance sheet ({found}) come to more than its total "
            "liabilities, so total debt cannot be told."
        )
    if not any(debts.values()) or any(row.key == "deposits" for row in sheet.rows):
        return
    most = max(debts.values()) * _HIGHEST_RATE + total.size * _OTHER_INTEREST
    if _yearly_interest(ledger) > most:
        raise Ambiguous(
            f"The interest expense is too large for the borrowings that were found ({found}). "
            "The balance sheet may have others under another name, so total debt cannot be told."
        )


def _yearly_interest(ledger: Ledger) -> Decimal:
    row, span = ledger.faces["income"].first("interest_expense"), ledger.calendar.latest
    if row is None or span not in row.cells or not span.quarters:
        return Decimal(0)
    return abs(row.cells[span].value) * 4 / span.quarters
