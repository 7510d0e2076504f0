"""What the rows of an income statement are, by their place in it and by what they add up to."""

import re
from decimal import Decimal
from itertools import pairwise, takewhile

from core.figures.index.face import Face, says, take_as, take_as_part
from core.figures.index.footing import Footing, adds_up
from core.figures.index.labels import BY_LABEL
from core.figures.index.lines import Line
from core.figures.index.shares import CONTINUING
from core.figures.index.titles import measure_in
from core.vocabulary.names import plain, words

# A lender's revenue before its interest expense is at most this many times what is left.
_MOST_GROSS = 4
_PROFITS = ("gross_profit", "operating_income", "pretax_income", "net_income")
_OVERHEADS = ("sga", "sales_and_marketing", "general_and_administrative")
_REVENUE = re.compile(r"\b(?:revenues?|sales)\b|^(?:total)?$")
_LENDERS_REVENUE = re.compile(r"\brevenues?\b|^(?:total |net )*(?:operating |banking )?income$")
_AFTER_LOSSES = re.compile(r"\b(?:after|less)\b|provision|impairment|credit loss")
_INVESTMENT_INCOME = re.compile(r"^(?:total|gross) (?:gross )?(?:investment |operating )?income$")
_OTHER_INCOME = re.compile(r"^total (?:other (?:operating )?|noninterest )income$")
_OTHER_EXPENSE = re.compile(r"^total (?:other |operating |noninterest )+expenses?$")
_FEES = "noninterest income"
_RENT = re.compile(r"^(?:rental|lease) income$")
_PREMIUMS = re.compile(r"^(?:net |insurance )?premiums(?: net)?$")
_TAX = re.compile(r"^(?!.*(?:before|after|net of|deferred|current)).*\btax(?:es)?\b")
_COST_OF = re.compile(r"^(?:total )?costs? of (?!funds|capital|borrow|financ|debt|risk)")
_OWNERS = re.compile(
    r"^(?:(?:net )?(?:profit|income|loss)[a-z ]* )?attributable to (?:the )?"
    r"(?:ordinary |equity )*(?:owners|holders|shareholders|stockholders|parent)"
)


def read_income_statement(face: Face) -> None:
    if not _read_lenders_revenue(face):
        _read_revenue(face)
        _read_cost_of_revenue(face)
    _read_owners_profit(face)
    _read_profit_before_preferred(face)
    _read_tax(face)
    for key in ("eps", "basic_eps"):
        _read_continuing([line for line in face.lines if line.key == key and not line.parts])


def _read_lenders_revenue(face: Face) -> bool:
    """A lender's revenue is its net interest income and its other income. False for others."""
    interest = face.first("net_interest_income")
    if interest is None:
        return False
    totals = takewhile(lambda row: not says(row, _AFTER_LOSSES), face.footing.over(interest))
    if named := [total for total in totals if _is_lenders_revenue(total, face)]:
        _make_total(face, named[-1])
        return True
    # Any company may have net interest income, but only a lender's stands above its profits.
    above = face.above(interest)
    if not face.first("noninterest_income") and any(map(_is_past_revenue, above)):
        return False
    fees = _named_below(face, interest, "noninterest_income", _OTHER_INCOME)
    both = [interest, *([fees] if fees else _listed_fees(face))]
    if _has_larger_sales(face, sum((row.size for row in both), Decimal(0))):
        return False
    if len(both) == 1:
        # Its other income cannot be told, and a fee that is tagged as revenue is not all of it.
        for row in face.wholes("revenue"):
            if not _is_plain_revenue(row):
                take_as_part(row, "revenue")
        return True
    _named_below(face, both[-1], "noninterest_expense", _OTHER_EXPENSE)
    total = next((row for row in face.rows if row.key == "revenue" and adds_up(both, row)), None)
    for row in face.wholes("revenue"):
        take_as_part(row, "revenue")
    if total:
        take_as(total, "revenue")
    else:
        face.sums["revenue"] = both
    return True


def _listed_fees(face: Face) -> list[Line]:
    """The rows under a heading of noninterest income, where no total is printed."""
    rows = [row for row in face.rows if any(plain(each) == _FEES for each in row.groups)]
    return Footing(rows).outermost


def _has_larger_sales(face: Face, income: Decimal) -> bool:
    sales = (row for row in face.wholes("revenue") if "interest" not in plain(row.label))
    return any(row.size > _MOST_GROSS * abs(income) for row in sales)


def _is_lenders_revenue(total: Line, face: Face) -> bool:
    is_after_costs = any(
        row.key in ("noninterest_expense", "operating_expenses", "total_expenses", *_PROFITS)
        for row in face.footing.parts[total]
    )
    return says(total, _LENDERS_REVENUE) and not is_after_costs


def _named_below(face: Face, row: Line, key: str, label: re.Pattern[str]) -> Line | None:
    """The total of a measure, which a small bank may call only "Total other income"."""
    found = face.wholes(key)[-1:] or [each for each in face.below(row) if says(each, label)]
    if found:
        take_as(found[0], key)
    return next(iter(found), None)


def _read_revenue(face: Face) -> None:
    """Revenue is the last total of the rows that the statement opens with, or else their sum."""
    top = list(takewhile(lambda row: not _is_past_revenue(row), face.rows))
    earned = [row for row in top if row.key == "revenue"]
    if total := _top_line(top, face):
        _make_total(face, total)
        if says(total, _INVESTMENT_INCOME):
            face.sums["total_investment_income"] = [total]
    elif len(earned) > 1 and not any(map(_is_plain_revenue, earned)):
        for row in earned:
            take_as_part(row, "revenue")
        if earned == top:
            face.sums["revenue"] = Footing(top).outermost
    premiums = [row for row in top if says(row, _PREMIUMS)]
    if premiums and not face.first("premiums_earned"):
        take_as(premiums[-1], "premiums_earned")


def _top_line(top: list[Line], face: Face) -> Line | None:
    totals = [row for row in top if _is_total_revenue(row, face)]
    if not totals and _is_fund(face):
        totals = [row for row in top if says(row, _INVESTMENT_INCOME)]
    if not totals and len(top) == 1 and not top[0].first.dimensions:
        totals = [row for row in top if row.key == "revenue" or says(row, _RENT)]
    return totals[-1] if totals else None


def _is_past_revenue(row: Line) -> bool:
    if row.key in ("cost_of_revenue", *_PROFITS) or says(row, _COST_OF):
        return not (row.parts and row.key in _PROFITS)
    is_cost = bool(row.measure and row.measure.cost)
    return is_cost and row.key != "interest_expense"


def _is_total_revenue(row: Line, face: Face) -> bool:
    if row not in face.footing.parts:
        # An abridged statement may leave out some of the rows.
        return _is_plain_revenue(row) and plain(row.label).startswith("total")
    if says(row, _AFTER_LOSSES) or not (row.key == "revenue" or says(row, _REVENUE)):
        return False
    # A subtotal that other revenue follows, as "Total product sales", is not the company's.
    following = face.below(row)[:1]
    is_last = not any(each.key == "revenue" for each in following)
    return is_last or _is_plain_revenue(row)


def _is_plain_revenue(row: Line) -> bool:
    """Whether its label, or for a blank one its heading, says revenue and names no part of it."""
    found = measure_in(row.label, row)
    if found is None:
        return row.key == "revenue" and not row.parts and plain(row.label) in ("", "total")
    return found.measure.key == "revenue" and not found.rest and not row.first.dimensions


def _is_fund(face: Face) -> bool:
    """Whether its top line is investment income, as a business development company's is."""
    return face.first("revenue") is None and any(
        "net investment" in plain(row.label) for row in face.rows
    )


def _make_total(face: Face, total: Line) -> None:
    """A retailer's "Net sales" stays a name for revenue, though it yields to the total."""
    for row in face.wholes("revenue"):
        if row is not total and not _is_plain_revenue(row):
            take_as_part(row, "revenue")
    take_as(total, "revenue")


def _read_cost_of_revenue(face: Face) -> None:
    """Several "Cost of…" rows are parts of it, whether or not their total is printed."""
    body = list(takewhile(lambda row: row.key not in _PROFITS or row.parts, face.rows))
    # Below the overheads, "Cost of…" is of something else, such as retiring debt.
    direct = list(takewhile(lambda row: row.key not in _OVERHEADS, body))
    costs = [
        row
        for row in body
        if row.key == "cost_of_revenue" or (row in direct and says(row, _COST_OF))
    ]
    if len(costs) == 1 and _is_a_later_expense(costs[0], face):
        take_as_part(costs[0], "cost_of_revenue")
    if len(costs) < 2:
        return
    parts = Footing(costs).outermost
    totals = [row for row in body if face.footing.parts.get(row) == parts] if parts[1:] else parts
    if totals and not totals[0].first.dimensions:
        take_as(totals[0], "cost_of_revenue")
    elif not any(plain(row.label).startswith("total") and not row.parts for row in costs):
        for row in parts:
            take_as_part(row, "cost_of_revenue")
        face.sums["cost_of_revenue"] = parts


def _is_a_later_expense(row: Line, face: Face) -> bool:
    """Whether only its tag calls it the cost of revenue, and a larger expense comes before it."""
    costs = (each for each in face.above(row) if each.measure and each.measure.cost)
    is_by_tag = row.preference < BY_LABEL and "cost" not in plain(row.label)
    return is_by_tag and any(each.size > row.size for each in costs)


def _read_owners_profit(face: Face) -> None:
    """IFRS statements give the profit, and below it the share of the parent's owners."""
    profits = face.wholes("net_income")
    if len(profits) != 1 or "attributable" in plain(profits[0].label):
        return
    for row in face.below(profits[0])[:2]:
        said = (plain(row.label), plain(" ".join((*row.groups[:1], row.label))))
        if any(_OWNERS.match(each) and "continu" not in each for each in said):
            take_as(row, "net_income")
            return


def _read_profit_before_preferred(face: Face) -> None:
    """Net income is the company's, before what is set aside for its preferred shares."""
    for whole, common in pairwise(face.wholes("net_income")):
        between = [plain(row.label) for row in face.above(common) if row in face.below(whole)]
        if between and all("preferred" in label for label in between):
            take_as(whole, "net_income")


def _read_continuing(rows: list[Line]) -> None:
    """Of two rows of EPS with one label, the heading tells which is of continuing operations."""
    headed = [row for row in rows if row.groups and "continuing" in words(row.groups[0])]
    for row in headed if len(headed) < len(rows) else ():
        row.parts = (CONTINUING,)


def _read_tax(face: Face) -> None:
    """Tax is the row below the profit before it. Printed as a deduction, it has its sign turned."""
    before, tax, after = map(face.first, ("pretax_income", "income_tax", "net_income"))
    if before and not tax:
        tax = next((row for row in face.below(before)[:1] if says(row, _TAX)), None)
        if tax and not any(says(row, _TAX) for row in face.below(tax)[:1]):
            take_as(tax, "income_tax")
    if not (before and tax and after) or tax.tagged:
        return
    # Discontinued operations may stand between the profit after tax and net income.
    following = face.below(tax)[:1]
    if any(adds_up([before, tax], row) for row in following):
        tax.negated = True
    elif any(adds_up([before, tax], row, less=tax) for row in following):
        tax.negated = False
    elif span := min(before.cells.keys() & tax.cells.keys() & after.cells.keys(), default=None):
        printed = tax.cells[span].value
        left = before.cells[span].value + printed - after.cells[span].value
        tax.negated = abs(left) * 2 < abs(printed)
